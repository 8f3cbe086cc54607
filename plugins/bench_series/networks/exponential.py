"""The matrix exponential, built so that its gradient costs two more evaluations.

`torch.matrix_exp` differentiates by exponentiating a matrix of twice the size, which costs about eleven.
"""

import math
from functools import cache
from typing import Any

import torch
from torch import Tensor

from bench_series.networks.products import linear

_DEGREE = 12
_MOST_TERMS = 32
_MOST_CANCELLATION = 32.0


def exponential(generator: Tensor) -> Tensor:
    """exp(generator): a Taylor polynomial in Paterson and Stockmeyer's form, with scaling and squaring."""
    size = len(generator)
    square = linear(generator, generator.T)
    cube, fourth = linear(square, generator.T), linear(square, square.T)
    halvings = _halvings(fourth)
    powers = torch.stack([torch.eye(size).to(generator), generator, square, cube, fourth])
    low, middle, high = (_coefficients(halvings).to(generator) @ powers.flatten(1)).view(3, size, size)
    result = low + linear(middle + linear(high, fourth.T), fourth.T)
    for _ in range(halvings):
        result = linear(result, result.T)
    return result


def leading_rows(generator: Tensor, count: int) -> Tensor:
    """The first `count` rows of exp(generator), from products with those rows alone."""
    terms = _taylor_terms(generator.detach(), count)
    return exponential(generator)[:count] if terms is None else _TaylorSum.apply(generator, terms)


def _halvings(fourth: Tensor) -> int:
    """Halvings that put the first neglected term below rounding. As in Al-Mohy and Higham, a power sets the scale."""
    scale = float(torch.linalg.vector_norm(fourth.detach())) ** 0.25
    reach = (torch.finfo(fourth.dtype).eps * math.factorial(_DEGREE + 1)) ** (1 / (_DEGREE + 1))
    return math.ceil(math.log2(scale / reach)) if reach < scale < math.inf else 0


@cache
def _coefficients(halvings: int) -> Tensor:
    """Of the powers 0 to 4, in the three blocks of the polynomial."""
    taylor = [0.5 ** (halvings * order) / math.factorial(order) for order in range(_DEGREE + 1)]
    return torch.tensor([[*taylor[:4], 0.0], [*taylor[4:8], 0.0], taylor[8:]], dtype=torch.float64)


def _taylor_terms(generator: Tensor, count: int) -> Tensor | None:
    """The leading rows of generator^k / k!, of shape (terms, count, size); None if they sum slowly or inexactly."""
    terms = [torch.eye(count, len(generator)).to(generator)]
    for order in range(1, _MOST_TERMS + 1):
        terms.append(torch.addmm(terms[0], terms[-1], generator, beta=0, alpha=1 / order))
        if order % 4 == 0 and terms[-1].abs().max() < torch.finfo(generator.dtype).eps:
            stacked = torch.stack(terms)
            return stacked if stacked.abs().max() < _MOST_CANCELLATION * stacked.sum(0).abs().max() else None
    return None


class _TaylorSum(torch.autograd.Function):
    """Sums the terms. Their low-rank gradients are gathered into one product."""

    @staticmethod
    def forward(ctx: Any, generator: Tensor, terms: Tensor) -> Tensor:
        ctx.save_for_backward(generator, terms)
        return terms.sum(0)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        generator, terms = ctx.saved_tensors
        transpose = generator.T.contiguous()
        adjoints = [gradient / (len(terms) - 1)]
        for order in range(len(terms) - 2, 0, -1):
            adjoints.append(torch.addmm(gradient, adjoints[-1], transpose, beta=1 / order, alpha=1 / order))
        return terms[:-1].flatten(0, 1).T @ torch.cat(adjoints[::-1]), None

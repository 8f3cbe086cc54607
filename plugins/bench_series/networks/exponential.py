"""The matrix exponential, built so that its gradient costs two more evaluations.

`torch.matrix_exp` differentiates by exponentiating a matrix of twice the size, which costs about eleven. Here the
value decides where a series stops. That serves the gradient too for dense generators, such as a network's, though not
for one with an exactly invariant block or a vanishing power.
"""

import math
from functools import cache
from typing import Any

import torch
from torch import Tensor

_DEGREE = 12
_MOST_TERMS = 32
_MOST_CANCELLATION = 32.0


def exponential(generator: Tensor) -> Tensor:
    """exp(generator): a Taylor polynomial in Paterson and Stockmeyer's form, with scaling and squaring."""
    return _Exponential.apply(generator)


def leading_rows(generator: Tensor, count: int) -> Tensor:
    """The first `count` rows of exp(generator), from products with those rows alone."""
    terms = _taylor_terms(generator.detach(), count)
    return exponential(generator)[:count] if terms is None else _TaylorSum.apply(generator, terms)


class _Exponential(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, generator: Tensor) -> Tensor:
        square = generator @ generator
        powers = torch.stack([generator, square, square @ generator, square @ square])
        fourth = powers[3]
        halvings = _halvings(generator, fourth)
        coefficients = _coefficients(halvings).to(generator)
        low, middle, high = blocks = torch.tensordot(coefficients[:, 1:], powers, 1)
        blocks.diagonal(dim1=1, dim2=2).add_(coefficients[:, :1])
        middle += high @ fourth
        results = [(middle @ fourth).add_(low)]
        for _ in range(halvings):
            results.append(results[-1] @ results[-1])
        ctx.save_for_backward(powers, coefficients, middle, high, *results[:-1])
        return results[-1]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        """The steps of `forward` in reverse. Every gradient is kept transposed, so that no factor has to be."""
        powers, coefficients, middle, high, *roots = ctx.saved_tensors
        generator, square, _, fourth = powers
        by_low = gradient.T.contiguous()
        for root in reversed(roots):
            by_low = (root @ by_low).add_(by_low @ root)
        by_middle = fourth @ by_low
        by_blocks = torch.stack([by_low, by_middle, fourth @ by_middle])
        by_generator, by_square, by_cube, by_fourth = torch.tensordot(coefficients[:, 1:].T, by_blocks, 1)
        by_fourth += (by_low @ middle).add_(by_middle @ high)
        by_square += (square @ by_fourth).add_(by_fourth @ square).add_(generator @ by_cube)
        by_generator += (generator @ by_square).add_(by_square @ generator).add_(by_cube @ square)
        return by_generator.T


def _halvings(generator: Tensor, fourth: Tensor) -> int:
    """Halvings that put the first neglected term below rounding.

    As in Al-Mohy and Higham (2009), the size of that power is estimated from its action on a few vectors. A norm of
    the generator would call for several more squarings.
    """
    powered = _probes(len(generator)).to(generator) @ generator @ fourth @ fourth @ fourth
    excess = float(powered.double().norm()) / math.factorial(_DEGREE + 1) / torch.finfo(generator.dtype).eps
    return math.ceil(math.log2(excess) / (_DEGREE + 1)) if 1 < excess < math.inf else 0


@cache
def _probes(size: int) -> Tensor:
    vectors = torch.randn(4, size, generator=torch.Generator().manual_seed(0))
    return vectors / vectors.norm()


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

from functools import partial

import pytest
import torch

from bench_series.networks.exponential import exponential, leading_rows


def random(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed), dtype=torch.float64)


def value_and_gradients(function, *arguments):
    arguments = [argument.clone().requires_grad_() for argument in arguments]
    value = function(*arguments)
    return [value.detach(), *torch.autograd.grad(value, arguments, random(*value.shape, seed=9).to(value))]


def assert_close(found, expected, tolerance):
    for mine, other in zip(found, expected, strict=True):
        assert (mine - other).norm() <= tolerance * other.norm()


GENERATORS = {
    "zero": torch.zeros(9, 9, dtype=torch.float64),
    "small": 0.01 * random(9, 9),
    "large": 2 * random(9, 9),
    "fast rotation": 5 * (random(9, 9) - random(9, 9).T),
    "far from normal": 3 * random(9, 9).triu(1) + 0.1 * random(9, 9, seed=1),
    "one large corner": torch.diag(torch.tensor([0.0] * 8 + [12.0], dtype=torch.float64)) + 0.1 * random(9, 9),
    "wide": 0.2 * random(128, 128),
}


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-11), (torch.float32, 3e-5)])
@pytest.mark.parametrize("name", GENERATORS)
def test_values_and_gradients_are_torchs(name, dtype, tolerance):
    generator = GENERATORS[name]
    whole = value_and_gradients(torch.matrix_exp, generator)
    assert_close(value_and_gradients(exponential, generator.to(dtype)), whole, tolerance)
    rows = value_and_gradients(lambda matrix: torch.matrix_exp(matrix)[:3], generator)
    assert_close(value_and_gradients(partial(leading_rows, count=3), generator.to(dtype)), rows, tolerance)

import pytest
import torch

from bench_series.networks.exponential import exponential
from bench_series.networks.layers import ExponentialLayers, symplectic_softplus


def assert_symplectic(matrix):
    form = torch.kron(torch.tensor([[0.0, 1], [-1, 0]]), torch.eye(len(matrix) // 2)).double()
    torch.testing.assert_close(matrix @ form @ matrix.T, form, atol=1e-9, rtol=0)


def test_every_layer_is_symplectic():
    network = ExponentialLayers(6, 3, True, torch.Generator().manual_seed(0)).double()
    for generator in network.generators():
        assert_symplectic(exponential(10 * generator))


@pytest.mark.parametrize("beta", [0.1, 1.0])
def test_the_activation_is_symplectic_and_a_softplus_on_positions(beta):
    state = 4 * torch.randn(10, generator=torch.Generator().manual_seed(1), dtype=torch.float64)
    assert_symplectic(torch.autograd.functional.jacobian(lambda each: symplectic_softplus(each, beta), state))
    torch.testing.assert_close(symplectic_softplus(state, beta)[:5], (beta * state[:5]).exp().log1p() / beta)

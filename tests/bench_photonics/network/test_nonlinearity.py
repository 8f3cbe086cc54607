import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from bench_photonics.network.nonlinearity import TruncatedSoftplus, term_gates


@pytest.mark.parametrize("beta", [1.0, 0.1])
@pytest.mark.parametrize(("order", "error"), [(3, 5.2e-2), (5, 2.9e-3), (7, 7.8e-5)])
def test_the_product_converges_to_the_softplus(beta, order, error):
    scaled = np.linspace(-1, 1, 41)
    positions, _ = TruncatedSoftplus(beta, order, steps=100).flow(scaled / beta)
    assert np.abs(beta * positions - np.logaddexp(0, scaled)).max() == pytest.approx(error, rel=0.02)


def test_the_product_follows_hamiltons_equations_for_the_truncated_series():
    field = np.polynomial.Polynomial([(-0.5) ** power / (0.5 * math.factorial(power)) for power in range(4)])
    for start in (-4.0, 0.0, 3.0):
        solved = solve_ivp(lambda _, z: [field(z[0]), -z[1] * field.deriv()(z[0])], (0, 1), [start, 1.0], rtol=1e-10)
        np.testing.assert_allclose(TruncatedSoftplus(0.5, 3, 1000).flow(np.array(start)), solved.y[:, -1], rtol=1e-4)


def test_the_table_agrees_with_the_product():
    activation = TruncatedSoftplus(0.1, 3, 20)
    states = (15 * np.random.default_rng(0).standard_normal((50, 8))).astype(np.float32)
    positions, factors = activation.flow(states[:, :4])
    np.testing.assert_allclose(activation(states), np.hstack([positions, factors * states[:, 4:]]), 1e-4, 1e-4)


@pytest.mark.parametrize(("order", "position"), [(2, 10.0), (3, 1e5), (3, -1e5), (3, np.nan)])
def test_a_runaway_is_nan_and_never_a_number(order, position):
    assert np.isnan(TruncatedSoftplus(1.0, order, 20)(np.array([position, 1], dtype=np.float32))).all()


def test_gate_counts_obey_the_recursion():
    assert term_gates(0) == 1
    assert all(term_gates(power + 1) == 6 + 4 * term_gates(power) for power in range(10))

import numpy as np
import pytest
from scipy.linalg import block_diag, expm
from scipy.stats import unitary_group
from thewalrus import symplectic

from bench_photonics.network.gaussian import compile_layer, prepare_state
from bench_photonics.network.interferometer import Interferometer


def mesh_matrix(mesh):
    """The product of the gates, each as thewalrus defines it."""
    size = len(mesh.phases)
    product = np.eye(2 * size)
    for mode, angle, twist in zip(mesh.modes.tolist(), mesh.angles, mesh.twists, strict=True):
        product = symplectic.expand(symplectic.beam_splitter(angle, twist), [mode, mode + 1], size) @ product
    return symplectic.interferometer(np.diag(np.exp(1j * mesh.phases))) @ product


def circuit_matrix(circuit):
    product = mesh_matrix(circuit.after) @ symplectic.squeezing(-circuit.squeezing)
    return product if circuit.before is None else product @ mesh_matrix(circuit.before)


def hamiltonian(modes, scale, seed):
    a, b, c = scale / np.sqrt(modes) * np.random.default_rng(seed).standard_normal((3, modes, modes))
    return np.block([[a, b + b.T], [c + c.T, -a.T]])


@pytest.mark.parametrize("size", [2, 3, 6, 9])
def test_a_mesh_multiplies_back_to_its_unitary_in_clements_depth(size):
    unitary = unitary_group.rvs(size, random_state=size)
    mesh = Interferometer.of(unitary)
    np.testing.assert_allclose(mesh_matrix(mesh), symplectic.interferometer(unitary), atol=1e-12)
    assert len(mesh.modes) == size * (size - 1) // 2
    assert mesh.depth == (size if size > 2 else 1) + 1


@pytest.mark.parametrize("unitary", [np.eye(1), np.eye(4), np.eye(5)[::-1], 1j * np.eye(4)[[1, 2, 3, 0]]])
def test_unitaries_full_of_zeros(unitary):
    np.testing.assert_allclose(mesh_matrix(Interferometer.of(unitary)), symplectic.interferometer(unitary), atol=1e-12)


@pytest.mark.parametrize(("modes", "scale"), [(1, 1.0), (4, 0.0), (5, 0.05), (12, 1.0)])
def test_the_gates_multiply_back_to_the_layer(modes, scale):
    layer = expm(hamiltonian(modes, scale, seed=modes))
    circuit = compile_layer(layer)
    np.testing.assert_allclose(circuit_matrix(circuit), layer, atol=1e-9)
    assert circuit.squeezing_db == pytest.approx(20 * np.log10(np.linalg.norm(layer, 2)), abs=1e-9)


def test_the_prepared_state_has_the_covariance_and_its_inverse():
    factor = np.tril(np.random.default_rng(0).standard_normal((6, 6))) + 3 * np.eye(6)
    matrix, covariance = circuit_matrix(prepare_state(factor)), factor @ factor.T
    np.testing.assert_allclose(matrix @ matrix.T, block_diag(covariance, np.linalg.inv(covariance)), atol=1e-10)

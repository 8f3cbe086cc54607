import numpy as np
import pytest

from bench_photonics.network.probe import probe
from bench_photonics.network.runtime import device_time
from bench_photonics.network.settings import NetworkDeviceSettings
from tests.bench_photonics.network.test_gaussian import hamiltonian


class Network:
    """Three layers on 6 modes, of which 3 and 2 are prepared. Its logits are the activation of its inputs."""

    beta = 1.0

    def generators(self):
        return [hamiltonian(6, 0.3, seed) for seed in range(3)]

    def covariance_factors(self, inputs):
        return [[np.diag([1, 2, 0.1]), np.eye(2)], [np.array([[1, 0, 0], [1, 1, 0], [0.5, 1, 1.0]]), np.tri(2)]]

    def logits_with(self, inputs, samples, activation):
        return activation(inputs)[:, :2]


def test_counts_are_those_of_the_closed_forms_and_a_runaway_is_wrong():
    inputs = np.array([[0, 1, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [50, 0, 0, 0]], dtype=np.float32)
    (found,) = probe(NetworkDeviceSettings(order=2, trotter_steps=10), Network(), inputs, np.array([1, 0, 0, 0]), [5])
    in_sequence = 2 * 2 * 10 * (1 + 10 + 46)
    assert (found["rotations"], found["phases"], found["squeezers"]) == (3 + 1 + 6 * 15, 5 + 6 * 6, 5 + 3 * 6)
    assert found["nonlinear_gates"] == 6 * in_sequence
    assert found["depth"] == (3 + 1 + 2) + 3 * (2 * (6 + 1) + 2) + in_sequence
    assert found["preparation_squeezing_db"] == pytest.approx(20)
    assert (found["truncated_accuracy"], found["runaway_share"]) == (0.5, 0.25)


def test_device_time_adds_its_stages():
    workload = {"samples": 101, "depth": 1e6, "front_end_seconds": 2e-6, "preparation_seconds": 3e-6}
    seconds = device_time(NetworkDeviceSettings(reprogramming_seconds=1e-6), workload).seconds
    assert seconds == pytest.approx(2e-6 + 3e-6 + 1e-6 + 100 / 1e7 + 1.44 * 1e6 * 1e-13 / 3)

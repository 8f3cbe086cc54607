"""The networks on a GPU, beside the CPU. These skip on a machine without one."""

import numpy as np
import pytest
import torch

from bench_core import measure
from bench_series.networks.bnn import Bnn
from bench_series.networks.pnn import Pnn
from bench_series.networks.spnn import Spnn
from bench_series.settings import BnnSettings, PnnSettings, SpnnSettings
from tests.bench_series.examples import slopes

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize(("network", "settings"), [(Bnn, BnnSettings), (Pnn, PnnSettings), (Spnn, SpnnSettings)])
def test_a_gpu_trains_the_network_that_the_cpu_does(network, settings):
    training, test = slopes(0, missing=0.2), slopes(1, missing=0.2)[0]
    on_cpu, on_gpu = (network(settings(epochs=20, device=device), 0).fit(*training) for device in ("cpu", "cuda"))
    assert all(parameter.is_cuda for parameter in on_gpu.network.parameters())
    np.testing.assert_allclose(on_gpu.losses, on_cpu.losses, rtol=1e-3)
    np.testing.assert_allclose(on_gpu.predict_proba(test), on_cpu.predict_proba(test), atol=1e-3)


def test_the_clock_runs_until_the_queued_work_is_done():
    matrix = torch.eye(8192, device="cuda")
    measure(lambda: [matrix @ matrix for _ in range(10)])
    assert torch.cuda.current_stream().query()

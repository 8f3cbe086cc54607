import math

import networkx as nx
import pytest

from bench_core import InputError
from bench_core.evaluate.timing import Timing
from bench_graphs import Graphs
from bench_photonics.classifiers import workload as stages
from bench_photonics.classifiers.patterns import PatternVote
from bench_photonics.classifiers.workload import probe_takagi
from bench_photonics.runtime import device_time
from bench_photonics.settings import DeviceSettings, ShotSettings, VoteSettings, accepts_graphs
from tests.bench_photonics.classifiers.batches import stars_and_matchings


def test_device_time_is_equation_45():
    workload = {"shots": 1001, "modes": 12, "takagi_seconds": 2e-5, "svm_seconds": 3e-7}
    assert device_time(DeviceSettings(), workload).fit_seconds is None
    workload |= {"training_inputs": 750, "training_shots": 101, "training_svm_seconds": 0.5}
    transit = 1.44 * 12 * 1e-13 / 3
    assert device_time(DeviceSettings(), workload).seconds == pytest.approx(
        2e-5 + 1e-4 + transit + 3e-7, rel=1e-12, abs=0
    )
    faster = DeviceSettings(repetition_hz=1e9, reprogramming_seconds=1e-3)
    assert device_time(faster, workload).seconds == pytest.approx(2e-5 + 1e-3 + 1e-6 + transit + 3e-7, rel=1e-12, abs=0)
    assert device_time(faster, workload).fit_seconds == pytest.approx(750 * (2e-5 + 1e-3 + 1e-7 + transit) + 0.5)
    assert device_time(faster, workload).longest_stage == "reprogramming"


def test_the_default_loss_is_the_papers():
    assert -10 * math.log10(DeviceSettings().transmissivity(12)) == pytest.approx(1.2, abs=0.01)


def test_the_device_pays_for_every_shot_and_the_larger_graph():
    pairs, labels = stars_and_matchings(10)
    model = PatternVote(VoteSettings(skip_empty=True), 0).fit(pairs, labels)
    workload = model.workload(pairs, 10**8) | probe_takagi(None, model, pairs, labels, [10**8])[0]
    assert (workload["shots"], workload["modes"]) == (10**8, 8)
    assert device_time(DeviceSettings(), workload).seconds > (10**8 - 1) / 1e7


def test_the_takagi_time_of_huge_graphs_is_scaled_by_the_cube(monkeypatch):
    monkeypatch.setattr(stages, "MOST_TIMED_MODES", 10)
    monkeypatch.setattr(stages, "measure", lambda call: Timing(call(), (1.0,)))
    graphs = Graphs.from_networkx(map(nx.path_graph, (5, 10, 20, 30)))
    assert probe_takagi(None, None, graphs, None, [1, 2]) == [{"takagi_seconds": (1 + 2**3 + 3**3) / 4}] * 2
    assert probe_takagi(None, None, graphs[2], None, [1]) == [{"takagi_seconds": 1 + 2**3}]


def test_limits_are_checked_before_any_work():
    with pytest.raises(InputError, match="100,000,000"):
        ShotSettings(budgets=(1, 10**9))
    with pytest.raises(InputError, match="20,000"):
        accepts_graphs(ShotSettings(), {"max_vertices": 20_001})
    with pytest.raises(InputError, match="thewalrus"):
        accepts_graphs(ShotSettings(sampler="thewalrus"), {"max_vertices": 65})

"""Registration of the GBS classifiers and their device."""

from collections.abc import Iterator
from functools import partial

from bench_core import ClassifierSpec, Machine, RuntimeSpec, SectionSpec, hookimpl
from bench_graphs import structure_and_weights
from bench_photonics.settings import (
    ClickSettings,
    DeviceSettings,
    OrbitSettings,
    VoteSettings,
    accepts_graphs,
)

BENCH_API = 1


@hookimpl
def register_classifiers() -> Iterator[ClassifierSpec]:
    on_shots = partial(
        ClassifierSpec, budget="shots", workload="gbs", accepts=accepts_graphs, reads=structure_and_weights
    )
    yield on_shots(
        "gbs",
        "bench_photonics.classifiers.patterns:PatternVote",
        kinds=("graph_pair",),
        settings=VoteSettings,
        summary="A photon pattern from each graph, a linear SVM and a majority vote.",
        sample={"budgets": (1, 101), "training_trials": 2},
    )
    yield on_shots(
        "gbs_orbit",
        "bench_photonics.classifiers.orbits:orbit_svm",
        kinds=("graph_pair", "graph"),
        settings=OrbitSettings,
        summary="Frequencies of photon-pattern orbits over many shots, and an SVM.",
        invariances={"vertex order": None},
        reads=lambda chosen, facts: structure_and_weights(chosen, facts) + (", vertex labels" if chosen.named else ""),
        inputs="bench_photonics.classifiers.agreement:recorded_inputs",
        recording="samples",
        sample={"budgets": (10, 200)},
    )
    yield on_shots(
        "gbs_clicks",
        "bench_photonics.classifiers.clicks:click_svm",
        kinds=("graph_pair", "graph"),
        settings=ClickSettings,
        summary="Frequencies of the number of clicks, or of the first modes' patterns, and an SVM.",
        sample={"budgets": (10, 200), "features": "nu"},
    )


@hookimpl
def register_runtimes() -> Iterator[RuntimeSpec]:
    yield RuntimeSpec(
        "photonic_gbs",
        "bench_photonics.runtime:device_time",
        workload="gbs",
        settings=DeviceSettings,
        summary="A pulsed Gaussian boson sampler for each graph. Its time includes the measured CPU work of each "
        "decision: the Takagi decomposition that programs it, and the SVM.",
        probe="bench_photonics.classifiers.workload:probe_takagi",
        real_machine=Machine("Jiuzhang 4.0 (arXiv:2508.09092)", rate_hz=1 / 25.6e-6),
    )


@hookimpl
def register_sections() -> Iterator[SectionSpec]:
    yield SectionSpec("gbs_recorded", "bench_photonics.classifiers.section:recorded_section", ("graph", "graph_pair"))

from dataclasses import replace

import pytest

from bench_papers.sureka_guha.crossing import crossing_section
from tests.bench_core.analysis.simulation import Method, simulate

CASES = {  # Accuracy, measured seconds and settings; the device always takes 1 ms.
    "dim": (0.6, 1e-4, {"squeezing_db": 3}),
    "bright": (0.9, 2e-3, {"squeezing_db": 15}),
    "signed": (0.8, 3e-2, {"squeezing_db": 3, "encoding": "laplacian"}),
    "lossy": (0.5, 1.0, {"squeezing_db": 3, "coupling_efficiency": 0.1}),
}


def study_of(names):
    methods = [Method("gbs_orbit", *CASES[name][:2], name, (1000,), 1e-3) for name in names]
    study = simulate(methods, examples=1000)
    for row in study.results.itertuples():
        study.records[row.cell] = replace(study.cell(row.cell), settings=CASES[row.variant][2])
    return study


def test_the_device_is_set_against_each_sampler_and_signs_against_the_same_squeezing():
    text, _, table = crossing_section(study_of(CASES)).blocks
    assert table.frame["Device sooner by"].tolist() == pytest.approx([0.1, 30, 2])
    assert table.frame["Gain in points"].dropna().tolist() == pytest.approx([0.2], abs=0.06)
    assert "1 of 2 cases, the dimmest at 15 dB" in text and "gain accuracy in 1 of 1" in text


def test_without_a_signed_matrix_there_is_no_section():
    assert crossing_section(study_of(["dim", "bright"])) is None

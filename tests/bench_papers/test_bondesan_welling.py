from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from bench_core.report import Figure, Palette, Table, render_figure
from bench_core.store.records import PointRecord
from bench_papers.bondesan_welling import claims
from bench_papers.bondesan_welling import section as paper
from bench_series.sections import fractions
from tests.bench_core.analysis.simulation import Method, simulate


def study_of(*methods, name="SyntheticControl", sizes=(1.0, 0.8, 0.5, 0.2), seeds=3):
    study = simulate(methods, sizes, seeds, datasets=(name,), examples=300, classes=6)
    for key, record in study.records.items():
        if isinstance(record, PointRecord):
            study.records[key] = replace(record, train_count=300, facts={"length": 60})
    return replace(study, size_label="kept fraction")


def networks(bnn, pnn, spnn):
    return (
        Method("bnn", bnn),
        Method("pnn", lambda size, budget: pnn * (budget == 9), budgets=(1, 9)),
        Method("spnn", spnn),
    )


def frame(section, name):
    return next(block.frame for block in section.blocks if isinstance(block, Table) and block.name == name)


@pytest.mark.parametrize(
    ("accuracies", "seeds", "verdict"),
    [
        ((0.6, 0.9, 0.9), 10, "held"),
        ((0.95, 0.8, 0.8), 3, "not held"),
        ((0.5, 0.9, 0.7), 3, "not held"),
        ((0.8, 0.8, 0.8), 3, "undecided"),
    ],
)
def test_the_verdict_follows_the_truth(accuracies, seeds, verdict):
    assert paper.section(study_of(*networks(*accuracies), seeds=seeds)).blocks[0].endswith(f"is: {verdict}.")


def test_one_pair_of_masks_decides_nothing():
    section = paper.section(study_of(*networks(0.2, 0.9, 0.9), sizes=(0.5,), seeds=1))
    assert set(frame(section, "paper_claim")["Verdict"]) == {"undecided"}


def test_the_interval_is_the_paired_t_interval_over_thinned_fractions():
    index = pd.MultiIndex.from_product([(1.0, 0.5, 0.2), range(3)], names=["size", "seed"])
    scores = pd.DataFrame(np.random.default_rng(0).random((9, 2)), index, ["a", "b"])
    finding = claims.above(scores, "a", "b")
    assert (finding.low, finding.high) == pytest.approx(ttest_rel(*scores[3:].to_numpy().T).confidence_interval())


def test_table_1_stands_only_beside_synthetic_control():
    assert paper.section(study_of(*networks(0.5, 0.5, 0.5), name="generated control charts")) is None
    assert paper.section(study_of(Method("rocket"))) is None
    section = paper.section(study_of(Method("pnn", 1.0), name="synthetic_control", sizes=(1.0, 0.5, 0.45)))
    table = frame(section, "paper_table").set_index("Kept fraction")
    assert table.index.tolist() == ["1", "0.5", "Mean"]
    np.testing.assert_allclose(table, [[0.94, np.nan, 1, 0], [0.7599, 0.0849, 1, 0], [0.84995, np.nan, 1, 0]])


def test_failed_cells_are_shown_and_kept_out_of_no_mean_in_silence():
    flaky = Method("pnn", 1.0, fails=lambda size, seed: size == 0.2 or (size, seed) == (0.5, 0))
    table = frame(fractions.section(study_of(flaky)), "accuracy_by_fraction")
    np.testing.assert_array_equal(table["pnn"], [1, 1, 1, np.nan, np.nan])
    assert table["pnn failed"].tolist() == [0, 0, 1, 3, 3]


def test_the_figures_draw():
    study = study_of(*networks(0.6, 0.9, 0.9))
    blocks = [*paper.section(study).blocks, *fractions.section(study).blocks]
    images = [render_figure(block, Palette.of([study]))["png"] for block in blocks if isinstance(block, Figure)]
    assert [image[1:4] for image in images] == [b"PNG"] * 2

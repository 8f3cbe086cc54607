from dataclasses import replace

import pytest

from bench_papers.anteneh_pfister.section import section
from tests.bench_core.analysis.simulation import Method, simulate


def study_on(dataset, size, accuracy, **settings):
    methods = [Method("gbs_clicks", accuracy, variant="nu"), Method("count", 0.5)]
    study = simulate(methods, [size], datasets=[dataset], examples=2000, control="count")
    study.results["shuffled"] = 0.25
    for key in study.results["cell"]:
        study.records[key] = replace(study.cell(key), settings={"features": "nu", "budgets": [15000]} | settings)
    return study


@pytest.mark.parametrize(
    ("accuracy", "words"), [(0.859, "Every published figure"), (0.7, "outside our 95% interval for nu on MUTAG")]
)
def test_a_published_figure_is_judged_by_our_interval(accuracy, words):
    verdict, table = section(study_on("MUTAG", 179, accuracy)).blocks
    row = table.frame.iloc[0]
    assert words in verdict and (row["nu, published"], row["nu, shuffled"]) == (0.859, 0.25)
    assert row["Control, count"] == pytest.approx(0.5, abs=0.04)


def test_other_graphs_or_settings_are_not_set_against_the_paper():
    assert section(study_on("MUTAG", 188, 0.8)) is None
    assert section(study_on("MUTAG", 179, 0.8, mean_photons=2.0)) is None

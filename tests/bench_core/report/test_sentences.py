"""What the verdict and a comparison of runs may, and may not, say."""

from dataclasses import replace

import numpy as np
import pytest

from bench_core.analysis import tail_table
from bench_core.report.answer.verdict import verdict
from bench_core.report.sections.differences import differences
from tests.bench_core.analysis.simulation import Method, simulate


@pytest.mark.parametrize(("second", "is_doubted"), [(0.8, True), (0.65, False)])
def test_a_lead_in_rank_is_doubted_unless_it_holds_against_every_rival(second, is_doubted):
    study = simulate([Method("a", 0.8), Method("b", second), Method("c", 0.5)], datasets=list("stuvwxyz"))
    assert ("luck" in verdict(study)) == is_doubted


def test_a_setting_that_one_run_adds_is_named_but_not_those_of_an_added_method():
    old = simulate([Method("a")], classifier={"a": {"estimator": {}}})
    new = simulate([Method("a"), Method("b")], classifier={"a": {"estimator": {"C": 100}}, "b": {"depth": 2}})
    assert next(differences(old, new, [])) == "Settings: classifier.a.estimator.C from unset to 100."


def test_a_disturbed_run_does_not_change_the_verdict():
    old, new = (simulate([Method("a", 1.0, disturbed=lambda *_, bad=bad: bad)]) for bad in (False, True))
    assert "undisturbed" in list(differences(old, new, []))[-1]


def test_the_slowest_hundredth_of_a_few_equal_inputs_takes_a_hundredth():
    study = simulate([Method("a")], examples=20)
    (key,) = study.results["cell"]
    study.records[key] = replace(study.cell(key), input_seconds=np.ones(20))
    assert tail_table(study)["slowest_share"].item() == pytest.approx(0.01)

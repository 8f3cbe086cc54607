from dataclasses import asdict, replace

import pytest

from bench_core.report import Figure, Palette, Table, render_figure
from bench_papers.sureka_guha.claims import judge_claims
from bench_papers.sureka_guha.device import device_section, device_table
from bench_papers.sureka_guha.methods import FOUR_METHODS, GBS, SPECTRAL, SPECTRAL_LC, Form
from bench_papers.sureka_guha.section import claims_section
from bench_papers.sureka_guha.speedups import LIBRARY, speedup_table
from bench_photonics.settings import VoteSettings
from tests.bench_core.analysis.simulation import Method, simulate

AS_PUBLISHED = {form.classifier: form.settings for form in (*FOUR_METHODS, SPECTRAL, SPECTRAL_LC, GBS)}
VARIANTS = {
    "library": {"engine": "library"},
    "joined": {"pair": "joined"},
    "squeezing_db=3": {"squeezing_db": 3.0},
    "squeezing_db=10": {"squeezing_db": 10.0},
}


def study_of(methods, **options):
    """A simulated study whose methods have the published settings, but for those of `VARIANTS`."""
    study = simulate(methods, **{"sizes": (8, 10), "examples": 1000, **options})
    for row in study.results.itertuples():
        defaults = asdict(VoteSettings()) if row.classifier == "gbs" else {"engine": "compiled"}
        settings = defaults | AS_PUBLISHED.get(row.classifier, {}) | VARIANTS.get(row.variant, {})
        study.records[row.cell] = replace(study.cell(row.cell), settings=settings)
    return study


def paper(gbs=1.0, spectral_lc=1.0, device=1e-5, wl=0.6):
    """One trial is at chance, and 101 reach the given accuracies."""

    def voting(final):
        return lambda size, budget: final if budget == 101 else 0.5

    return [
        *(Method(form.classifier, wl if form.classifier == "wl" else 0.6) for form in FOUR_METHODS),
        Method("wl", 0.95, variant="joined"),
        Method("spectral", 0.8),
        Method("spectral_lc", voting(spectral_lc), lambda size, budget: budget * 1e-6, budgets=(1, 101)),
        Method("spectral_lc", 0.5, lambda size, budget: 5e-5 + budget * 1e-4, "library", budgets=(1, 3)),
        Method("gbs", voting(gbs), 2e-6, budgets=(1, 101), device=device),
        Method("exact", 1.0, 4e-5),
    ]


@pytest.mark.parametrize(
    ("changes", "verdicts"),
    [
        ({}, ["held", "held", "held"]),
        ({"wl": 0.9}, ["not held", "held", "held"]),
        ({"wl": 0.8}, ["undecided", "held", "held"]),
        ({"gbs": 0.975}, ["held", "undecided", "held"]),
        ({"device": 1e-3}, ["held", "held", "not held"]),
        ({"gbs": 0.5}, ["held", "not held", "not testable as published"]),
        ({"spectral_lc": 0.9}, ["held", "not held", "not testable as published"]),
    ],
)
def test_verdicts_follow_the_run(changes, verdicts):
    assert [finding.verdict for finding in judge_claims(study_of(paper(**changes)))] == verdicts


@pytest.mark.parametrize("name", ["gbs", "library"])
@pytest.mark.parametrize("sizes", [(10,), (8, 10)])
def test_disturbed_timings_leave_the_speed_undecided(name, sizes):
    def disturbed(method):
        return replace(method, disturbed=lambda size, _: size in sizes and name in (method.classifier, method.variant))

    study = study_of(list(map(disturbed, paper())))
    assert judge_claims(study)[2].verdict == "undecided"


def test_a_claim_whose_methods_are_absent_or_failed_is_not_run():
    study = study_of([Method("spectral", 0.8), Method("wl", 0.6), Method("gbs", fails=lambda size, seed: True)])
    assert [finding.verdict for finding in judge_claims(study)] == ["not run"] * 3
    assert claims_section(study) and device_section(study) is None


def test_each_rival_is_met_at_the_best_accuracy_that_both_reach():
    table = speedup_table(study_of(paper(spectral_lc=0.7), sizes=(8,)), ["gbs"]).set_index("rival")
    assert table.loc[LIBRARY, "target"] == pytest.approx(0.7, abs=0.04)
    assert table.loc["the exact solver", "target"] == 1
    assert table["ratio"].tolist() == pytest.approx([1015, 10.1, 100, 0.2, 4])
    assert table["rival_basis"].tolist() == ["extrapolated", *["measured"] * 4] and "extrapolated" in LIBRARY


def test_a_device_at_chance_has_no_lead():
    assert speedup_table(study_of(paper(gbs=0.5), sizes=range(6, 13)), ["gbs"])["ratio"].isna().all()


def test_times_of_different_hosts_are_not_compared():
    methods = [
        replace(each, host=lambda size, seed: "beta") if each.classifier == "exact" else each for each in paper()
    ]
    assert "the exact solver" not in set(speedup_table(study_of(methods), ["gbs"])["rival"])


def sweep():
    return study_of(
        [
            Method(
                "gbs", accuracy, variant=variant, budgets=(1, 20_001), device=lambda size, _: size * 1e-6, votes=True
            )
            for variant, accuracy in (("squeezing_db=3", 0.6), ("squeezing_db=10", 0.9))
        ],
        examples=50,
    )


def test_the_per_pair_count_is_the_binomial_one():
    table = device_table(sweep()).query("size == 10")
    assert table[["family", "squeezing_db", "loss_db"]].to_numpy().tolist() == [["gbs", 3, 1.19], ["gbs", 10, 1.19]]
    assert table["example_median"].tolist() == pytest.approx([105, 5], abs=4)
    assert not table["never"].any()


@pytest.mark.parametrize(
    ("section", "make", "figures"),
    [
        (claims_section, lambda: study_of(paper()), ["claims_speedup"]),
        (device_section, sweep, ["device_accuracy", "device_budget", "device_shots", "device_time"]),
    ],
)
def test_the_figures_draw(section, make, figures):
    study = make()
    blocks = section(study).blocks
    drawn = {each.name: render_figure(each, Palette.of([study])) for each in blocks if isinstance(each, Figure)}
    assert list(drawn) == figures and all(files["png"].startswith(b"\x89PNG") for files in drawn.values())
    assert all(len(each.frame) for each in blocks if isinstance(each, Table))


def test_the_sections_are_silent_without_their_methods():
    study = study_of([Method("edge_count")])
    assert claims_section(study) is None and device_section(study) is None


@pytest.mark.parametrize(("name", "settings"), [("weisfeiler", {}), ("wl", {"normalize": False})])
def test_a_form_that_no_classifier_has_fails_loudly(name, settings):
    with pytest.raises((KeyError, TypeError)):
        Form(name, settings)

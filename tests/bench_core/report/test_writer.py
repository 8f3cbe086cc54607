import json
import re
from dataclasses import replace
from html import unescape

import matplotlib.text
import pandas as pd
import pytest

from bench_core import SectionSpec
from bench_core.report import Figure, Palette, Section, Table, summary, write_report, writer
from bench_core.report.marks import marks_of
from bench_core.report.rendering import lay_out
from bench_core.report.sections import opening
from tests.bench_core.analysis.simulation import Method, simulate
from tests.bench_core.report.studies import HOSTILE


@pytest.fixture
def report(tmp_path):
    def write(*studies, sections=(), broken=0):
        write_report(studies, sections, tmp_path)
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        failures = re.findall('class="broken">(.*)', page)
        assert len(failures) == broken, failures
        return page

    return write


@pytest.fixture
def unrendered(monkeypatch):
    """Lay figures out without making their files, which is most of a report's cost."""

    def render(block, palette, salt):
        return {"svg": b""}, marks_of(lay_out(block, palette))

    monkeypatch.setattr("bench_core.report.page.render_with_marks", render)


def always(size, seed):
    return True


def test_a_hostile_name_stays_text_everywhere(report, tmp_path):
    study = simulate([Method(HOSTILE, 0.9), Method("=cmd()", variant="$a$"), Method("_quiet")]).save(tmp_path)
    page = report(study)
    assert "<b>=1+1" not in page and HOSTILE in unescape(page)
    assert set(pd.read_csv(tmp_path / "tables/standings.csv")["Method"]) == {HOSTILE, "'=cmd() ($a$)", "_quiet"}
    assert r"\textless{}b\textgreater{}=1+1 \$x\_\&" in (tmp_path / "tables/standings.tex").read_text()
    assert (tmp_path / "figures/answer.png").read_bytes().startswith(b"\x89PNG")
    assert b"Oblique" not in (tmp_path / "figures/answer.pdf").read_bytes()  # the font of a formula
    (legend,) = lay_out(opening.answer(study).blocks[-1], Palette.of([study])).legends
    assert {HOSTILE, "=cmd() ($a$)", "_quiet"} <= {
        text.get_text().strip() for text in legend.findobj(matplotlib.text.Text)
    }


@pytest.mark.usefixtures("unrendered")
@pytest.mark.parametrize(
    ("methods", "options", "expected"),
    [
        ([Method("a", fails=always)], {"sizes": (6, 7), "control": "a"}, "No cell finished"),
        ([Method("a", 0.3)], {"sizes": (6, 7, 8)}, "no method reaches 60%"),
        ([Method("a", 1.0, budgets=(1,), votes=True)], {"examples": 1}, "a reaches 97%"),
        ([Method("a", 0.6, budgets=(1, 9), votes=True)], {"classes": 5, "datasets": ("x", "y")}, "On y at size 8"),
        ([Method("a", 1.0, fails=lambda size, seed: seed == 1)], {"seeds": 3, "sizes": (6, 7)}, "1 failed seed of a"),
        ([Method("a"), Method("b", fails=lambda size, seed: size == 7)], {"sizes": (6, 7), "control": "b"}, "1 of 4"),
        ([Method("a", host=lambda size, seed: f"h{seed}")], {"seeds": 2}, "never pooled"),
        ([Method("a", 1.0, device=0.0)], {}, "device changes the answer"),
    ],
    ids=["all failed", "none reached", "one example", "datasets", "a failed seed", "a failed size", "hosts", "device"],
)
def test_every_shape_of_study_gives_a_sound_report(report, methods, options, expected):
    page = report(simulate(methods, **options))
    assert expected in page
    assert not re.search(r"\bnan\b", re.sub('data-packed="[^"]*', "", page))


@pytest.mark.usefixtures("unrendered")
def test_a_dataset_that_failed_before_it_had_a_size_is_listed(report, tmp_path):
    study = simulate([Method("a"), Method("b")], seeds=2)
    lost = study.results["seed"] == 1
    study.results.loc[lost, ["status", "size", "cell", "point", "message"]] = [
        "dataset_failed",
        None,
        "",
        "",
        "no disk",
    ]
    assert "2 of 4 cells failed (2 dataset_failed)" in report(study)
    assert pd.read_csv(tmp_path / "tables/failed_cells.csv")["Cause"].tolist() == ["no disk"] * 2


def test_a_failing_plugin_section_loses_nothing_else(report, tmp_path):
    table = Table("../config", "Mine.", pd.DataFrame({"x": [1]}))
    sections = [
        SectionSpec("raises", lambda study: 1 / 0),
        SectionSpec("absent", "no_such_module:section"),
        SectionSpec("half", lambda study: Section("Half", [Figure("f", "", lambda figure, palette: [][0]), table])),
        SectionSpec("other kind", lambda study: 1 / 0, kinds=("other",)),
        SectionSpec("silent", lambda study: None),
    ]
    page = report(simulate([Method("a", fails=always)]), sections=sections, broken=3)
    assert "ZeroDivisionError" in page and "Provenance" in page
    assert (tmp_path / "tables/config.csv").read_text() == "x\n1\n" and (tmp_path / "tables/config_2.csv").exists()


def test_only_files_of_an_earlier_report_are_removed(report, tmp_path):
    study = simulate([Method("a", fails=always)])
    report(study, sections=[SectionSpec("s", lambda study: Section("S", [Table("old", "", pd.DataFrame({"x": [1]}))]))])
    mine = [tmp_path / "tables/mine.csv", tmp_path / "notes.csv"]
    for path in mine:
        path.write_text("mine")
    manifest = tmp_path / writer.MANIFEST
    manifest.write_text(json.dumps([*json.loads(manifest.read_text()), "tables/../notes.csv"]))
    report(study)
    assert all(path.exists() for path in mine) and not (tmp_path / "tables/old.csv").exists()


@pytest.mark.usefixtures("unrendered")
def test_two_runs_are_compared_on_the_same_examples_and_host(report, tmp_path):
    before = simulate([Method("a", 0.6, 1e-3), Method("b")])
    after = simulate([Method("a", 0.95, 2e-3), Method("b", host=lambda size, seed: "other")])
    page = report(replace(before, folder=tmp_path / "old"), replace(after, folder=tmp_path / "new"))
    assert "accuracy changed significantly for a at size 8" in page
    ratios = pd.read_csv(tmp_path / "tables/changes_new.csv")["Time ratio"]
    assert ratios.tolist() == pytest.approx([2, float("nan")], nan_ok=True)


@pytest.mark.usefixtures("unrendered")
def test_runs_whose_budgets_differ_are_compared_at_one_that_they_share(report, tmp_path):
    def run(folder, budgets, rate, *others):
        def accuracy(size, budget):
            return 0.6 + budget / 30_000

        method = Method("orbit", accuracy, lambda _, shots: 1e-7 * shots, "", budgets, lambda _, shots: shots / rate)
        study = simulate([method, *others], classifier={"orbit": {"budgets": list(budgets)}})
        return replace(study, folder=tmp_path / folder)

    page = report(run("old", (100, 1000, 10_000), 1e7), run("new", (100, 1000, 3000), 1e8, Method("exact", 1.0)))
    row = pd.read_csv(tmp_path / "tables/changes_new.csv").iloc[0]
    assert (row["Budget"], row["Change"], row["Accuracy before"]) == (1000, 0, row["Accuracy after"])
    assert (row["Time ratio"], row["Modelled time ratio"]) == pytest.approx((1, 0.1))
    for sentence in (
        "classifier.orbit.budgets from [100, 1000, 10000] to [100, 1000, 3000]",
        "Methods: only after, exact.",
        "accuracy changed significantly for none",
        "1 modelled time, these changed beyond error: orbit at size 8 (0.1×)",
        "to 97% at size 8, from none to exact",
    ):
        assert sentence in page


@pytest.mark.usefixtures("unrendered")
def test_summary_and_report_read_each_cell_once(report, monkeypatch):
    study, read = simulate([Method("a"), Method("b")], seeds=20, control="b"), []
    monkeypatch.setattr(type(study), "cell", lambda self, key: read.append(key) or self.records[key])
    summary(study)
    report(study)
    assert sorted(read) == sorted(study.results["cell"])

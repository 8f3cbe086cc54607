"""fixtures/ has a run as each format stored it. None is ever regenerated: every later version must open them."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from bench_core import InputError, load_results, load_study
from bench_core.store.folder import FORMAT_VERSION

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(bench, request):
    return shutil.copytree(FIXTURES / f"format-{request.param}", bench.out)


def test_a_stored_run_opens_whole(stored):
    study = load_study(stored)
    with (stored / "results.csv").open(encoding="utf-8-sig") as file:
        written = list(csv.DictReader(file))
    assert len(written) == len(study.results) == 8
    assert study.config["classifier"]["noisy"]["budgets"] == [1, 5] and study.provenance["threads"] == 1
    for line, row in zip(written, study.results.to_dict("records"), strict=True):
        cell = study.cell(row["cell"])
        assert line["status"] == row["status"] == cell.status
        if cell.status != "ok":
            assert "a toy fault" in cell.message
            continue
        at = cell.budgets.index(int(line["budget"]) if line["budget"] else None)
        assert float(line["accuracy"]) == (cell.predictions[at] == study.point(row["point"]).labels).mean()
        assert float(line["decision_seconds"]) == pytest.approx(cell.decision_seconds[at])
        assert float(line["device_seconds"] or "nan") == pytest.approx(row["device_seconds"], nan_ok=True)
        assert float(line.get("latency_seconds", "nan")) == pytest.approx(row["latency_seconds"], nan_ok=True)


def test_a_stored_run_can_be_extended_and_stays_as_it_was(bench, stored):
    (first,), before = stored.glob("runs/*"), bench.snapshot()
    earlier = load_results(first)
    assert bench.toy("seeds=2").code == 0 and len(bench.results()) == 12
    assert all(path.read_bytes() == content for path, content in before.items() if path.parent != stored)
    assert load_results(first).equals(earlier)
    assert json.loads((stored / "bench-core.json").read_text()) == {"format": FORMAT_VERSION}


def test_it_gives_a_report_without_its_plugin(bench, stored):
    assert bench.command("report", "out").code == 0
    page = (stored / "report.html").read_text("utf-8")
    assert "a toy fault" in page and 'class="broken"' not in page


def test_a_dry_run_says_why_the_stored_cells_would_run_again(bench, stored):
    bench.toy("output=other")  # It generates the data.
    finished = bench.toy("dry_run=true")
    assert finished.code == 0 and "code changed" in finished.out


def test_a_newer_format_is_refused_and_left_alone(bench, stored):
    (stored / "bench-core.json").write_text(json.dumps({"format": FORMAT_VERSION + 1}))
    before = bench.snapshot()
    for finished in (bench.toy(), bench.command("report", "out")):
        assert finished.code == 2 and f"format {FORMAT_VERSION + 1}" in finished.err and "Upgrade" in finished.err
    assert bench.snapshot() == before


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_a_pickle_in_a_cell_file_is_not_run(stored):
    study = load_study(stored)
    key = study.results["cell"][0]
    np.savez(stored / "cells" / f"{key}.npz", json=np.array([Trap()], dtype=object))
    with pytest.raises(InputError, match="damaged"):
        study.cell(key)
    assert not Path("sprung").exists()


def test_a_folder_without_a_finished_run_says_so(bench, stored):
    with pytest.raises(InputError, match="not a results folder"):
        load_results("plug")
    (stored / "run.json").unlink()
    with pytest.raises(InputError, match="did not finish"):
        load_results(stored)

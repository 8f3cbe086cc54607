import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from bench_core.report import Table, write_report
from bench_core.report.columns import columns_of
from bench_core.report.fitting import fit
from bench_core.report.latex import COLUMN_POINTS, to_latex
from tests.bench_core.analysis.simulation import Method, simulate
from tests.bench_core.report.studies import HOSTILE, crowd


def compiled(folder, files, options):
    """The log of an A4 article that holds these tables, and nothing that the docs do not ask for."""
    if not shutil.which("pdflatex"):
        pytest.skip("there is no pdflatex on PATH")
    inputs = "".join(f"\\input{{{file}}}\n\n" for file in files)
    (folder / "paper.tex").write_text(
        f"\\documentclass[a4paper,{options}]{{article}}\\usepackage{{booktabs,longtable}}\n"
        f"\\begin{{document}}\n{inputs}\\end{{document}}\n"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(1, 70), {}
    for number in range(rng.integers(1, 16)):
        words = ["".join(rng.choice(list("WMmiax_%&[*# ε×,"), rng.integers(1, 40))) for _ in range(rows + 1)]
        numbers = rng.standard_normal(rows) * 10.0 ** rng.integers(-3, 9)
        columns[f"{words[0]}{number}"] = words[1:] if rng.random() < 0.4 else numbers
    return Table(f"random{seed}", "Random.", pd.DataFrame(columns))


@pytest.mark.parametrize("seed", range(8))
def test_a_split_table_loses_no_column_and_each_part_names_its_rows(seed):
    columns = columns_of(random_table(seed))
    parts = fit(columns, COLUMN_POINTS)
    shown = {
        each.column.heading: [entry for entry in each.column.entries if entry.text] for part in parts for each in part
    }
    assert all(shown[column.heading] == column.entries for column in columns)
    assert len({part[0].column.heading for part in parts}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("options", ["onecolumn", "twocolumn", "12pt"])
def test_tables_of_any_shape_fit_the_paper(tmp_path, options):
    for table in (tables := list(map(random_table, range(30)))):
        (tmp_path / f"{table.name}.tex").write_bytes(to_latex(table, columns_of(table)).text)
    assert not re.findall("Overfull.*", compiled(tmp_path, [table.name for table in tables], options))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (crowd, {"fastest", "standings"}),
        (lambda: simulate([Method(HOSTILE), Method("b", 0.9)], datasets="abcdefg", seeds=2), {"across_datasets"}),
    ],
)
def test_a_reports_tables_fit_in_one_column_and_in_two(tmp_path, build, expected):
    write_report([build()], [], tmp_path)
    files = sorted((tmp_path / "tables").glob("*.tex"))
    main = [file for file in files if "% A main table." in file.read_text()]
    assert expected <= {file.stem for file in main} and not any("longtable" in file.read_text() for file in main)
    assert all("% An appendix table." in file.read_text() for file in files if file not in main)
    for options in ("onecolumn", "twocolumn"):
        assert not re.findall("Overfull.*", compiled(tmp_path, [f"tables/{file.name}" for file in files], options))

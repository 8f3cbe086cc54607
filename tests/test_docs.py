"""The docs' examples run, page by page, in an empty folder.

A block with a title is a file to write, a `python` block is run, and so is a `bash` block. `py` and `sh` blocks need
something that is not here, or take minutes.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tests.installing import installed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run(command, folder, environment=os.environ):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, cwd=folder, env={**environment, "PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def follow(page, folder, shell):
    script = ""
    for language, title, text in blocks(page):
        if title:
            (folder / title).parent.mkdir(parents=True, exist_ok=True)
            (folder / title).write_text(text, "utf-8")
        elif language == "bash" and shell:
            run(["bash", "-ec", text], folder)
        elif language == "python":
            script += text
    if script:
        run([sys.executable, "-c", script], folder)


REFERENCES = ("config.md", "hooks.md")
IN_JUPYTER = ROOT / "docs" / "compare.md"
WITH_CODE = [page for page in PAGES if any(each[:2] == ("python", "") for each in blocks(page)) and page != IN_JUPYTER]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name in REFERENCES or page in WITH_CODE],
    ids=lambda page: page.name,
)
@pytest.mark.end_to_end
def test_the_examples_run(page, tmp_path):
    follow(page, tmp_path, shell=page.name in REFERENCES)


@pytest.mark.slow
def test_a_papers_experiment_runs_in_a_jupyter_kernel_and_an_edit_reruns_only_its_cells(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    code = blocks(IN_JUPYTER)[0][2]
    assert len(code.splitlines()) <= 15
    edited = code.replace(".mean()", ".sum()").partition("print(")[0]
    notebook = new_notebook(cells=list(map(new_code_cell, [code, edited, "study", "study.figure('across_time')"])))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    first, second, table, figure = (str(cell.outputs) for cell in notebook.cells)
    assert "6 computed" in first and "textbf" in first and (tmp_path / "ranks.pdf").exists()
    assert "2 computed, 4 cached" in second
    assert "<th>p=0.6</th>" in table and "image/png" in figure
    assert 'class="broken"' not in (tmp_path / "results/compare/report.html").read_text("utf-8")


@pytest.mark.end_to_end
def test_the_tutorial_builds_the_example_plugin(tmp_path):
    follow(ROOT / "docs" / "tutorial.md", tmp_path, shell=True)
    assert len((tmp_path / "walks.py").read_text().splitlines()) <= 10
    assert len((tmp_path / "mine.py").read_text().splitlines()) <= 20
    built = tmp_path / "walk_counts"
    for path in (each for each in built.rglob("*") if each.is_file()):
        assert path.read_text() == (ROOT / "examples" / path.relative_to(tmp_path)).read_text()
    environment = installed(built, tmp_path)
    assert "2 passed" in run([sys.executable, "-m", "pytest", "walk_counts"], tmp_path, environment)
    small = ("dataset.nodes=10", "dataset.pairs=200", "classifiers=[walk_counts]")
    assert "walk_counts" in run(
        [sys.executable, "-m", "bench_core", "suite=walk_counts", *small], tmp_path, environment
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]

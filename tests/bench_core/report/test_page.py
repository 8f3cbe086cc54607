import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from bench_core.report import write_report
from tests.bench_core.analysis.simulation import Method, simulate
from tests.bench_core.report.studies import HOSTILE

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    methods = [
        Method(HOSTILE, 0.9, 2e-3),
        Method("b", 0.8, 9e-6),
        Method("b", 0.5, 3e-5, variant="literal"),
        Method("sampler", lambda _, shots: 0.6 + shots / 4000, lambda _, shots: shots / 100, "", (10, 1000), 4e-4),
    ]
    targets = [0.55 + step / 100 for step in range(20)]
    study = simulate(methods, sizes=(8, 12), examples=400, target_accuracy=targets)
    write_report([study], [], folder := tmp_path_factory.mktemp("report"))
    return folder


@pytest.fixture
def page(browser, folder, tmp_path):
    """A lone copy of the page, which must load nothing and complain of nothing."""
    address = Path(shutil.copy(folder / "report.html", tmp_path)).as_uri()
    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    yield page
    assert page.locator(".broken").count() == 0 and complaints == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [address]
    page.close()


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def opacities(page, method):
    script = "(all, name) => all.filter(g => g.dataset.method === name).map(g => Number(getComputedStyle(g).opacity))"
    return page.locator("svg [data-method]").evaluate_all(script, method)


def test_a_table_sorts_by_its_numbers(page):
    table, ascending = section(page, "Standings").locator("table"), ["b", "b (literal)", HOSTILE, "sampler"]
    for expected in (ascending, ascending[::-1]):
        table.locator("th", has_text="Measured").click()
        assert table.locator("td:first-child").all_text_contents() == expected


def test_chosen_methods_stand_out_in_every_figure_and_table(page):
    page.get_by_text("Highlight methods").click()
    for name in ("b", HOSTILE):
        page.get_by_role("checkbox", name=name, exact=True).check()
    assert set(opacities(page, "b") + opacities(page, HOSTILE)) == {1} and max(opacities(page, "b (literal)")) < 0.5
    assert page.locator(".plot:has([data-method=b].chosen)").count() >= 5
    assert set(section(page, "Standings").locator("td.chosen").all_text_contents()) == {"b", HOSTILE}
    page.get_by_role("button", name="Clear").click()
    assert set(opacities(page, "b (literal)")) == {1} and page.locator(".chosen").count() == 0


def test_pointing_at_a_mark_reads_its_method_budget_accuracy_and_time(page, folder):
    rows = pd.read_csv(folder / "tables/accuracy_against_time.csv").set_index(["Size", "Method", "Budget"]).sort_index()
    drawn = page.locator(".plot").first.locator("[data-method=sampler]")
    for curve, time in enumerate(["measured: 10 s", "modelled: 400 µs"]):
        drawn.nth(curve).locator("use").last.hover(force=True)
        accuracy = f"Accuracy: {rows.loc[(12, 'sampler', 1000), 'Accuracy']:.1%}"
        expected = ["sampler", "Vertices: 12", "Budget: 1,000 trials", accuracy, f"Time, {time}"]
        assert page.locator("#reading").inner_text().splitlines() == expected
    drawn.first.locator("use").last.click(force=True)
    assert page.locator("#chooser input:checked").input_value() == "sampler"


def test_the_matrix_and_the_filter_give_the_test_of_one_size(page, folder):
    tests = pd.read_csv(folder / "tables/paired_tests.csv").set_index(["Size", "Method", "Against"])
    pairs = section(page, "Paired tests")
    for size in (8, 12):
        lead = 100 * tests.loc[(size, "b", "b (literal)"), "Lead in points"]
        pairs.locator("select").first.select_option(f"vertices = {size}")
        (cell := pairs.locator("td[data-first='b (literal)'][data-second=b]")).click()
        assert cell.inner_text() == f"{-lead:+.1f}" and "worse" in cell.get_attribute("class")
        assert f"b has a higher accuracy than b (literal): {lead:+.1f} points" in pairs.locator("output").inner_text()
    details = page.locator("details", has_text="Every method against every target")
    details.locator("summary").click(position={"x": 5, "y": 5})
    details.locator("input").fill("literal 8")
    assert details.locator("tbody tr:visible td:first-child").all_text_contents() == ["8"] * 20


def test_a_lone_copy_exports_the_files_of_the_folder(page, folder):
    links = section(page, "The answer").locator(".files a").all()
    assert [link.inner_text() for link in links] == ["CSV", "LaTeX", "PNG", "PDF", "SVG"]
    for link in links:
        with page.expect_download() as download:
            link.click()
        saved, original = download.value.path(), folder / link.get_attribute("href")
        assert download.value.suggested_filename == original.name
        if original.suffix == ".png":
            ours, theirs = (np.asarray(Image.open(each).convert("L").resize((40, 30))) for each in (saved, original))
            assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.9
        elif original.suffix == ".svg":
            assert HOSTILE in ElementTree.parse(saved).getroot().itertext()
        else:
            assert saved.read_bytes() == original.read_bytes()


def test_print_unfolds_tables_repeats_their_headings_and_cuts_no_column(page, tmp_path):
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    page.set_viewport_size({"width": 680, "height": 900})  # 180 mm
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("table").evaluate_all(
        "all => all.every(table => 0 < table.offsetWidth && table.offsetWidth <= 680)"
    )
    if not shutil.which("pdftotext"):
        pytest.skip("there is no pdftotext on PATH")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "report.pdf", "-"], text=True)
    long_table = [sheet for sheet in text.split("\f") if re.search(r"sampler +\d+% +reached", sheet)]
    assert len(long_table) > 1 and all(re.search("Target +Result", sheet) for sheet in long_table)


def test_on_a_phone_a_figure_enlarges_and_a_table_keeps_its_first_column(page):
    page.set_viewport_size({"width": 380, "height": 700})
    page.get_by_role("button", name="Enlarge").first.click()
    assert page.locator("svg").first.bounding_box()["width"] > 900
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    frame = section(page, "Standings").locator(".scroll")
    assert frame.evaluate("frame => (frame.scrollLeft = 999, frame.scrollLeft)") > 100
    assert frame.locator("td").first.bounding_box()["x"] == frame.bounding_box()["x"]

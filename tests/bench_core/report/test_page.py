import shutil

import pytest

from bench_core.report import write_report
from tests.bench_core.analysis.simulation import Method, simulate
from tests.bench_core.report.studies import HOSTILE, crowd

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


@pytest.mark.parametrize(
    "build",
    [
        pytest.param(
            lambda: simulate([Method(HOSTILE, 0.9, 2e-3), Method("b", 0.8, 9e-6), Method("c", 0.7, 1.5)]), id="3"
        ),
        pytest.param(lambda: simulate([Method("only")], sizes=(6, 7, 8), noise=0.1), id="1", marks=pytest.mark.slow),
        pytest.param(crowd, id="15", marks=pytest.mark.slow),
    ],
)
def test_the_page_sorts_offline_and_without_errors(browser, tmp_path, build):
    study = build()
    write_report([study], [], tmp_path)
    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (tmp_path / "report.html").as_uri())

    table = page.locator("table").first
    largest = study.results[study.results["size"] == study.results["size"].max()]
    final = largest.drop_duplicates(["classifier", "variant"], keep="last").sort_values("decision_seconds")
    for expected in (final["classifier"], final["classifier"][::-1]):
        table.get_by_role("button", name="Measured").click()
        assert [name.split(" (")[0] for name in table.locator("td:first-child").all_text_contents()] == list(expected)

    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator(".broken").count() == 0 and complaints == []
    assert [url for url in requests if not url.startswith("data:")] == [address]
    page.screenshot(path=tmp_path / "report.png", full_page=True)

import json
import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from aeon.datasets.tsc_datasets import tsc_zenodo

from bench_core import InputError
from bench_series.data import archive
from bench_series.data.dataset import build
from bench_series.settings import SeriesSettings

TS = "@problemName Toy\n@classLabel true 1 2\n@data\n0,1,2:1\n1,0,2:2\n"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Both sources are this folder, on loopback."""
    monkeypatch.setenv("BENCH_CORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(archive, "RECORD_URL", f"{address}/{{record}}")
        monkeypatch.setattr(archive, "ARCHIVE_URL", f"{address}/{{name}}.zip")
        yield address
        server.shutdown()


def publish(folder, name, *sets):
    (folder / "set").mkdir()
    for file in (f"{each}_{part}.txt" for each in sets for part in ("TRAIN", "TEST")):
        (folder / "set" / file).write_text("1 0 1\n2 1 0\n")
    shutil.make_archive(folder / name, "zip", folder / "set")


def test_a_set_comes_from_its_zenodo_record_once(tmp_path, site):
    (tmp_path / "content").write_text(TS)
    files = [{"key": f"GunPoint_{part}.ts", "links": {"self": f"{site}/content"}} for part in ("TRAIN", "TEST")]
    (tmp_path / str(tsc_zenodo["GunPoint"])).write_text(json.dumps({"files": files}))
    assert build(SeriesSettings(name="GunPoint"), 0).inputs.length == 3
    (tmp_path / "content").unlink()
    assert build(SeriesSettings(name="GunPoint"), 0).inputs.length == 3


def test_the_archives_site_is_the_fallback_and_its_only_set_may_have_any_name(tmp_path, site):
    with pytest.raises(InputError, match=r"(?s)GunPoint.zip: the server answered 404.*Nor from.*dataset.path="):
        build(SeriesSettings(name="GunPoint"), 0)
    publish(tmp_path, "GunPoint", "Gun_Point")
    data = build(SeriesSettings(name="GunPoint"), 0)
    assert (data.name, data.inputs.length) == ("GunPoint", 2)


def test_a_given_address_is_the_only_source_and_the_name_picks_among_its_sets(tmp_path, site):
    publish(tmp_path, "own-Toy", "Toy", "Toy_eq")
    assert len(build(SeriesSettings(name="Toy", url=f"{site}/own-{{name}}.zip"), 0).inputs) == 4

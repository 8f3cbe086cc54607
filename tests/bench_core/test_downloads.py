import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bench_core import InputError, fetch_archive, unpack_archive


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


GOOD = zipped({"set/a.txt": "1 2 3" * 100})


@pytest.fixture
def server(bench):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = served.replies.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.url = f"http://127.0.0.1:{served.server_port}/set.zip"
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((404, b"", 0), "404"),
        ((200, GOOD[:100], len(GOOD)), "Connection broken"),
        ((200, b"<html>", 6), "complete zip"),
        ((200, GOOD.replace(b"1 2", b"9 9"), len(GOOD)), "CRC"),
    ],
)
def test_only_a_complete_download_is_cached(bench, server, reply, words):
    server.replies = [reply, (200, GOOD, len(GOOD))]
    with pytest.raises(InputError, match=f"(?s){words}.*Pass a local copy"):
        fetch_archive(server.url, "set", "Pass a local copy.")
    assert not [path for path in (bench.folder / "cache").rglob("*") if path.is_file()]
    for _ in range(2):  # The server has no third reply.
        assert (fetch_archive(server.url, "set", "") / "set" / "a.txt").read_text() == "1 2 3" * 100


def test_a_member_never_lands_outside_the_cache(bench):
    for name in ("../../../../escaped.txt", str(bench.folder / "escaped.txt")):
        (bench.folder / "set.zip").write_bytes(zipped({name: "x"}))
        with pytest.raises(InputError, match="points outside"):
            unpack_archive("set.zip")
    assert not list(bench.folder.rglob("escaped.txt"))

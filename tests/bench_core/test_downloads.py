import io
import socket
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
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
            self.send_header("Retry-After", "1")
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
        ((200, GOOD[:100], len(GOOD)), "cut short"),
        ((200, b"<html>", 6), "complete zip"),
        ((200, GOOD.replace(b"1 2", b"9 9"), len(GOOD)), "CRC"),
    ],
)
def test_only_a_complete_download_is_cached(bench, server, reply, words):
    server.replies = [reply, (200, GOOD, len(GOOD))]
    with pytest.raises(InputError, match=f"(?s){words}.*Pass a local copy"):
        fetch_archive(server.url, "set", "Pass a local copy.")
    assert not [path for path in (bench.folder / "cache").rglob("*") if path.is_file() and path.parent.name != "locks"]
    for _ in range(2):  # The server has no third reply.
        assert (fetch_archive(server.url, "set", "") / "set" / "a.txt").read_text() == "1 2 3" * 100


def test_many_workers_download_once_and_a_busy_server_is_asked_again(server):
    server.replies = [(429, b"", 0), (200, GOOD, len(GOOD))]  # It has no third reply.
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: fetch_archive(server.url, "set", ""), range(6)))) == 1


def test_a_server_that_is_not_there_is_named_as_the_cause(bench):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"/set.zip: \[Errno \d+\] Connection refused\n"):
            fetch_archive(f"http://127.0.0.1:{unused.getsockname()[1]}/set.zip", "set", "")


def test_a_member_never_lands_outside_the_cache(bench):
    for name in ("../../../../escaped.txt", str(bench.folder / "escaped.txt")):
        (bench.folder / "set.zip").write_bytes(zipped({name: "x"}))
        with pytest.raises(InputError, match="points outside"):
            unpack_archive("set.zip")
    assert not list(bench.folder.rglob("escaped.txt"))

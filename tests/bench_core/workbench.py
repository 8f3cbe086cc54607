"""A scratch folder in which tests drive the command with the toy plugin, and count what ran."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench_core import load_results
from bench_core.commands.cli import main
from bench_core.run import runner

HERE = Path(__file__).parent
TOY = ("--plugin=plug/toy.py", "suite=toy", "output=out")


@dataclass
class Finished:
    code: int
    out: str
    err: str


class Workbench:
    def __init__(self, folder, monkeypatch, capfd):
        self.folder, self.out = folder, folder / "out"
        self._monkeypatch, self._capfd = monkeypatch, capfd
        shutil.copytree(HERE / "suite", folder / "plug" / "suite")
        shutil.copy(HERE / "toy.py", folder / "plug")
        (folder / "log").mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.setenv("TOY_LOG", str(folder / "log"))
        monkeypatch.setenv("TOY_CURE", str(folder / "cure"))
        monkeypatch.setenv("BENCH_CORE_CACHE", str(folder / "cache"))
        monkeypatch.setattr(sys, "path", list(sys.path))
        monkeypatch.setattr(sys, "dont_write_bytecode", sys.dont_write_bytecode)

    def __enter__(self):
        self._handler = signal.getsignal(signal.SIGTERM)
        return self

    def __exit__(self, *_):
        signal.signal(signal.SIGTERM, self._handler)
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__")).startswith(str(self.folder)):
                del sys.modules[name]
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()

    def command(self, *arguments, report=True):
        """The command's own entry point, in this process, which saves a second of imports a call."""
        with self._monkeypatch.context() as patch:
            if not report:
                patch.setattr(runner, "write_outputs", lambda *_: None)
            code = main(list(arguments))
        return Finished(code, *self._capfd.readouterr())

    def toy(self, *arguments, report=False):
        return self.command(*TOY, *arguments, report=report)

    def start(self, *arguments, **options):
        """The real command, in a process group of its own."""
        command = [sys.executable, "-m", "bench_core", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, start_new_session=True, **pipes, **options)

    def finish(self, process):
        out, err = process.communicate(timeout=240)
        return Finished(process.returncode, out, err)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def results(self, folder="out"):
        return load_results(self.folder / folder)

    def accuracies(self, folder="out"):
        rows = self.results(folder).fillna({"budget": 0})
        return rows.set_index(["size", "classifier", "variant", "seed", "budget"])["accuracy"].to_dict()

    def calls(self, name):
        """In how many processes the toy plugin's `name` ran."""
        return len(list((self.folder / "log").glob(f"{name}-*")))

    def cells(self):
        return sorted((self.out / "cells").glob("*.npz"))

    def snapshot(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}

    def processes(self):
        """Every process that this test started and that still runs."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process != psutil.Process() and process.environ().get("TOY_LOG") == str(self.folder / "log"):
                    found.append(process)
        return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)

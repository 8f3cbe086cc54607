"""A one-file plugin with an input kind of its own, which the tests of the framework run."""

import ctypes
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from annotated_types import Ge

import bench_core
from bench_core import Data, InputError, MajorityVote, RuntimeSpec, Split


def misbehave(name, fault):
    """Note the call in $TOY_LOG. Unless the file $TOY_CURE exists, go wrong in the given way."""
    if log := os.environ.get("TOY_LOG"):
        Path(log, f"{name}-{os.getpid()}").touch()
    if Path(os.environ.get("TOY_CURE", "absent")).exists():
        return
    hoard = []
    match fault:
        case "raise":
            raise RuntimeError("a toy fault")
        case "reject":
            raise InputError("toy.txt, line 3: not a number")
        case "segfault":
            ctypes.string_at(0)
        case "exit":
            os._exit(0)
        case "hang":
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(200)"])
            ctypes.PyDLL(None).sleep(200)  # Native code that holds the interpreter's lock.
        case "hoard":
            for _ in range(200):
                hoard.append(np.ones(2**21))
            time.sleep(5)


@bench_core.dataset("blobs", kind="vector", size="width", cache=True, sample={})
def blobs(width: Annotated[int, Ge(1)] = 2, count: int = 80, fault: str = "", seed: int = 0):
    """Two Gaussian clouds."""
    misbehave("blobs", fault if width == 3 else "")
    labels = np.arange(count) % 2
    inputs = np.random.default_rng(seed).normal(size=(count, width)) + labels[:, None]
    return Data(inputs, np.array(["no", "yes"])[labels], [Split(np.arange(count // 2), np.arange(count // 2, count))])


@bench_core.dataset("column", kind="vector")
def column(path: str = ""):
    """Numbers from a file; the label is the last one in a row."""
    table = np.loadtxt(path)
    half = len(table) // 2
    return Data(
        table[:, :-1], table[:, -1], [Split(np.arange(half), np.arange(half, len(table)))], name=Path(path).stem
    )


@bench_core.classifier("centroid", kinds="vector")
class Centroid:
    """The nearer class mean."""

    shift: float = 0.0
    tag: str = ""
    fault: str = ""
    pause: float = 0.0

    def fit(self, inputs, labels):
        misbehave("centroid", self.fault)
        time.sleep(self.pause)
        self.means = np.stack([inputs[labels == label].mean(axis=0) for label in (0, 1)])

    def predict(self, inputs):
        return np.linalg.norm(inputs[:, None] + self.shift - self.means, axis=2).argmin(axis=1)


@bench_core.classifier("noisy", kinds="vector", budget="trials", workload="pulses")
class Noisy(MajorityVote):
    """A threshold on the mean, blurred anew in each trial."""

    budgets: tuple[int, ...] = (1, 5)
    blur: float = 1.0
    seed: int = 0

    def fit(self, inputs, labels):
        self.threshold = inputs.mean()

    def predict_trial(self, inputs, trial):
        return inputs.mean(axis=1) + self.blur * np.random.default_rng([self.seed, trial]).normal() > self.threshold

    def workload(self, inputs, budget):
        return {"pulses": budget}

    def details(self):
        return {"threshold": self.threshold}


@bench_core.classifier("reader", kinds="text")
class Reader:
    def fit(self, inputs, labels):
        pass


@dataclass(frozen=True)
class Pulser:
    rate_hz: float = 100.0
    blur: float = 1.0


def too_fast(settings, work):
    return "no pulser is that fast" if settings.rate_hz > 1e9 else ""


@bench_core.hookimpl
def register_runtimes():
    yield RuntimeSpec(
        "pulser",
        lambda settings, work: work["pulses"] * settings.blur / settings.rate_hz,
        "pulses",
        Pulser,
        caveat=too_fast,
    )


@bench_core.hookimpl
def register_config_folders():
    yield Path(__file__).parent

"""Each classifier of a suite, at each size.

asv passes parameters by index, so they come from the YAML in the working tree and mean the same at every commit. So
does the dataset. A classifier's settings come from the commit under test, since a change to them is one to track.
"""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

PROTOCOL = 2
"""Raise this when the meaning of a figure changes; asv then keeps the old figures and the new apart."""
PASSES = 3
TARGETS = [0.6, 0.8, 0.97]

_ROOT = Path(__file__).resolve().parents[1]


class _Study:
    """One suite. A pass runs a classifier's cells when asv first asks for it, and then serves all its figures."""

    def __init__(self, suite: str, size: str, **smaller: Any) -> None:
        """`smaller` replaces dataset settings, so that a commit takes minutes."""
        with initialize_config_dir(str(_ROOT / "conf"), version_base="1.3"):
            config: Any = OmegaConf.to_container(compose(f"suite/{suite}"))
        dataset = config["dataset"] | smaller
        self._suite = suite
        self._overrides = ["seeds=1", f"target_accuracy={TARGETS}"]
        self._overrides += [f"dataset.{name}={json.dumps(value)}" for name, value in dataset.items()]
        methods = [
            name if variant == "default" else f"{name}/{variant}"
            for name in config["classifiers"]
            for variant in config.get("classifier", {}).get(name, {}).get("variants", ["default"])
        ]
        self._axes = {"classifier": methods, size: dataset[size], "target": TARGETS}

    def benchmarks(self) -> type:
        """The class that asv discovers."""
        members = {
            "track_error": self._benchmark("error", "error"),
            "time_decision": self._benchmark("decision_seconds", "seconds"),
            "track_latency": self._benchmark("latency_seconds", "seconds"),
            "time_fit": self._benchmark("fit_seconds", "seconds"),
            "track_peak_memory": self._benchmark("peak_memory_bytes", "bytes"),
            "track_modelled_device_time": self._benchmark("device_seconds", "seconds"),
            "track_time_to_target": self._benchmark("seconds_to_{:g}", "seconds", axes=3),
            "track_scaling_exponent": self._benchmark("scaling_exponent", "exponent", axes=1),
        }
        for name, member in members.items():
            member.__name__ = name
        title = self._suite.title().replace("_", "")
        return type(title, (), {**members, "setup_cache": _passes_folder, "timeout": 3600})

    def _benchmark(self, metric: str, unit: str, axes: int = 2) -> Callable[..., Any]:
        """A benchmark that hands asv the samples that the cells measured, one from each pass.

        A `track_` benchmark returns them all. A `time_` benchmark takes the next in each of asv's rounds, which spreads
        the passes out in time, and makes asv's clock advance by it: a decision is timed inside its guarded process,
        under the protocol of the suites, and cannot be timed from here.
        """
        samples: list[float] = []
        clock = [0.0]
        is_timed = metric in ("decision_seconds", "fit_seconds")

        def setup(folder: str, method: str, size: float | None = None, *target: float) -> None:
            if not samples:
                turns = [_next_turn(Path(folder), self._suite, metric, method, size)] if is_timed else range(PASSES)
                samples.extend(self._sample(Path(folder), turn, method, size, metric.format(*target)) for turn in turns)

        def timed(*_: Any) -> None:
            clock[0] += samples[0]

        def tracked(*_: Any) -> dict[str, Any]:
            return {"samples": samples, "number": 1}

        vars(timed).update(timer=lambda: clock[0], rounds=PASSES, repeat=1, number=1, warmup_time=0)
        benchmark: Callable[..., Any] = timed if is_timed else tracked
        vars(benchmark).update(
            setup=setup,
            unit=unit,
            params=list(self._axes.values())[:axes],
            param_names=list(self._axes)[:axes],
            version=hashlib.sha256(repr((PROTOCOL, self._suite, self._overrides, metric)).encode()).hexdigest(),
        )
        return benchmark

    def _sample(self, folder: Path, turn: int, method: str, size: float | None, metric: str) -> float:
        classifier, _, variant = method.partition("/")
        file = folder / f"{self._suite}-{classifier}-{turn}.json"
        if not file.exists():
            import bench_core

            track: Any = getattr(bench_core, "track", lambda *_, **__: [])
            file.write_text(json.dumps(track(self._suite, classifier, self._overrides, repeats=1)))
        found = {
            item["metric"]: item["samples"][0]
            for item in json.loads(file.read_text())
            if (item["variant"], item["size"]) == (variant, size)
        }
        if "failure" in found:
            raise RuntimeError(found["failure"])
        if metric not in found:
            raise NotImplementedError  # How asv is told that a point does not apply.
        return found[metric]


def _passes_folder(_: object) -> str:
    """A folder for this commit in this call of asv. asv's own does not outlast an interleaved round."""
    asv = psutil.Process(os.getppid())
    name = f"{asv.create_time()}-{asv.pid}-{os.environ.get('ASV_ENV_NAME')}-{os.environ.get('ASV_COMMIT')}"
    folder = _ROOT / ".asv" / "passes" / name
    folder.mkdir(parents=True, exist_ok=True)
    return str(folder)


def _next_turn(folder: Path, *point: object) -> int:
    """How many rounds have asked for this point before."""
    with (folder / hashlib.sha256(repr(point).encode()).hexdigest()).open("ab") as tally:
        tally.write(b".")
        return tally.tell() - 1


VertexMinor = _Study("vertex_minor", "nodes", nodes=[8, 10, 12], pairs=400).benchmarks()
IrregularSeries = _Study("irregular_series", "fraction", fraction=[1.0, 0.5], per_class=20).benchmarks()

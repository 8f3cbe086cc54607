"""Each classifier of a suite, at each size.

asv passes parameters by index, so they come from the YAML in the working tree and mean the same at every commit. So
does the dataset. A classifier's settings come from the commit under test, since a change to them is one to track.
"""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

PROTOCOL = 3
"""Raise this when the meaning of a figure changes; asv then keeps the old figures and the new apart."""
SAMPLES = 5
"""In each round. Avoid 6 in all, with which asv turns to a rank test that can never reach its threshold."""
TARGETS = [0.6, 0.8, 0.97]

_ROOT = Path(__file__).resolve().parents[1]


class _Study:
    """One suite. A classifier's cells run when asv first asks for one of its figures, and then serve them all."""

    def __init__(self, suite: str, size: str, **smaller: Any) -> None:
        """`smaller` replaces dataset settings, so that a commit takes under half an hour."""
        with initialize_config_dir(str(_ROOT / "conf"), version_base="1.3"):
            config: Any = OmegaConf.to_container(compose(f"suite/{suite}"))
        dataset = config["dataset"] | smaller
        self._suite = suite
        self._overrides = ["seeds=1", "workers=null", f"target_accuracy={TARGETS}"]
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
            "track_decision": self._benchmark("decision_seconds", "seconds"),
            "track_latency": self._benchmark("latency_seconds", "seconds"),
            "track_fit": self._benchmark("fit_seconds", "seconds"),
            "track_peak_memory": self._benchmark("peak_memory_bytes", "bytes"),
            "track_modelled_device_time": self._benchmark("device_seconds", "seconds"),
            "track_time_to_target": self._benchmark("seconds_to_{:g}", "seconds", axes=3),
            "track_scaling_exponent": self._benchmark("scaling_exponent", "exponent", axes=1),
        }
        for name, member in members.items():
            member.__name__ = name
        title = self._suite.title().replace("_", "")
        return type(title, (), {**members, "setup_cache": _commits_folder, "timeout": 3600})

    def _benchmark(self, metric: str, unit: str, axes: int = 2) -> Callable[..., Any]:
        """A decision is timed inside its guarded process, under the protocol of the suites, so asv only tracks it."""
        samples: list[float] = []

        def setup(folder: str, method: str, size: float | None = None, *target: float) -> None:
            samples[:] = self._samples(Path(folder), method, size, metric.format(*target))

        def tracked(*_: Any) -> dict[str, Any]:
            return {"samples": samples, "number": 1}

        vars(tracked).update(
            setup=setup,
            unit=unit,
            params=list(self._axes.values())[:axes],
            param_names=list(self._axes)[:axes],
            version=hashlib.sha256(repr((PROTOCOL, self._suite, self._overrides, metric)).encode()).hexdigest(),
        )
        return tracked

    def _samples(self, folder: Path, method: str, size: float | None, metric: str) -> list[float]:
        classifier, _, variant = method.partition("/")
        file = folder / f"{self._suite}-{classifier}.json"
        if not file.exists():
            import bench_core

            track: Any = getattr(bench_core, "track", lambda *_, **__: [])
            file.write_text(json.dumps(track(self._suite, classifier, self._overrides, repeats=SAMPLES)))
        found = {
            item["metric"]: item["samples"]
            for item in json.loads(file.read_text())
            if (item["variant"], item["size"]) == (variant, size)
        }
        if "failure" in found:
            raise RuntimeError(found["failure"][0])
        if metric not in found or min(found[metric]) < 0:  # asv compares by ratios, which a sign would upset.
            raise NotImplementedError  # How asv is told that a point does not apply.
        return found[metric]


def _commits_folder(_: object) -> str:
    """asv makes this folder for the commit under test, and removes it afterwards."""
    return str(Path.cwd())


VertexMinor = _Study("vertex_minor", "nodes", nodes=[8, 10, 12], pairs=400).benchmarks()
VertexMinorNetwork = _Study(
    "vertex_minor_network", "nodes", nodes=[16, 32], train_pairs=240, test_pairs=120
).benchmarks()
IrregularSeries = _Study("irregular_series", "fraction", fraction=[1.0, 0.5], per_class=20).benchmarks()

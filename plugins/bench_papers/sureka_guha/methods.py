"""Which of a study's methods are the paper's, told by the settings that they ran with and not by their names."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bench_core import Study
from bench_core.analysis import method_name

Settings = dict[str, Any]

_ONE_NUMBER = {"pair": "similarity", "kernel": "linear", "estimator": {}}
AS_PUBLISHED: dict[str, Settings] = {
    "graphlet": _ONE_NUMBER,
    "shortest_path": _ONE_NUMBER | {"base_kernel": "linear"},
    "wl": _ONE_NUMBER | {"normalise": False},
    "adjacency_mlp": {},
    "spectral": {"pair": "joined", "kernel": "linear", "estimator": {}},
    "spectral_lc": {"kernel": "linear"},
    "gbs": {"skip_empty": False, "sort_patterns": False, "pool_shots": 1, "detection": "number"},
}


def list_methods(study: Study) -> pd.DataFrame:
    """The classifier, variant and settings of each method that finished a cell, by method name."""
    finished = study.results[study.results["status"] == "ok"].drop_duplicates(["classifier", "variant"])
    names = list(map(method_name, finished["classifier"], finished["variant"]))
    settings = [study.cell(key).settings for key in finished["cell"]]
    return finished[["classifier", "variant"]].assign(settings=settings).set_axis(names).sort_index()


def matching(methods: pd.DataFrame, classifier: str, wanted: Mapping[str, Any]) -> list[str]:
    """The names of a classifier's variants that have the wanted settings."""
    own = methods.loc[methods["classifier"] == classifier, "settings"]
    return [name for name, settings in own.items() if all(settings.get(key) == wanted[key] for key in wanted)]


def published(methods: pd.DataFrame, classifier: str, **more: Any) -> list[str]:
    """The names of a classifier's variants that follow the paper."""
    return matching(methods, classifier, AS_PUBLISHED[classifier] | more)

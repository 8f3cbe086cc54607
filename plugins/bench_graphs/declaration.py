"""The decorator that makes a classifier of a function of one graph."""

from collections.abc import Callable
from typing import Any, TypeVar

from bench_core import ClassifierSpec, declare
from bench_graphs.plugin import KINDS, VERTEX_ORDER
from bench_graphs.settings import FeatureSettings, accept_features

Function = TypeVar("Function", bound=Callable[..., Any])


def feature_map(function: Function | str | None = None, /, *, name: str | None = None, invariant: bool = True) -> Any:
    """Register `function(networkx graph) -> number, vector or dict` as a classifier of graphs and of pairs.

    Write `@feature_map`, or `@feature_map("NAME")` for a name other than the function's. `invariant=False` says that
    the features depend on the vertices' order, which `check` otherwise tests.
    """
    if function is None or isinstance(function, str):
        return lambda function_: feature_map(function_, name=function or name, invariant=invariant)

    def target(settings: FeatureSettings, seed: int) -> Any:
        from bench_graphs.classifiers.custom import custom_classifier

        return custom_classifier(function, settings, seed)

    spec = ClassifierSpec(
        name or function.__name__,
        target,
        KINDS,
        FeatureSettings,
        (function.__doc__ or "A graph feature map, with an SVM.").strip().partition("\n")[0],
        invariances=VERTEX_ORDER if invariant else {},
        accepts=accept_features,
    )
    return declare(function, spec)

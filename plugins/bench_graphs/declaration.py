"""The decorator that makes a classifier of a function of one graph."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from bench_core import ClassifierSpec, declare, settings_of
from bench_graphs.plugin import KINDS
from bench_graphs.reads import CARRIED, reading
from bench_graphs.settings import VERTEX_ORDER, FeatureSettings, accept_features

_PLAIN = int | float | str | tuple | list | None
"""A parameter with another default, such as a function, is no setting."""


def feature_map[Function: Callable[..., Any]](
    function: Function | str | None = None,
    /,
    *,
    name: str | None = None,
    invariant: bool = True,
    tune: Mapping[str, Any] | None = None,
) -> Any:
    """Register `function(networkx graph) -> number, vector or dict` as a classifier of graphs and of pairs.

    Write `@feature_map`, or `@feature_map("NAME")` for a name other than the function's. Its further parameters are
    settings, and `tune` lists values to choose among; one named `seed` receives the seed. `invariant=False` says that
    the features depend on the vertices' order, which `check` otherwise tests.
    """
    if function is None or isinstance(function, str):
        return partial(feature_map, name=function or name, invariant=invariant, tune=tune)
    graph, *parameters = inspect.signature(function, annotation_format=Format.FORWARDREF).parameters.values()
    seeded = [each.name for each in parameters if each.name == "seed"]
    own = [each.name for each in parameters if isinstance(each.default, _PLAIN) and each.name not in seeded]
    skipped = [
        graph.name,
        *(each.name for each in parameters if each.name not in own and each.default is not each.empty),
    ]

    def target(settings: FeatureSettings, seed: int) -> Any:
        from bench_graphs.classifiers.custom import custom_classifier

        arguments = {each: getattr(settings, each) for each in own} | dict.fromkeys(seeded, seed)
        return custom_classifier(function, arguments, settings, seed)

    spec = ClassifierSpec(
        name or function.__name__,
        target,
        KINDS,
        settings_of(function, FeatureSettings, [*skipped, *seeded], tune),
        (function.__doc__ or "A graph feature map, with an SVM.").strip().partition("\n")[0],
        invariances=VERTEX_ORDER if invariant else {},
        accepts=accept_features,
        tune=tune or {},
        reads=lambda _, facts: f"any of: {reading(facts, *CARRIED)}" if facts.get("carried") else reading(facts),
    )
    return declare(function, spec)

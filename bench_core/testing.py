"""The plugin contract, for a plugin's own tests."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from bench_core.evaluate.contract import verdicts
from bench_core.plugin.registry import discover


def assert_contract(
    name: str, settings: Mapping[str, Any] | None = None, *, plugins: Iterable[str | PathLike[str]] = ()
) -> None:
    """Fail, with each broken rule and its fix, unless the classifier or dataset `name` keeps the contract.

    `settings` replace its defaults; `plugins` are one-file plugins to load beside the installed ones.
    """
    __tracebackhide__ = True
    registry = discover(plugins)
    if registry.broken and name not in registry.classifiers and name not in registry.datasets:
        raise AssertionError(
            "\n".join(f"the plugin '{each}' failed to load: {why}" for each, why in registry.broken.items())
        )
    if failed := [verdict for verdict in verdicts(registry, name, settings or {}) if verdict.fault]:
        raise AssertionError("\n".join(map(str, failed)))

"""Registration of the built-in sub-commands."""

from collections.abc import Iterator

from bench_core import CommandSpec, hookimpl

BENCH_API = 1


@hookimpl
def register_commands() -> Iterator[CommandSpec]:
    for name, module, summary in (
        ("list", "listing", "Show the suites, datasets, classifiers and their settings"),
        ("report", "reporting", "Write the report of a results folder, or compare several"),
        ("merge", "merging", "Make one study of several results folders"),
        ("check", "checking", "Test a classifier or a dataset against the plugin contract"),
        ("new-plugin", "scaffolding", "Write an installable plugin package with a test"),
    ):
        yield CommandSpec(name, f"bench_core.commands.{module}:main", summary)

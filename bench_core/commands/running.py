"""`python -m bench_core suite=NAME ...`"""

from dataclasses import replace
from pathlib import Path

import yaml

from bench_core.config.composing import load_config
from bench_core.config.overrides import split_sweeps
from bench_core.files.folders import safe_name
from bench_core.plan.planning import Plan, plan
from bench_core.plugin.registry import Registry


def main(registry: Registry, overrides: list[str], multirun: bool, show_config: bool) -> int:
    # Every job is planned before the first one runs, so that a mistake in the last is not found hours later.
    jobs = split_sweeps(overrides) if multirun else [(overrides, [])]
    plans = [_plan(registry, lines, swept) for lines, swept in jobs]
    if show_config:
        print(yaml.safe_dump_all([each.resolved() for each in plans], sort_keys=False, allow_unicode=True), end="")
        return 0
    return max([_preview(registry, each) if each.config.dry_run else _run(registry, each) for each in plans])


def _plan(registry: Registry, lines: list[str], swept: list[str]) -> Plan:
    config = load_config(registry, lines)
    if swept:
        folder = safe_name(",".join(swept))
        export = config.export and str(Path(config.export) / folder)
        config = replace(config, output=str(Path(config.output or "") / folder), export=export)
    return plan(registry, config)


def _preview(registry: Registry, planned: Plan) -> int:
    from bench_core.run.dry_run import CACHED
    from bench_core.run.runner import preview

    cells = preview(registry, planned)
    pending = cells[cells["reason"] != CACHED]
    for title, reason in zip(pending["cell"], pending["reason"], strict=True):
        print(f"would run {title}: {reason}")
    print(f"{planned.config.output}: {len(pending)} cells would run, {len(cells) - len(pending)} are cached")
    return 0


def _run(registry: Registry, planned: Plan) -> int:
    from bench_core.commands.reporting import print_summary
    from bench_core.run.runner import run

    try:
        study = run(registry, planned)
    except (OSError, KeyboardInterrupt) as stop:
        stop.add_note("Finished cells are kept; repeat the command to resume.")
        raise
    print_summary(study)
    print(f"results: {study.folder / 'results.csv'}\nreport:  {study.folder / 'report.html'}")
    return int(not study.failed.empty)

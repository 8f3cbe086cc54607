"""`python -m bench_core report FOLDER...`"""

import argparse
from pathlib import Path

from rich.console import Console

from bench_core import report
from bench_core.plugin.registry import Registry
from bench_core.store.folder import Store
from bench_core.store.study import Study, load_study


def main(arguments: list[str], registry: Registry) -> int:
    parser = argparse.ArgumentParser(
        "python -m bench_core report", description="Write the report of one run, or compare several. No cell runs."
    )
    parser.add_argument("folders", nargs="+", metavar="FOLDER", help="a results folder, or a file in its runs/")
    parser.add_argument(
        "--output",
        type=Path,
        help="default: the folder; for an earlier run, its reports/TIME; for several, results/comparison",
    )
    options = parser.parse_args(arguments)
    studies = [load_study(folder) for folder in options.folders]
    folder = options.output.expanduser() if options.output else _default_folder(options.folders, studies[0])
    with Store(folder).writing(adds_results=False):
        report.write_report(studies, list(registry.sections.values()), folder)
    for study in studies:
        print_summary(study)
    print(f"report: {folder / 'report.html'}")
    return 0


def _default_folder(names: list[str], first: Study) -> Path:
    if len(names) > 1:
        return Path("results/comparison")
    return first.folder / "reports" / Path(names[0]).stem if Path(names[0]).expanduser().is_file() else first.folder


def print_summary(study: Study) -> None:
    Console(markup=False, highlight=False, emoji=False).print(report.summary(study))

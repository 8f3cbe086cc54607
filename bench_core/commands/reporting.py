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
    parser.add_argument("--output", type=Path, help="default: the folder itself, or results/comparison for several")
    options = parser.parse_args(arguments)
    studies = [load_study(folder) for folder in options.folders]
    folder = options.output or (studies[0].folder if len(studies) == 1 else Path("results/comparison"))
    with Store(folder).writing():
        report.write_report(studies, list(registry.sections.values()), folder)
    for study in studies:
        print_summary(study)
    print(f"report: {folder / 'report.html'}")
    return 0


def print_summary(study: Study) -> None:
    Console(markup=False, highlight=False, emoji=False).print(report.summary(study))

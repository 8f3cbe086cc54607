"""`python -m bench_core merge FOLDER FOLDER...`"""

import argparse

from bench_core.plugin.registry import Registry


def main(arguments: list[str], registry: Registry) -> int:
    parser = argparse.ArgumentParser(
        "python -m bench_core merge", description="Make one study of runs on the same data and folds. No cell runs."
    )
    parser.add_argument("folders", nargs="+", metavar="FOLDER", help="a results folder, or a file in its runs/")
    parser.add_argument("--output", default="results/merged", help="default: %(default)s")
    options = parser.parse_args(arguments)

    from bench_core.commands.reporting import print_summary
    from bench_core.run.merging import merge

    print_summary(study := merge(options.folders, options.output, registry))
    print(f"report: {study.folder / 'report.html'}")
    return 0

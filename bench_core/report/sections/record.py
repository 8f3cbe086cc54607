"""What failed, and where the results came from."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from bench_core.analysis.evidence import gather, grouped
from bench_core.analysis.names import method_name
from bench_core.plugin.settings import PATHS, short_paths
from bench_core.plugin.tuning import flattened
from bench_core.report.blocks import Block, Section, Table
from bench_core.report.formats import format_size, join_words
from bench_core.store.study import Study

MOST_POINTS = 200


def failures(study: Study) -> Section | None:
    failed = study.failed
    if failed.empty:
        return None
    frame = failed[["dataset", "size", "classifier", "seed", "status", "host", "message"]].assign(
        classifier=list(map(method_name, failed["classifier"], failed["variant"], strict=True))
    )
    frame.columns = ["Dataset", "Size", "Method", "Seed", "Status", "Host", "Cause"]
    caption = "Every failed cell. Accuracies and times come from the seeds that finished; the next run retries these."
    return Section("Failed cells", [Table("failed_cells", caption, frame, {"Size": format_size, "Seed": str})])


def provenance(study: Study) -> Section:
    blocks: list[Block] = []
    keys = dict.fromkeys(outcome.point for method in gather(study) for outcome in method.outcomes[:1])
    points = [study.point(key) for key in list(keys)[:MOST_POINTS]]
    blocks += list(dict.fromkeys(f"{point.name}: {point.note}" for point in points if point.note))[:8]
    if points:
        frame = pd.DataFrame(
            [
                (point.name, point.size, join_words(point.classes), point.train_count, len(point.labels),
                 len(set(point.groups.tolist())), len(set(point.folds.tolist())))
                for point in points
            ],
            columns=["Dataset", "Size", "Classes", "Training examples", "Test examples", "Test groups", "Splits"],
        )  # fmt: skip
        some = f" These are the first {MOST_POINTS} points." * (len(keys) > MOST_POINTS)
        blocks.append(Table("datasets", f"The data of one seed.{some}", frame, {"Size": format_size}, folded=True))
        blocks.append(_origins(study))
    setting = {name: facts for name, facts in study.provenance.items() if name != "summaries"}
    blocks.append(_listing("provenance", "The machine and versions of the latest run.", setting))
    blocks.append(_listing("config", "The resolved config.", study.config))
    return Section("Provenance", blocks)


def _origins(study: Study) -> Table:
    outcomes = (outcome for method in gather(study) for outcome in method.outcomes)
    origins = grouped(outcomes, lambda outcome: (outcome.host, *outcome.origin))
    columns = ["Host", "CPU", "Commit", "Threads", "Cells at once", "Cells"]
    frame = pd.DataFrame([(*origin, len(cells)) for origin, cells in origins.items()], columns=columns)
    return Table("hosts", "Where the finished cells ran. Some may have been kept from earlier runs.", frame)


def _listing(name: str, caption: str, facts: Mapping[str, Any]) -> Table:
    return Table(name, caption, pd.DataFrame(_flattened(facts), columns=["Name", "Value"]), folded=True)


def _flattened(facts: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Reports get published, so only the end of a path is shown."""
    for name, value in flattened(facts):
        if value and (name.rpartition(".")[2] in PATHS or str(value).lstrip("['").startswith(("/", "~/"))):
            yield name, ", ".join(short_paths(map(str, value if isinstance(value, list) else [value])).values())
        else:
            yield name, str(value)

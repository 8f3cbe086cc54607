"""Writing a run's folds, in the form that `dataset.folds_file` reads."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench_core.errors import InputError
from bench_core.files.folders import safe_name
from bench_core.files.writing import write_csv
from bench_core.plan.cells import Cell


def export_folds(cells: list[Cell], folder: Path) -> None:
    """NAME,seed=N.folds.csv for each dataset point, with the size before the seed where that is a setting."""
    for cell in {id(cell.point): cell for cell in cells}.values():
        record, point = cell.data.record, cell.point
        count = len(record.ids) + len(record.untested_ids)
        if record.train_count != round(count - len(record.ids) / (record.folds.max() + 1)):
            raise InputError(
                f"{cell.dataset} does not train on all that it does not test, so no folds file can hold it."
            )
        size = "" if point.size is None else f",{point.spec.size}={point.size:g}"
        stem = safe_name(f"{cell.dataset}{size},seed={point.seed}")
        folds = [*(record.folds + 1).tolist(), *["train"] * len(record.untested_ids)]
        table = pd.DataFrame({"id": np.concatenate([record.ids, record.untested_ids]), "fold": folds})
        table = table.sort_values("id", key=lambda ids: ids.str.zfill(20))
        write_csv(table, folder.expanduser() / f"{stem}.folds.csv")

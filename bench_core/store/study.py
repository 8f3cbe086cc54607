"""A finished run, read back from its folder. Reading runs no code from the folder."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from bench_core.metrics import Metric
from bench_core.store.folder import Store
from bench_core.store.records import CellRecord, PointRecord, Status

if TYPE_CHECKING:
    import matplotlib.figure

COLUMNS = {
    "suite": "str",
    "dataset": "str",  # the data's name, and any swept setting other than the size
    "size": "float64",
    "classifier": "str",
    "variant": "str",  # the named variant and the swept settings; "" where there is neither
    "seed": "int64",
    "budget": "Int64",  # missing without a budget, and for a failed cell, which has one row
    "status": "str",
    "accuracy": "float64",
    "fit_seconds": "float64",
    "decision_seconds": "float64",  # measured, per test input in a batch
    "device_seconds": "float64",  # modelled, per test input in a batch
    "balanced_accuracy": "float64",
    "auroc": "float64",  # this and the next need scores
    "auprc": "float64",
    "shuffled": "float64",  # the study's metric, fitted and scored on shuffled inputs
    "reads": "str",
    "batch_size": "float64",
    "latency_seconds": "float64",  # measured, for one test input alone
    "disturbed": "boolean",
    "device_latency_seconds": "float64",
    "device_fit_seconds": "float64",
    "device_pulses": "float64",  # this and the next three need a model that gives a DeviceTime
    "device_rate_hz": "float64",
    "device_stage": "str",  # the longest stage that no pulse rate shortens
    "device_latency_stage": "str",
    "runtime": "str",  # the model behind device_seconds, or ""
    "budget_unit": "str",
    "test_examples": "Int64",
    "peak_memory_bytes": "Int64",
    "host": "str",
    "message": "str",
    "cell": "str",  # key for Study.cell; "" if the cell's dataset failed (status dataset_failed)
    "point": "str",  # key for Study.point; likewise
}


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The results of a run, with everything that analysis and report sections need."""

    folder: Path
    suite: str
    kind: str
    size_label: str
    config: dict[str, Any]
    """Resolved, with defaults: `description`, `control`, `target_accuracy`, `dataset`, `classifier`, `runtime`, ..."""
    provenance: dict[str, Any]
    results: pd.DataFrame
    """A row for each cell and budget, with the columns of `COLUMNS`."""

    @property
    def metric(self) -> Metric:
        """What its methods were tuned for, and are compared by."""
        return self.config.get("metric", "accuracy")

    @property
    def finished(self) -> pd.DataFrame:
        """The rows of the cells that ended well."""
        return self.results[self.results["status"] == Status.OK]

    @property
    def failed(self) -> pd.DataFrame:
        """The other rows, one for each cell."""
        return self.results[self.results["status"] != Status.OK]

    def cell(self, key: str) -> CellRecord:
        """The stored cell that the `cell` column names."""
        return Store(self.folder).cell(key)

    def point(self, key: str) -> PointRecord:
        """The test labels and groups that the `point` column names."""
        return Store(self.folder).point(key)

    def table(self) -> pd.DataFrame:
        """The metric of each method on each dataset. A dataset has the columns `mean`, `spread` and `best`."""
        from bench_core.analysis.across import dataset_table

        return dataset_table(self)

    def ranks(self) -> pd.DataFrame:
        """Each method's average rank over the datasets, and its test against the first."""
        from bench_core.analysis.ranks import rank_table

        return rank_table(self)

    def figure(self, name: str, width: float | None = None) -> matplotlib.figure.Figure:
        """The report's figure of this name, as in `figures/`, `width` inches wide, under the caller's rcParams."""
        from bench_core.report.notebook import figure_of

        return figure_of(self, name, width)

    def _repr_html_(self) -> str:
        from bench_core.report.notebook import html_of

        return html_of(self)

    def __repr__(self) -> str:
        counts = self.results[["dataset", "classifier"]].nunique()
        return f"<Study of {counts['classifier']} classifiers on {counts['dataset']} datasets, in {self.folder}>"


def table_of_rows(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Stored rows as a frame. A column that an earlier format lacks is empty."""
    blanks = {name: "" for name, dtype in COLUMNS.items() if dtype == "str"}
    return pd.DataFrame([blanks | row for row in rows], columns=list(COLUMNS)).astype(COLUMNS)


def load_study(folder: str | PathLike[str]) -> Study:
    """Open the latest run in a results folder, or an earlier run by its file in the folder's `runs/`."""
    path = Path(folder).expanduser()
    earlier = path.is_file() and path.parent.name == "runs"
    store = Store(path.parent.parent if earlier else path)
    run = store.run(path if earlier else None)
    results = table_of_rows(run["rows"])
    return Study(store.folder, run["suite"], run["kind"], run["size_label"], run["config"], run["provenance"], results)


def load_results(folder: str | PathLike[str]) -> pd.DataFrame:
    """The table of results in a results folder."""
    return load_study(folder).results

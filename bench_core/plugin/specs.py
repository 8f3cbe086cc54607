"""What a plugin registers. Specs are light: heavy code is named by a target and imported only where it runs.

Settings are frozen dataclasses in which every field has a default. They are validated by type, `Literal` and
`annotated_types` bounds (`Annotated[float, Ge(0)]`), and `__post_init__` may raise `InputError`. A list given for a
scalar field is a grid axis; a field typed as a tuple or a dict is never one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from bench_core.errors import InputError
from bench_core.plugin.device import Machine

Target = str | Callable[..., Any]
"""A callable, or its name as "package.module:attribute"."""


def resolve(target: Target) -> Callable[..., Any]:
    """Import a target."""
    return resolve_name(target) if isinstance(target, str) else target


@dataclass(frozen=True)
class NoSettings:
    """The settings of something that has none."""


@dataclass(frozen=True)
class DatasetSpec:
    """A dataset, selected with `dataset=NAME`."""

    name: str
    target: Target
    """`target(settings, seed) -> Data`. It runs in a guarded process; an `InputError` stops the run before any cell."""
    kind: str
    settings: type = NoSettings
    summary: str = ""
    size: str | None = None
    """The setting that is the problem size. Without one, `Data.size` is."""
    size_label: str = "size"
    cache: bool = False
    """True if the data depends only on settings, seed, code and the files that it opens, so a run can reuse it."""
    sample: Mapping[str, Any] | None = None
    """Settings that give a small instance, on which `check` tries the classifiers of this kind."""
    export: Target | None = None
    """`export(data, stem: Path)` writes the data as files named `stem` plus a suffix, for `export=FOLDER`."""
    set_files: str | None = None
    """For a dataset with the settings `path` and `name`: a pattern for a file of a set, whose first group is the set's
    name. `dataset.path` may then be a folder of sets, or of zips of them."""


@dataclass(frozen=True)
class ClassifierSpec:
    """A classifier, selected with `classifiers=[NAME]`.

    The estimator has `fit(inputs, labels)` and `predict(inputs)`; labels are integers from 0. Optional parts:

    - `fit(inputs, labels, groups)`: inputs of one group belong in one fold when settings are tuned.
      `fit` also gets the study's `metric`, and every method gets the inputs' `ids`, if it has a parameter so named.
    - `decision_function(inputs)` or `predict_proba(inputs)`, as in scikit-learn, for the metrics that rank.
    - `fit_and_validate(inputs, labels, groups, metric) -> float`: a fit that also returns its metric in
      cross-validation. `tune` then computes the features of each value once.
    - `begin_fit`, with the same arguments and result, and `finish_fit()`: that fit in two steps, of which only the
      best value takes the second.
    - `predict(inputs, budget)`, if `budget` is declared. `MajorityVote` supplies it for repeated trials.
    - `workload(inputs, budget) -> dict[str, float]`, if `workload` is declared: what one decision asks of a device,
      and the measured seconds per input of its classical stages.
    - `details() -> dict`: JSON facts about the fitted model, stored with the cell. Its entry "tried" maps each entry
      that the estimator tuned itself to the number of values that it tried.
    """

    name: str
    target: Target
    """`target(settings, seed)` gives a new, unfitted estimator."""
    kinds: tuple[str, ...]
    """The kinds of dataset that it takes; empty for all."""
    settings: type = NoSettings
    summary: str = ""
    budget: str | None = None
    """The budget's unit, such as "trials". The settings then have `budgets: tuple[int, ...]`."""
    workload: str | None = None
    """The sort of device workload, such as "gbs". Runtime models of that sort give its modelled time."""
    invariances: Mapping[str, Target | None] = field(default_factory=dict)
    """Named `transform(inputs, rng) -> inputs` that leave predictions unchanged; `check` tests them. None stands for
    one that leaves only the law of a random prediction unchanged."""
    accepts: Callable[[Any, Mapping[str, Any]], None] | None = None
    """`accepts(settings, data.facts)` raises `InputError`, before any cell runs, for data past a limit."""
    runs_here: Callable[[Any], None] | None = None
    """`runs_here(settings)` raises `InputError` if this machine lacks what they ask for, such as a GPU. It is called
    before a local run; on a cluster, the estimator finds out where it runs."""
    sample: Mapping[str, Any] = field(default_factory=dict)
    """Settings that make `check` quick."""
    needs: Mapping[str, str] = field(default_factory=dict)
    """Libraries that may be absent, by import name, each with a sentence on how to get it. Without one, a suite runs
    its other classifiers and says so, and asking for this one by name is refused."""

    tune: Mapping[str, Any] = field(default_factory=dict)
    """Values of its settings to choose among by cross-validation, unless the user sets one."""
    inputs: Target | None = None
    """`inputs(settings, examples: Examples)` gives inputs of its own, such as the rows of a file, in place of the
    dataset's. It runs before any cell, and an `InputError` stops the run."""
    reads: str | Callable[[Any, Mapping[str, Any]], str] = ""
    """What it sees of an input, in a few words for the report; or `reads(settings, data.facts)`, which gives them."""
    timed: bool = True
    """False if the work was done elsewhere, so that the cell's time would say nothing."""
    uneven: bool = False
    """True if a few inputs may take most of the time, as in a search. At its largest budget every test input is then
    timed alone, where otherwise a sample is, and the report shows the tail of those times."""

    recording: str | None = None
    """A setting that names a file of recorded work. `inputs` then applies only where that is set, to an untimed variant
    called "recorded", which runs beside the usual one. If the inputs have a `most_budget`, no budget goes past it."""

    def for_settings(self, settings: Any) -> ClassifierSpec:
        """The spec as it holds for these settings."""
        if self.recording is None:
            return self
        if getattr(settings, self.recording) is None:
            return replace(self, recording=None, inputs=None)
        return replace(self, recording=None, timed=False, workload=None)

    def takes(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds

    def lacks(self) -> str:
        """Why it cannot run here, or ""."""
        for library, remedy in self.needs.items():
            if find_spec(library) is None:
                return f"the library {library} is not installed. {remedy}"
        return ""

    def require_libraries(self) -> None:
        if cause := self.lacks():
            raise InputError(f"classifier '{self.name}' cannot run: {cause}")


@dataclass(frozen=True)
class RuntimeSpec:
    """A runtime model, selected with `runtimes=[NAME]`.

    A setting that the classifier has too, under the same name, is shared: a value under `runtime.NAME` serves every
    such classifier that does not give its own, and the model sees the value that the classifier ran with.
    """

    name: str
    target: Target
    """`target(settings, workload)` gives the seconds of one decision, or a `DeviceTime`. It is arithmetic: changing it
    reruns no cell."""
    workload: str
    settings: type = NoSettings
    summary: str = ""
    probe: Target | None = None
    """`probe(settings, estimator, inputs, labels, budgets) -> list[dict[str, float]]`, one dict for each budget.

    It runs inside the cell, after the fitted estimator is scored on these test inputs, and adds to the workloads.
    """
    probe_settings: tuple[str, ...] = ()
    """The settings that the probe reads. They are part of the cell's key."""
    caveat: Target | None = None
    """`caveat(settings, workload) -> str`: why the device could not really do this work, or "". It becomes the row's
    `message`, and the answer quotes it beside the modelled time."""
    real_machine: Machine | None = None
    """The report sets its pulse rate beside the one that the device would need."""


@dataclass(frozen=True)
class CommandSpec:
    """A sub-command of `python -m bench_core`."""

    name: str
    target: Target
    """`target(arguments: list[str]) -> int`, the exit code. An `InputError` is printed and exits with 2.

    A target with the parameter `registry` also gets all that the plugins register, such as `registry.classifiers`.
    """
    summary: str = ""


@dataclass(frozen=True)
class SectionSpec:
    """A section of the report."""

    name: str
    target: Target
    """`target(study) -> bench_core.report.Section | None`; None where it has nothing to say."""
    kinds: tuple[str, ...] = ()
    """The kinds of dataset that it speaks of; empty for all."""
    metrics: tuple[str, ...] = ()
    """The same for the study's metric."""

    def suits(self, kind: str, metric: str) -> bool:
        return (not self.kinds or kind in self.kinds) and (not self.metrics or metric in self.metrics)


@dataclass(frozen=True)
class KindSpec:
    """What the inputs of one kind must be. A kind needs no spec, but then its datasets are not checked."""

    name: str
    container: str
    """Their type, as "package.module:Class"."""
    remedy: str
    """A sentence on how to make one."""
    convert: Target | None = None
    """`convert(inputs)` gives the container for what a user passes to `compare`, or None for inputs of another sort."""
    facts: Target | None = None
    """`facts(container)` gives the `Data.facts` that every dataset of this kind has."""
    copies: Target | None = None
    """`copies(container)` gives a number for each input, equal for copies. By default, copies have equal content."""
    shuffle: tuple[str, str] | None = None
    """The name of an order that should mean nothing, and the target of a `transform(inputs, rng)` that draws it anew.
    A classifier that does not list the name in its `invariances` is also fitted and scored on shuffled inputs, unless
    the dataset's fact "shuffle" is false."""


Spec = DatasetSpec | ClassifierSpec | RuntimeSpec | CommandSpec | SectionSpec | KindSpec

"""What the sentences and figures show of a study that may have many datasets, hosts and methods."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from statistics import fmean

from bench_core.analysis.accuracy import Score, scores
from bench_core.analysis.evidence import budget_units, gather, grouped, per_study
from bench_core.analysis.names import Clock, Key
from bench_core.analysis.soonest import Race, races
from bench_core.analysis.times import Time, times
from bench_core.metrics import METRIC_NAMES
from bench_core.report.formats import capitalised, format_budget, format_percent, format_seconds, format_size
from bench_core.store.study import Study

MOST_DRAWN_VIEWS = 8
MOST_METHODS = 28
FEW_METHODS = 8
MOST_VARIANTS = 4
"""Of one classifier, where there are more than a few methods. They share its colour."""


@dataclass(frozen=True)
class View:
    """One dataset, with the times of the host that ran most of its cells."""

    dataset: str
    host: str
    size_label: str
    metric: str
    """Its name in a sentence."""
    sizes: list[float]
    methods: list[str]
    """Those that figures show."""
    scores: list[Score]
    times: list[Time]
    races: list[Race]
    lone_races: list[Race]
    """For one input at a time."""
    batch_size: int
    units: dict[str, str]
    """Of each method's budget."""
    suffix: str
    """Sets this view's files apart from the others'."""
    scope: str
    """For captions: what the view is limited to."""

    @property
    def size(self) -> float:
        """The largest size that the host timed, of which the answer speaks."""
        return self.races[-1].size if self.races else max(row.key.size for row in self.scores if row.seeds)

    @property
    def final_races(self) -> list[Race]:
        """The races at that size, highest target first."""
        return [race for race in reversed(self.races) if race.size == self.size]

    @property
    def headline(self) -> Race | None:
        """The race to the highest target that some method reaches at that size."""
        return next((race for race in self.final_races if race.winner), None)

    @property
    def lone_headline(self) -> Race | None:
        """The same race, for one input at a time."""
        place = self.headline and (self.size, self.headline.target)
        return next((race for race in self.lone_races if (race.size, race.target) == place), None)

    def reading(self, key: Key, budget: int | None, clock: Clock = "measured") -> str:
        """What a mark says when the reader points at it."""
        score, time = self._scores[key, budget], self._times.get((key, budget, clock))
        lines = [key.method, f"{capitalised(self.size_label)}: {format_size(key.size)}"]
        if budget is not None:
            lines.append(f"Budget: {format_budget(budget, self.units[key.method])}")
        lines.append(f"{capitalised(self.metric)}: {format_percent(score.accuracy)}")
        if time:
            lines.append(f"Time, {clock}: {format_seconds(time.seconds)}")
        return "\n".join(lines)

    @cached_property
    def _scores(self) -> dict[tuple[Key, int | None], Score]:
        return {(row.key, row.budget): row for row in self.scores}

    @cached_property
    def _times(self) -> dict[tuple[Key, int | None, Clock], Time]:
        return {(row.key, row.budget, row.clock): row for row in self.times}

    def at(self, size: float) -> str:
        return f"size {format_size(size)}" + ("" if self.size_label == "size" else f" ({self.size_label})")


@per_study
def views(study: Study) -> list[View]:
    """A view of each dataset on which some cell finished."""
    all_scores = grouped(scores(study), lambda row: row.key.dataset)
    all_races = grouped(races(study), lambda race: (race.dataset, race.host))
    lone_races = grouped(races(study, alone=True), lambda race: (race.dataset, race.host))
    batches = {method.key[:2]: method.outcomes[0].batch_size for method in gather(study)}
    all_times = grouped(times(study), lambda row: row.key.dataset)
    found = []
    finished = {name for name, _ in batches}
    datasets = [name for name in study.results["dataset"].unique() if name in finished]
    for dataset in datasets:
        timed = all_times.get(dataset, [])
        hosts = Counter(row.host for row in timed if row.final and row.clock == "measured")
        host = max(sorted(hosts), key=hosts.__getitem__, default="")
        contests = all_races.get((dataset, host), [])
        drawn = _choose_methods(all_scores[dataset], contests, study.config.get("control"))
        scope = f" Dataset: {dataset}." if len(datasets) > 1 else ""
        if len(hosts) > 1:
            scope += f" Times are those of the host {host}."
        if len(drawn) < (total := len({row.key.method for row in timed})):
            scope += f" Of {total:,} methods {len(drawn)} are drawn, the leading ones included; the tables have all."
        found.append(
            View(
                dataset=dataset,
                host=host,
                size_label=study.size_label,
                metric=METRIC_NAMES[study.metric],
                sizes=sorted({row.key.size for row in all_scores[dataset] if row.key.size == row.key.size}),
                methods=sorted(drawn),
                scores=all_scores[dataset],
                times=[row for row in timed if row.host == host],
                races=contests,
                lone_races=lone_races.get((dataset, host), []),
                batch_size=round(batches[dataset, contests[-1].size]) if contests else 0,
                units=budget_units(study),
                suffix=f" {dataset}" * (len(datasets) > 1),
                scope=scope,
            )
        )
    return found


def drawn_views(study: Study, timed: bool = False) -> list[View]:
    """The views that get figures of their own; if `timed`, only those with some time."""
    return [view for view in views(study)[:MOST_DRAWN_VIEWS] if view.races or not timed]


def spread[T](items: Sequence[T], most: int) -> list[T]:
    """At most `most` of the items, evenly spaced, with the first and the last."""
    count = min(most, len(items))
    return [items[round(step * (len(items) - 1) / max(count - 1, 1))] for step in range(count)]


def _choose_methods(rows: list[Score], contests: list[Race], control: str | None) -> list[str]:
    """The winners first, then the best variant of each classifier, then some more down to its worst."""
    finished = grouped((row for row in rows if row.final and row.seeds), lambda row: row.key.method)
    ranked = sorted(finished.values(), key=lambda scores: -fmean(row.accuracy for row in scores))
    keys = sorted((scores[0].key for scores in ranked), key=lambda key: key.classifier != control)
    most = MOST_VARIANTS if len(keys) > FEW_METHODS else FEW_METHODS
    families = [spread(family, most) for family in grouped(keys, lambda key: key.classifier).values()]
    last = [race for race in contests if race.size == contests[-1].size]
    winners = [finish.key for race in last for finish in (*race.measured[:1], *race.modelled[:1])]
    chosen = [*winners, *(key for rank in zip_longest(*families) for key in rank if key)]
    return list(dict.fromkeys(key.method for key in chosen))[:MOST_METHODS]

"""What the sentences and figures show of a study that may have many datasets, hosts and methods."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from bench_core.analysis.accuracy import Score, scores
from bench_core.analysis.evidence import grouped, per_study
from bench_core.analysis.soonest import Race, races
from bench_core.analysis.times import Time, times
from bench_core.report.formats import format_size
from bench_core.study import Study

MOST_VIEWS = 4
MOST_METHODS = 28


@dataclass(frozen=True)
class View:
    """One dataset, with the times of the host that ran most of its cells."""

    dataset: str
    host: str
    size_label: str
    sizes: list[float]
    methods: list[str]
    """Those that figures show."""
    scores: list[Score]
    times: list[Time]
    races: list[Race]
    suffix: str
    """Sets this view's files apart from the others'."""
    scope: str
    """For captions: what the view is limited to."""

    @property
    def size(self) -> float:
        """The largest size that the host timed, of which the answer speaks."""
        return self.races[-1].size

    @property
    def final_races(self) -> list[Race]:
        """The races at that size, highest target first."""
        return [race for race in reversed(self.races) if race.size == self.size]

    @property
    def headline(self) -> Race | None:
        """The race to the highest target that some method reaches at that size."""
        return next((race for race in self.final_races if race.winner), None)

    def at(self, size: float) -> str:
        return f"size {format_size(size)}" + ("" if self.size_label == "size" else f" ({self.size_label})")


@per_study
def all_views(study: Study) -> list[View]:
    """A view of each dataset on which some cell finished."""
    all_scores = grouped(scores(study), lambda row: row.key.dataset)
    all_races = grouped(races(study), lambda race: (race.dataset, race.host))
    all_times = grouped(times(study), lambda row: row.key.dataset)
    found = []
    for dataset, timed in all_times.items():
        hosts = Counter(row.host for row in timed if row.final and row.clock == "measured")
        host = max(sorted(hosts), key=hosts.__getitem__)
        ranked = _rank_methods(all_scores[dataset], all_races[dataset, host], study.config.get("control"))
        scope = f" Dataset: {dataset}." * (len(all_times) > 1) + f" Times are those of the host {host}." * (
            len(hosts) > 1
        )
        if len(ranked) > MOST_METHODS:
            scope += f" Of {len(ranked):,} methods the leading {MOST_METHODS} are drawn; the tables have all."
        found.append(
            View(
                dataset=dataset,
                host=host,
                size_label=study.size_label,
                sizes=sorted({row.key.size for row in all_scores[dataset] if row.key.size == row.key.size}),
                methods=sorted(ranked[:MOST_METHODS]),
                scores=all_scores[dataset],
                times=[row for row in timed if row.host == host],
                races=all_races[dataset, host],
                suffix=f" {dataset}" * (len(all_times) > 1),
                scope=scope,
            )
        )
    return found


def views(study: Study) -> list[View]:
    """The views that get sentences and figures. Tables cover the rest."""
    return all_views(study)[:MOST_VIEWS]


def _rank_methods(rows: list[Score], contests: list[Race], control: str | None) -> list[str]:
    """The winners first, then the best variant of each classifier, then the rest by accuracy."""
    finished = grouped((row for row in rows if row.final and row.seeds), lambda row: row.key[2:])
    by_accuracy = sorted(finished, key=lambda method: -fmean(row.accuracy for row in finished[method]))
    best = sorted(grouped(by_accuracy, lambda method: method[0]).values(), key=lambda group: group[0][0] != control)
    last = [race for race in contests if race.size == contests[-1].size]
    winners = [finish.key.method for race in last for finish in (*race.measured[:1], *race.modelled[:1])]
    return list(dict.fromkeys([*winners, *(group[0][2] for group in best), *(method[2] for method in by_accuracy)]))

"""Which method reaches a target soonest, how sure that is, and whether a modelled device changes it."""

from dataclasses import dataclass
from typing import Literal

from bench_core.analysis.evidence import grouped, per_study
from bench_core.analysis.names import Key
from bench_core.analysis.targets import Finish, finishes, targets_of
from bench_core.analysis.times import curves
from bench_core.store.study import Study

MOST_TIED_RATIO = 1.5
"""Times further apart than this are no tie, however wide their intervals are."""


@dataclass(frozen=True)
class Race:
    """All methods against one target, on one dataset, size and host."""

    dataset: str
    size: float
    host: str
    target: float
    measured: list[Finish]
    """Those that reach the target in measured time, soonest first."""
    modelled: list[Finish]
    """Those that reach it in modelled time, soonest first."""
    missed: list[Finish]
    """Those that do not reach it, most accurate first."""
    disturbed: list[Finish]
    """Those that reach it in a measured time that was disturbed. They are in neither of the first two lists."""
    near_misses: list[Finish]
    """Those that miss it only within error, and are quick enough to win if they did not."""

    @property
    def winner(self) -> Finish | None:
        return self.measured[0] if self.measured else None

    @property
    def tied(self) -> list[Finish]:
        """The others whose time is near the winner's, and whose interval overlaps it."""
        return [other for other in self._overlapping if other.seconds <= MOST_TIED_RATIO * self.measured[0].seconds]

    @property
    def challengers(self) -> list[Finish]:
        """The others that are not tied, but that another run could well make the winner."""
        if self.winner is None:
            return self.disturbed + self.near_misses
        unsure = [other for other in self.disturbed if other.low <= self.winner.high]
        return [other for other in self._overlapping if other not in self.tied] + unsure + self.near_misses

    @property
    def close(self) -> bool:
        """Whether another run could well have another winner."""
        return bool(self.tied or self.challengers or (self.winner and not self.winner.certain))

    @property
    def safe(self) -> Finish | None:
        """The soonest whose accuracy is clearly at the target."""
        return next((finish for finish in self.measured if finish.certain), None)

    @property
    def device(self) -> Literal["sooner", "tied", "unclear", "later"] | None:
        """How the best modelled time stands to the winner's; None if no modelled method reaches the target."""
        if not self.modelled:
            return None
        if all(self.modelled[0].high < rival.low for rival in self.measured + self.disturbed):
            return "sooner"
        if self.winner is None:
            return "unclear"
        if min(finish.low for finish in self.modelled) > self.winner.high:
            return "later"
        quicker, slower = sorted([self.modelled[0].seconds, self.winner.seconds])
        return "tied" if slower <= MOST_TIED_RATIO * quicker else "unclear"

    @property
    def _overlapping(self) -> list[Finish]:
        return [other for other in self.measured[1:] if other.low <= self.measured[0].high]


@per_study
def races(study: Study, alone: bool = False) -> list[Race]:
    """A race for each dataset, size, host and target of the study: in batches, or with each input `alone`."""
    entries = grouped(finishes(study, targets_of(study), alone), lambda row: (*row.key[:2], row.host, row.target))
    shortest = {
        (curve.method.key, curve.host): float(curve.low[curve.method.hits.sum(axis=1).argmax()])
        for curve in curves(study, alone)
        if curve.clock == "measured"
    }
    return [_race(place, rows, shortest) for place, rows in sorted(entries.items())]


def _race(place: tuple[str, float, str, float], rows: list[Finish], shortest: dict[tuple[Key, str], float]) -> Race:
    """`shortest` is the least time that each method may need for its best accuracy."""
    reached = sorted((row for row in rows if row.reached), key=lambda row: row.seconds)
    measured = [row for row in reached if row.clock == "measured" and not row.disturbed]
    missed = sorted((row for row in rows if not row.reached and row.clock == "measured"), key=lambda row: -row.accuracy)
    to_beat = measured[0].high if measured else float("inf")
    return Race(
        *place,
        measured=measured,
        modelled=[row for row in reached if row.clock == "modelled" and not row.disturbed],
        missed=missed,
        disturbed=[row for row in reached if row.clock == "measured" and row.disturbed],
        near_misses=[row for row in missed if not row.certain and shortest[row.key, row.host] < to_beat],
    )

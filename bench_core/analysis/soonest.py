"""Which method reaches a target soonest, how sure that is, and whether a modelled device changes it."""

from dataclasses import dataclass
from typing import Literal

from bench_core.analysis.evidence import grouped, per_study
from bench_core.analysis.targets import Finish, finishes, targets_of
from bench_core.store.study import Study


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

    @property
    def winner(self) -> Finish | None:
        return self.measured[0] if self.measured else None

    @property
    def tied(self) -> list[Finish]:
        """The others whose interval of time overlaps the winner's."""
        return [other for other in self.measured[1:] if other.low <= self.measured[0].high]

    @property
    def safe(self) -> Finish | None:
        """The soonest whose accuracy is clearly at the target."""
        return next((finish for finish in self.measured if finish.certain), None)

    @property
    def device(self) -> Literal["sooner", "tied", "later"] | None:
        """How the best modelled time stands to the winner's; None if no modelled method reaches the target."""
        if not self.modelled:
            return None
        if self.winner is None or self.modelled[0].high < min(rival.low for rival in self.measured):
            return "sooner"
        return "later" if min(finish.low for finish in self.modelled) > self.winner.high else "tied"


@per_study
def races(study: Study) -> list[Race]:
    """A race for each dataset, size, host and target of the study."""
    entries = grouped(finishes(study, targets_of(study)), lambda row: (*row.key[:2], row.host, row.target))
    found = []
    for (dataset, size, host, target), rows in sorted(entries.items()):
        reached = sorted((row for row in rows if row.reached), key=lambda row: row.seconds)
        missed = [row for row in rows if not row.reached and row.clock == "measured"]
        measured = [row for row in reached if row.clock == "measured"]
        modelled = [row for row in reached if row.clock == "modelled"]
        found.append(
            Race(dataset, size, host, target, measured, modelled, sorted(missed, key=lambda row: -row.accuracy))
        )
    return found

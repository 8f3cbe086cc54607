"""Settings of the GBS classifiers and of the device that runs them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from annotated_types import Ge, Gt, Le

from bench_core import InputError

MOST_SQUEEZING_DB = 30.0
MOST_MODES = 20_000
MOST_CHAIN_MODES = 1000
MOST_WALRUS_MODES = 64
MOST_MEAN_PHOTONS = 1e4
MOST_DARK_COUNTS = 100.0
MOST_SHOTS = 100_000_000
LAYER_CM = 1e-3
"""The length of one layer of beam splitters. An interferometer has as many layers as modes."""

Detection = Literal["number", "threshold"]
Sampler = Literal["auto", "walks", "chain", "thewalrus"]
Efficiency = Annotated[float, Gt(0), Le(1)]


@dataclass(frozen=True)
class Optics:
    """The light source and the losses. The classifiers and `photonic_gbs` share these settings."""

    squeezing_db: Annotated[float, Ge(0), Le(MOST_SQUEEZING_DB)] = 5.0
    """Of the most squeezed mode."""
    mean_photons: Annotated[float, Gt(0), Le(MOST_MEAN_PHOTONS)] | None = None
    """In all modes, before any loss. If it is set, each graph gets the squeezing that gives it."""
    coupling_efficiency: Efficiency = 0.80
    detector_efficiency: Efficiency = 0.95
    chip_loss_db_per_cm: Annotated[float, Ge(0), Le(1e4)] = 0.25
    detection: Detection = "number"
    """Detectors count photons, or only tell light from none."""
    displacement: Annotated[float, Ge(-10), Le(10)] = 0.0
    """The mean field of each mode, before the loss."""
    dark_counts: Annotated[float, Ge(0), Le(MOST_DARK_COUNTS)] = 0.0
    """The mean number in each mode and shot."""
    saturation: Annotated[int, Ge(1), Le(10**6)] | None = None
    """The most that a detector counts."""

    def transmissivity(self, modes: int) -> float:
        """The chance that a photon is detected."""
        on_chip = 10 ** (-self.chip_loss_db_per_cm * LAYER_CM * modes / 10)
        return self.coupling_efficiency * self.detector_efficiency * on_chip


@dataclass(frozen=True)
class DeviceSettings(Optics):
    repetition_hz: Annotated[float, Gt(0), Le(1e15)] = 1e7
    reprogramming_seconds: Annotated[float, Ge(0), Le(1e6)] = 0.0
    """To load the next input's squeezers and phases."""


@dataclass(frozen=True)
class ShotSettings(Optics):
    """What all the classifiers have."""

    sampler: Sampler = "auto"
    weights: bool = True
    """Whether the matrix has the graph's weights."""
    encoding: Literal["adjacency", "laplacian"] = "adjacency"
    shift: Annotated[float, Ge(-1e6), Le(1e6)] = 0.0
    """Added to the diagonal of the matrix."""
    budgets: tuple[int, ...] = (1, 11, 101, 1001, 5001)
    """Shots of each graph for one decision."""

    def __post_init__(self) -> None:
        if not self.budgets or not all(1 <= shots <= MOST_SHOTS for shots in self.budgets):
            raise InputError(f"budgets={list(self.budgets)} must list numbers of shots from 1 to {MOST_SHOTS:,}.")
        if self.mean_photons is not None and self.squeezing_db != Optics.squeezing_db:
            raise InputError(
                f"mean_photons={self.mean_photons:g} sets the squeezing, so squeezing_db={self.squeezing_db:g} would "
                "do nothing. Set mean_photons=null to use it."
            )


@dataclass(frozen=True)
class VoteSettings(ShotSettings):
    """With the defaults, a trial is one shot of each graph, as in the paper."""

    skip_empty: bool = False
    """A trial without a photon casts no vote. Its shots still count toward the budget."""
    sort_patterns: bool = False
    """Sort each pattern's counts, so that the order of the vertices does not matter."""
    pool_shots: Annotated[int, Ge(1), Le(MOST_SHOTS)] = 1
    """A trial is the mean pattern of this many shots."""
    training_trials: Annotated[int, Ge(1), Le(1000)] = 8
    """Trials of each training pair that the SVM learns from."""


@dataclass(frozen=True)
class OrbitSettings(ShotSettings):
    budgets: tuple[int, ...] = (100, 1000, 10_000)
    """Shots of each graph for one decision. Each has its own SVM, trained on frequencies that are as noisy."""
    max_photons: Annotated[int, Ge(1), Le(10)] = 6
    """Orbits of up to this many photons have a feature each."""
    kernel: Literal["linear", "rbf"] = "rbf"
    samples: str | None = None
    """A file of recorded shots, which are classified beside the simulated ones."""
    named: bool = False
    """For labelled pairs: also count the light in the modes that the request names."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.named and self.samples:
            raise InputError("named=true is for simulated shots only. Set named=false to classify recorded ones.")


@dataclass(frozen=True)
class ClickSettings(ShotSettings):
    """The defaults are those of Anteneh and Pfister (arXiv:2301.01232): no loss, and detectors that only click."""

    mean_photons: Annotated[float, Gt(0), Le(MOST_MEAN_PHOTONS)] | None = 5.0
    coupling_efficiency: Efficiency = 1.0
    detector_efficiency: Efficiency = 1.0
    chip_loss_db_per_cm: Annotated[float, Ge(0), Le(1e4)] = 0.0
    detection: Detection = "threshold"
    budgets: tuple[int, ...] = (6000,)
    """Shots of each graph that are kept."""
    features: Literal["mu", "nu"] = "mu"
    """How often each number of clicks comes, or each pattern of the first `modes`."""
    modes: Annotated[int, Ge(1), Le(12)] = 5
    max_clicks: Annotated[int, Ge(1), Le(1000)] = 6
    """A shot with more is drawn again."""
    learner: Literal["published", "tuned"] = "published"
    """Their RBF SVM, or the shared one, which tunes its width too."""


def check_modes(modes: int, sampler: str) -> None:
    """Refuse a graph that is too large for a sampler."""
    if modes > MOST_MODES:
        raise InputError(f"a graph has {modes:,} vertices, but the GBS sampler takes up to {MOST_MODES:,}.")
    if modes > (most := {"chain": MOST_CHAIN_MODES, "thewalrus": MOST_WALRUS_MODES}.get(sampler, modes)):
        raise InputError(
            f"there are {modes:,} modes, but the sampler '{sampler}' takes up to {most:,}. "
            "The sampler 'walks' takes larger graphs that have no negative or complex weight."
        )


def accepts_graphs(settings: ShotSettings, facts: Mapping[str, Any]) -> None:
    if isinstance(settings, OrbitSettings) and settings.named and not facts.get("labelled"):
        raise InputError("named=true needs labelled pairs, but this data names no vertices. Set named=false.")
    is_signed = (
        settings.encoding == "laplacian"
        or settings.shift < 0
        or (settings.weights and facts.get("least_weight", 0) < 0)
    )
    needs_chain = settings.sampler == "auto" and (is_signed or settings.displacement)
    check_modes(facts.get("max_vertices", 0), "chain" if needs_chain else settings.sampler)

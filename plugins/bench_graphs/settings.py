"""Settings of the graph classifiers and of the TU dataset, and the checks made before any cell runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from annotated_types import Ge, Gt, Interval, MinLen

from bench_core import InputError

SHUFFLE = ("vertex order", "bench_graphs.invariance:shuffle_vertices")
VERTEX_ORDER = dict([SHUFFLE])
"""The invariance that most classifiers of graphs declare."""
WORD_BITS = 64
"""A machine word holds one row of a graph of up to this many vertices."""
MOST_PATH_VERTICES = 50_000
MOST_SPECTRAL_VERTICES = 10_000
WL_ITERATIONS = 3
WL_ITERATION_GRID = (1, 2, 3, 4, 5)

Positive = Annotated[int, Interval(ge=1, le=1_000_000)]


@dataclass(frozen=True)
class FeatureSettings:
    """What every classifier on a feature map takes."""

    kernel: Literal["linear", "rbf"] = "linear"
    pair: Literal["joined", "similarity"] = "joined"
    """A pair is its two vectors end to end, or the one number that is their inner product."""
    estimator: dict[str, Any] = field(default_factory=dict)
    """A scikit-learn estimator in place of the SVM: `_target_` names its class, and the rest are its arguments."""


@dataclass(frozen=True)
class WlSettings(FeatureSettings):
    iterations: Annotated[int, Interval(ge=0, le=50)] | None = None
    """Unless it is set, it is tuned from 1 to 5."""
    edge_labels: bool = True
    normalise: bool = True


@dataclass(frozen=True)
class SpectralSettings(FeatureSettings):
    weights: bool = True


@dataclass(frozen=True)
class HistogramSettings(FeatureSettings):
    kernel: Literal["linear", "rbf"] = "rbf"


@dataclass(frozen=True)
class ShortestPathSettings(FeatureSettings):
    base_kernel: Literal["dirac", "linear"] = "dirac"
    """Paths match if their lengths and end labels do; or their lengths multiply, which leaves one number a graph."""
    normalise: bool = True
    """Not used by the linear base kernel."""


@dataclass(frozen=True)
class GraphletSettings(FeatureSettings):
    exact_steps: Annotated[float, Ge(0)] = 1e9
    """A graph whose exact counts would take more steps than this, of about a nanosecond each, is sampled."""
    samples: Positive = 100_000


@dataclass(frozen=True)
class SpectralLcSettings:
    budgets: Annotated[tuple[Positive, ...], MinLen(1)] = (1, 3, 5, 11, 31, 101)
    kernel: Literal["linear", "rbf"] = "linear"
    training_images: Annotated[int, Interval(ge=1, le=1000)] = 16
    """Random LC images of each training parent."""
    engine: Literal["compiled", "library"] = "compiled"
    """`library` makes the same decisions through networkx and scikit-learn, one trial at a time."""

    def __post_init__(self) -> None:
        if self.engine == "library" and self.kernel != "linear":
            raise InputError("engine=library is the paper's method, and needs kernel=linear.")


@dataclass(frozen=True)
class GrakelSettings:
    kernel: str = "WeisfeilerLehman"
    options: dict[str, Any] = field(default_factory=dict)
    """Arguments of the kernel's class. `base_graph_kernel` is a kernel's name, or {kernel: NAME, options: {...}}."""
    weights: bool = True
    normalise: bool = True


@dataclass(frozen=True)
class NetworkSettings:
    side: Annotated[int, Interval(ge=1, le=256)] = 32
    """A larger graph's image keeps its first vertices."""
    epochs: Positive = 400
    patience: Positive = 30
    """Training stops after this many epochs without a better validation loss."""
    batch: Positive = 32
    learning_rate: Annotated[float, Gt(0)] = 0.001


@dataclass(frozen=True)
class MlpSettings(NetworkSettings):
    learning_rate: Annotated[float, Gt(0)] = 0.1
    pretraining_epochs: Annotated[int, Interval(ge=0, le=1_000_000)] = 10


@dataclass(frozen=True)
class GinSettings:
    layers: Annotated[int, Interval(ge=1, le=64)] = 4
    hidden: Annotated[int, Interval(ge=1, le=4096)] = 32
    dropout: Annotated[float, Interval(ge=0, lt=1)] = 0.3
    epochs: Positive = 100
    patience: Positive = 30
    """Training stops after this many epochs without a better validation result."""
    batch: Positive | None = None
    """By default a sixteenth of the training set, from 32 to 128."""
    learning_rate: Annotated[float, Gt(0)] = 0.01
    """At the start. It falls to zero along a cosine."""


@dataclass(frozen=True)
class TuSettings:
    path: str | None = None
    """A folder or a zip, of one set or several; or a table of SMILES."""
    name: str | None = None
    """The set to download, or to pick where `path` holds several. With neither, a small set is generated."""
    url: str = "https://www.chrsmrrs.com/graphkerneldatasets/{name}.zip"
    vertex_labels: bool = True
    edge_labels: bool = True
    attributes: bool = True
    """Of vertices and edges, weights included."""
    min_vertices: Positive = 1
    max_vertices: Positive | None = None
    classes: dict[str, list[str]] = field(default_factory=dict)
    """By the name of a set, the only classes to keep."""
    smiles: str | None = None
    label: str | None = None
    id: str | None = None
    """These three name the columns of a table of SMILES."""


def accept_features(settings: FeatureSettings, facts: Mapping[str, Any], most_vertices: int | None = None) -> None:
    if most_vertices is not None:
        _limit_vertices(facts, most_vertices)
    if settings.estimator:
        from bench_core.learning import build_estimator

        build_estimator(settings.estimator, seed=0)


def accept_lc(settings: SpectralLcSettings, facts: Mapping[str, Any]) -> None:
    _limit_vertices(facts, WORD_BITS)


def _limit_vertices(facts: Mapping[str, Any], most: int) -> None:
    if (largest := facts.get("max_vertices", 0)) > most:
        raise InputError(f"it takes graphs of up to {most:,} vertices, and the data has one of {largest:,}.")

"""Registration."""

from collections.abc import Iterator

from bench_core import ClassifierSpec, DatasetSpec, KindSpec, SectionSpec, hookimpl
from bench_series.settings import (
    FILE_ENDING,
    FRACTION_LABEL,
    BnnSettings,
    GruDSettings,
    MiniRocketSettings,
    NetworkSettings,
    PnnSettings,
    RocketSettings,
    SeriesSettings,
    SpnnSettings,
)

BENCH_API = 1
KINDS = ("series",)


@hookimpl
def register_kinds() -> Iterator[KindSpec]:
    yield KindSpec(
        "series",
        "bench_series:Series",
        "Pass bench_series.Series.from_rows(rows), of shape (series, length) or (series, channels, length), with NaN "
        "for a gap.",
        convert="bench_series.conversion:as_series",
        facts="bench_series.conversion:facts_of",
        copies="bench_series.conversion:copies",
    )


@hookimpl
def register_datasets() -> Iterator[DatasetSpec]:
    yield DatasetSpec(
        "series",
        "bench_series.data.dataset:build",
        "series",
        SeriesSettings,
        "Irregularly sampled time series: generated control charts, or a UCR set by path or name.",
        size="fraction",
        size_label=FRACTION_LABEL,
        sample={"per_class": 4, "fraction": 0.5, "max_length": 20},
        set_files=f"(?i)(.+)_train{FILE_ENDING}",
    )


@hookimpl
def register_classifiers() -> Iterator[ClassifierSpec]:
    sampled = {"epochs": 3, "samples": 4, "budgets": (1, 5)}
    yield ClassifierSpec(
        "bnn",
        "bench_series.networks.bnn:Bnn",
        KINDS,
        BnnSettings,
        "The baseline network: a three-layer perceptron on packed or interpolated values.",
        accepts=NetworkSettings.accepts,
        runs_here=NetworkSettings.runs_here,
        sample={"epochs": 3},
    )
    yield ClassifierSpec(
        "pnn",
        "bench_series.networks.pnn:Pnn",
        KINDS,
        PnnSettings,
        "The probabilistic numeric network: three layers on samples of a Gaussian process.",
        budget="samples",
        accepts=NetworkSettings.accepts,
        runs_here=NetworkSettings.runs_here,
        sample=sampled,
    )
    yield ClassifierSpec(
        "spnn",
        "bench_series.networks.spnn:Spnn",
        KINDS,
        SpnnSettings,
        "The semi-classical network: the PNN with momenta and symplectic layers, which optics can run.",
        budget="samples",
        workload="network",
        accepts=NetworkSettings.accepts,
        runs_here=NetworkSettings.runs_here,
        sample=sampled,
    )
    yield ClassifierSpec(
        "interpolated_svm",
        "bench_series.baselines.svm:InterpolatedSvm",
        KINDS,
        summary="Linear interpolation, then a tuned RBF support vector machine.",
    )
    yield ClassifierSpec(
        "rocket",
        "bench_series.baselines.rocket:InterpolatedRocket",
        KINDS,
        RocketSettings,
        "Linear interpolation, then aeon's ROCKET and a ridge classifier.",
        sample={"kernels": 50},
    )
    yield ClassifierSpec(
        "minirocket",
        "bench_series.baselines.rocket:InterpolatedMiniRocket",
        KINDS,
        MiniRocketSettings,
        "Linear interpolation, then aeon's MINIROCKET and a ridge classifier.",
        sample={"kernels": 84},
    )
    yield ClassifierSpec(
        "gru_d",
        "bench_series.baselines.gru_d:GruD",
        KINDS,
        GruDSettings,
        "A recurrent network that knows which values are missing, and lets old ones decay.",
        sample={"epochs": 3},
    )
    yield ClassifierSpec(
        "summaries",
        "bench_series.baselines.summaries:Summaries",
        KINDS,
        summary="The control: boosted trees on each channel's first, last, extremes, mean, spread and count.",
    )


@hookimpl
def register_sections() -> Iterator[SectionSpec]:
    yield SectionSpec("series_fractions", "bench_series.sections.fractions:section", KINDS, ("accuracy",))

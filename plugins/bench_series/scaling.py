"""Values in units of the training set's spread."""

from dataclasses import dataclass, replace

from bench_series.series import Series


@dataclass(frozen=True)
class Scaling:
    """One shift and one factor for all series, so that levels and amplitudes keep their meaning."""

    centre: float
    spread: float

    @classmethod
    def of(cls, series: Series) -> "Scaling":
        return cls(float(series.values.mean()), float(series.values.std()) or 1.0)

    def __call__(self, series: Series) -> Series:
        return replace(series, values=(series.values - self.centre) / self.spread)

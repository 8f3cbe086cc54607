"""Values in units of the training set's spread."""

from dataclasses import dataclass, replace

import numpy as np

from bench_series.series import Floats, Series


@dataclass(frozen=True)
class Scaling:
    """A shift and a factor for each channel, the same for all series, so that levels and amplitudes keep their meaning.

    A channel that is empty or constant in training has no unit, and nothing to teach: all its values become 0.
    """

    centres: Floats
    factors: Floats

    @classmethod
    def of(cls, series: Series) -> Scaling:
        centres, factors = np.zeros((2, len(series.channels)))
        for place, name in enumerate(series.channels):
            values = series.pick([name]).values
            if len(values) and values.min() < values.max():
                centres[place], factors[place] = values.mean(), 1 / values.std()
        return cls(centres, factors)

    def __call__(self, series: Series) -> Series:
        if len(series.channels) != len(self.centres):
            raise ValueError(f"the series have {len(series.channels)} channels, but training had {len(self.centres)}")
        channels = 0 if len(self.centres) == 1 else series.owners % len(self.centres)
        return replace(series, values=(series.values - self.centres[channels]) * self.factors[channels])

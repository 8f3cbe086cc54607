"""The exact posterior of a Matérn-½ process, in time and memory linear in the length.

That process is Markov, and so is its posterior: on the grid, a deviation from the mean is
x[i] = gain[i] x[i-1] + scale[i] e[i], with white noise e. This recursion is the Cholesky factor L of the covariance.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_series.series import Floats, Series


@dataclass(frozen=True)
class Posterior:
    """Each array has the shape (series, channels × length). The gain is 0 where a channel begins."""

    means: Floats
    gains: Floats
    scales: Floats

    def patterns(self) -> NDArray[np.int64]:
        """For each series, the first one with the same covariance."""
        first: dict[bytes, int] = {}
        keys = (gains.tobytes() + scales.tobytes() for gains, scales in zip(self.gains, self.scales, strict=True))
        return np.array([first.setdefault(key, index) for index, key in enumerate(keys)], dtype=np.int64)

    def factor(self, index: int) -> Floats:
        """L of one series, as a dense matrix."""
        factor = np.diag(self.scales[index])
        for point in range(1, len(factor)):
            factor[point] += self.gains[index, point] * factor[point - 1]
        return factor

    def correlate(self, noise: NDArray[np.float32], indices: NDArray[np.int64], modes: int) -> None:
        """Turn white noise of shape (indices, samples, coordinates) into deviations from the mean, in place.

        The data's channels get the covariance k' in their positions and, if there are momenta after the `modes`
        positions, the inverse of k' in those. The other channels stay in the vacuum (Algorithm 2).
        """
        _correlate(noise, self.gains[indices], self.scales[indices], modes)


@dataclass(frozen=True)
class Prior:
    """A Matérn-½ process, observed with noise."""

    mean: float
    variance: float
    lengthscale_steps: float
    noise_variance: float


VACUUM = Prior(mean=0.0, variance=1.0, lengthscale_steps=1e-12, noise_variance=1e12)
"""White noise, whatever is observed."""


def condition(priors: Sequence[Prior], series: Series) -> Posterior:
    """With a prior for each channel."""
    rows = np.array([astuple(prior) for prior in priors])
    arrays = np.empty((3, len(series.counts), series.length))
    _condition(series.offsets, series.times, series.values, rows, *arrays)
    return Posterior(*arrays.reshape(3, len(series), len(priors) * series.length))


@compiled
def _condition(
    offsets: NDArray[np.int64],
    times: Floats,
    values: Floats,
    priors: Floats,
    means: Floats,
    gains: Floats,
    scales: Floats,
) -> None:
    """Sweep back in time with what later observations say of the present value, as a precision and an information."""
    count, length = means.shape
    for track in range(count):
        mean, variance, lengthscale, noise_variance = priors[track % len(priors)]
        latest = offsets[track + 1] - 1
        now, precision, information = length - 1.0, 0.0, 0.0
        for point in range(length - 1, -1, -1):
            # The value at `point` is shift + gain × (the value at `now`) + noise of variance `spread`.
            shift, gain, spread = 0.0, 1.0, 0.0
            observed = True
            while observed:
                observed = latest >= offsets[track] and times[latest] > point - 1
                before = times[latest] if observed else point - 1.0
                memory = math.exp((before - now) / lengthscale) if before >= 0 else 0.0
                innovation = variance * (1 - memory * memory)
                shrink = 1 / (1 + innovation * precision)
                shift += gain * innovation * shrink * information
                spread += gain * gain * innovation * shrink
                gain *= memory * shrink
                precision *= memory * memory * shrink
                information *= memory * shrink
                now = before
                if observed:
                    precision += 1 / noise_variance
                    information += (values[latest] - mean) / noise_variance
                    latest -= 1
            means[track, point], gains[track, point], scales[track, point] = shift, gain, math.sqrt(spread)
        for point in range(1, length):
            means[track, point] += gains[track, point] * means[track, point - 1]
        for point in range(length):
            means[track, point] += mean


@compiled(error_model="numpy")
def _correlate(noise: NDArray[np.float32], gains: Floats, scales: Floats, modes: int) -> None:
    """Apply L to the positions of the data, and its inverse transpose, which is bidiagonal, to the momenta."""
    count, samples, coordinates = noise.shape
    length = gains.shape[1]
    for series in range(count):
        for sample in range(samples):
            state = noise[series, sample]
            deviation = 0.0
            for point in range(length):
                deviation = gains[series, point] * deviation + scales[series, point] * state[point]
                state[point] = deviation
            if coordinates > modes:
                carried = 0.0
                for point in range(length - 1, -1, -1):
                    scaled = state[modes + point] / scales[series, point]
                    state[modes + point] = scaled - carried
                    carried = gains[series, point] * scaled

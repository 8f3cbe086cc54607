"""The exact posterior of a Matérn-½ process, in time and memory linear in the length.

That process is Markov, and so is its posterior: on the grid, a deviation from the mean is
x[i] = gain[i] x[i-1] + scale[i] e[i], with white noise e. This recursion is the Cholesky factor L of the covariance.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_series.series import Floats, Series


@dataclass(frozen=True)
class Posterior:
    """Each array has the shape (series, length)."""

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

        Channel 0 gets the covariance k' in its positions and, if there are momenta after the `modes` positions, the
        inverse of k' in those. The other channels stay in the vacuum (Algorithm 2).
        """
        _correlate(noise, self.gains[indices], self.scales[indices], modes)


@dataclass(frozen=True)
class Prior:
    """A Matérn-½ process, observed with noise."""

    mean: float
    variance: float
    lengthscale_steps: float
    noise_variance: float

    def condition(self, series: Series) -> Posterior:
        means, gains, scales = np.empty((3, len(series), series.length))
        observed = (series.offsets, series.times, series.values - self.mean)
        _condition(*observed, self.variance, self.lengthscale_steps, self.noise_variance, means, gains, scales)
        return Posterior(means + self.mean, gains, scales)


@compiled
def _condition(
    offsets: NDArray[np.int64],
    times: Floats,
    values: Floats,
    variance: float,
    lengthscale: float,
    noise_variance: float,
    means: Floats,
    gains: Floats,
    scales: Floats,
) -> None:
    """Sweep back in time with what later observations say of the present value, as a precision and an information."""
    count, length = means.shape
    for series in range(count):
        latest = offsets[series + 1] - 1
        now, precision, information = length - 1.0, 0.0, 0.0
        for point in range(length - 1, -1, -1):
            # The value at `point` is shift + gain × (the value at `now`) + noise of variance `spread`.
            shift, gain, spread = 0.0, 1.0, 0.0
            observed = True
            while observed:
                observed = latest >= offsets[series] and times[latest] > point - 1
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
                    information += values[latest] / noise_variance
                    latest -= 1
            means[series, point], gains[series, point], scales[series, point] = shift, gain, math.sqrt(spread)
        for point in range(1, length):
            means[series, point] += gains[series, point] * means[series, point - 1]


@compiled(error_model="numpy")
def _correlate(noise: NDArray[np.float32], gains: Floats, scales: Floats, modes: int) -> None:
    """Apply L to the positions of channel 0, and its inverse transpose, which is bidiagonal, to the momenta."""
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

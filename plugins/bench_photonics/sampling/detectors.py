"""What detectors make of the photons that reach them."""

from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError, compiled, unknown
from bench_photonics.sampling.arguments import in_range
from bench_photonics.sampling.streams import poisson, uniform
from bench_photonics.settings import MOST_DARK_COUNTS, Detection

DETECTIONS = get_args(Detection)
DARK_STREAM = np.uint64(0xD1B54A32D192ED03)
"""Sets a graph's dark counts apart from its light."""


class Detectors(NamedTuple):
    dark_counts: float
    """The mean number in each mode and shot."""
    most: int | None

    @classmethod
    def of(cls, detection: Detection, dark_counts: Any, saturation: Any) -> Detectors:
        if detection not in DETECTIONS:
            raise unknown("detection", detection, DETECTIONS)
        if saturation is not None and not (isinstance(saturation, int | np.integer) and 1 <= saturation < 2**31):
            raise InputError(f"saturation must be a whole number of 1 or more, or None, not {saturation!r}.")
        most = None if saturation is None else int(saturation)
        return cls(
            in_range("dark_counts", dark_counts, MOST_DARK_COUNTS),
            1 if detection == "threshold" else most,
        )

    def apply(self, counts: NDArray[np.int32], dark_states: NDArray[np.uint64]) -> None:
        """Change `counts`, of shape (graphs, shots, modes), in place. Each graph has a random stream."""
        if self.dark_counts:
            _add_dark_counts(counts.reshape(len(counts), -1), self.dark_counts, dark_states)
        if self.most is not None:
            np.minimum(counts, self.most, out=counts)


@compiled
def _add_dark_counts(counts: NDArray, mean: float, states: NDArray) -> None:
    graphs, slots = counts.shape
    for graph in range(graphs):
        state, events = poisson(states[graph], mean * slots)
        for _ in range(events):
            state, place = uniform(state)
            counts[graph, np.int64(place * slots)] += 1
        states[graph] = state

"""Linear interpolation of many tracks onto one grid."""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled


@compiled(error_model="numpy")
def interpolate(
    offsets: NDArray[np.int64], times: NDArray[np.float64], values: NDArray[np.float64], length: int
) -> NDArray[np.float64]:
    rows = np.zeros((len(offsets) - 1, length))
    for track in range(len(rows)):
        before, last = offsets[track], offsets[track + 1] - 1
        if before > last:
            continue
        for point in range(length):
            while before < last and times[before + 1] <= point:
                before += 1
            rows[track, point] = values[before]
            if before < last and times[before] < point:
                slope = (values[before + 1] - values[before]) / (times[before + 1] - times[before])
                rows[track, point] += slope * (point - times[before])
    return rows

"""64-bit mixing for compiled code: content hashes, feature keys and random streams."""

import numpy as np

from bench_core import compiled

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@compiled(inline="always")
def mix(word: np.uint64) -> np.uint64:
    """SplitMix64's output for the state `word`. States `GOLDEN` apart give a random stream."""
    word = np.uint64(word) + GOLDEN
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@compiled(inline="always")
def combine(digest: np.uint64, value: np.uint64) -> np.uint64:
    """The digest of a sequence, after one more value. Order matters."""
    return mix(mix(digest) ^ np.uint64(value))

"""The dataset `random`: parents and children drawn independently, labelled exactly and balanced by rejection."""

import numpy as np
from numpy.typing import NDArray

from bench_core import Data
from bench_graphs.containers import Graphs
from bench_graphs.minors.batch import decide_pairs
from bench_graphs.pairs.balancing import Candidates, fill_splits
from bench_graphs.pairs.distributions import draw_connected
from bench_graphs.pairs.settings import RandomSettings


def build(settings: RandomSettings, seed: int) -> Data:
    def propose(parents: NDArray[np.uint64], wanted: NDArray[np.bool_], rng: np.random.Generator) -> Candidates:
        children = draw_connected(settings.distribution, "child", len(parents), settings.child_nodes, rng)[wanted]
        labels = decide_pairs(parents[wanted], settings.nodes, children, settings.child_nodes)
        return Candidates(np.flatnonzero(wanted), Graphs.from_bit_rows(children, settings.child_nodes), labels[:, None])

    note = (
        f"Generated: connected parents and {settings.child_nodes}-vertex children from the '{settings.distribution}' "
        "distribution, labelled by the exact solver and balanced by rejection."
    )
    return fill_splits(settings, seed, propose, note)

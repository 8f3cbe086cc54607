from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench_core import hookimpl
from bench_graphs import feature_map

BENCH_API = 1


@feature_map
def walk_counts(graph: Any) -> list[float]:
    """Closed walks of length 2 to 8, on a log scale."""
    import networkx as nx
    import numpy as np

    eigenvalues = np.linalg.eigvalsh(nx.to_numpy_array(graph))
    return [np.log1p(abs(np.sum(eigenvalues**length).round())) for length in range(2, 9)]


@hookimpl
def register_config_folders() -> Iterator[Path]:
    yield Path(__file__).parent / "conf"

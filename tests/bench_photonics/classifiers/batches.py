import networkx as nx
import numpy as np

from bench_graphs import GraphPairs, Graphs, shuffle_vertices
from bench_photonics.classifiers.shots import shot_blocks


def all_shots(inputs, shots, settings, seed):
    """For each input, each of its graphs' counts, of shape (shots, modes)."""
    parts = [[] for _ in range(len(inputs))]
    for block in shot_blocks(inputs, shots, settings, seed):
        for row, member in enumerate(block.members):
            parts[member].append([counts[row] for counts in block.counts])
    return [[np.concatenate(side) for side in zip(*blocks, strict=True)] for blocks in parts]


def stars_and_matchings(count, seed=0):
    """Pairs whose parent is a dim star (class 0) or a bright perfect matching (class 1)."""
    labels = np.arange(count) % 2
    parents = [nx.ladder_graph(1) if label else nx.star_graph(7) for label in labels]
    parents = [nx.disjoint_union_all([graph] * (8 // len(graph))) for graph in parents]
    pairs = GraphPairs(Graphs.from_networkx(parents), Graphs.from_networkx([nx.path_graph(5)] * count))
    return shuffle_vertices(pairs, np.random.default_rng(seed)), labels

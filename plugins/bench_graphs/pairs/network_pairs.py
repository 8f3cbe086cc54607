"""The dataset `network`: can these named nodes of a quantum network get these Bell pairs, or this GHZ state?"""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray

from bench_core import Data, InputError, Split, derive_seed
from bench_graphs.containers import GraphPairs, Graphs, sides
from bench_graphs.fingerprints import fingerprints
from bench_graphs.minors.classifier import Search
from bench_graphs.minors.search import UNDECIDED, YES
from bench_graphs.minors.settings import ExactSettings
from bench_graphs.pairs.requests import with_request_labels
from bench_graphs.pairs.settings import NetworkPairSettings, Request, Topology
from bench_graphs.pairs.topologies import draw_network

DRAWS_A_ROUND = 64
MOST_DRAWS_A_PAIR = 200
"""A class that is rarer than one in so many draws is given up."""


def build(settings: NetworkPairSettings, seed: int) -> Data:
    """Each topology and request has as many possible as impossible pairs, so that neither gives the answer away."""
    kinds = list(product(dict.fromkeys(settings.topologies), dict.fromkeys(settings.requests)))
    drawing, seed = _Drawing(settings), derive_seed(seed, settings.nodes)
    rng, parts, labels, tested = np.random.default_rng(seed), [], [], []
    for place, (topology, request) in enumerate(kinds):
        training, test = (
            len(range(place, each // 2, len(kinds))) for each in (settings.train_pairs, settings.test_pairs)
        )
        own = np.random.default_rng(derive_seed(seed, topology, request))
        for label, found in enumerate(drawing.both_classes(topology, request, training + test, own)):
            parts += found
            labels += [bool(label)] * len(found)
            tested += list(rng.permutation(len(found)) < test)  # Later draws are of rarer graphs.
    order = np.lexsort((rng.random(len(parts)), tested))
    parents, children = (Graphs.concatenate(side) for side in zip(*map(sides, parts), strict=True))
    pairs = GraphPairs(parents, children)[order]
    split = Split(np.arange(settings.train_pairs), np.arange(settings.train_pairs, len(order)))
    facts = {"labelled": True, "shuffle": False, "parents": len(order), **drawing.facts()}
    return Data(with_request_labels(pairs), np.array(labels)[order], [split], note=_note(settings, facts), facts=facts)


@dataclass
class _Drawing:
    settings: NetworkPairSettings
    solver: Search = field(default_factory=lambda: Search(ExactSettings(labelled=True), seed=0))
    seen: set[int] = field(default_factory=set)
    """No parent comes twice, up to isomorphism."""
    decided_steps: list[int] = field(default_factory=list)
    undecided: int = 0

    def both_classes(
        self, topology: Topology, request: Request, wanted: int, rng: np.random.Generator
    ) -> tuple[list[GraphPairs], list[GraphPairs]]:
        """So many impossible requests, and so many possible ones."""
        found: tuple[list[GraphPairs], list[GraphPairs]] = ([], [])
        child, draws = _graphs(_requested(request, self.settings.named(request))[None]), 0
        while (fewest := min(map(len, found))) < wanted:
            if draws > MOST_DRAWS_A_PAIR * (fewest + 5):
                raise InputError(self._shortage(topology, request, draws, found))
            parents = _graphs(
                np.array([draw_network(topology, self.settings.nodes, rng) for _ in range(DRAWS_A_ROUND)])
            )
            draws += DRAWS_A_ROUND
            for place, word in enumerate(fingerprints(parents).tolist()):
                if word in self.seen or min(map(len, found)) == wanted:
                    continue
                pair = GraphPairs(parents[place], child)
                if (is_possible := self._decide(pair)) is not None and len(found[is_possible]) < wanted:
                    found[is_possible].append(pair)
                    self.seen.add(word)
        return found

    def facts(self) -> dict[str, float]:
        return {
            "draws": len(self.decided_steps) + self.undecided,
            "undecided": self.undecided,
            "step_limit": self.settings.steps,
            "decided_steps": sum(self.decided_steps),
        }

    def _decide(self, pair: GraphPairs) -> bool | None:
        verdict, steps = self.solver.verdict_and_steps(pair, self.settings.steps)
        if verdict == UNDECIDED:
            self.undecided += 1
            return None
        self.decided_steps.append(steps)
        return verdict == YES

    def _shortage(self, topology: Topology, request: Request, draws: int, found: tuple[list, list]) -> str:
        return (
            f"cannot balance the {request} requests on {topology} parents of {self.settings.nodes} vertices: {draws:,} "
            f"draws gave {len(found[True]):,} possible and {len(found[False]):,} impossible ones on distinct parents.\n"
            "Change dataset.bell_pairs or dataset.ghz_qubits, raise dataset.steps, or ask for fewer pairs."
        )


def _requested(request: Request, named: int) -> NDArray[np.bool_]:
    """Bell pairs are separate edges, and a GHZ state is a star."""
    vertices = np.arange(named)
    return vertices[:, None] == vertices ^ 1 if request == "bell" else (vertices[:, None] == 0) != (vertices == 0)


def _graphs(matrices: NDArray[np.bool_]) -> Graphs:
    width = matrices.shape[1]
    return Graphs.from_bit_rows(matrices @ (np.uint64(1) << np.arange(width, dtype=np.uint64)), width)


def _note(settings: NetworkPairSettings, facts: dict[str, float]) -> str:
    asked = {
        "bell": f"{settings.named('bell') // 2} Bell pairs",
        "ghz": f"a GHZ state of {settings.named('ghz')} qubits",
    }
    return (
        f"Generated: {', '.join(settings.topologies)} networks of {settings.nodes} vertices, asked for "
        f"{' or '.join(asked[request] for request in settings.requests)}, labelled by the exact solver and balanced by "
        f"rejection. {facts['undecided']:,} of {facts['draws']:,} draws were undecided after {settings.steps:,} steps, "
        "and are left out."
    )

"""Simulated studies of the shapes that a report must cope with."""

import numpy as np

from tests.bench_core.analysis.simulation import Method, simulate

HOSTILE = "<b>=1+1 $x_&"


def crowd(classifiers=15, **options):
    """Many classifiers, with variants, budgets, votes and a modelled device, at seven sizes."""
    shots = (1, 11, 101, 1001, 5001)

    def rising(top):
        return lambda size, budget: 0.5 + (top - 0.5) * (size / 12) * (1 - 1 / (1 + np.log10(budget)) ** 2)

    def sampling(size, budget):
        return 2e-7 * size**2 + 1e-8 * size * budget

    def device(size, budget):
        return 1e-7 * size**2 + 1e-7 * budget

    methods = [
        Method("exact", 1.0, lambda size, _: 2e-9 * 2.6**size),
        Method("count", lambda size, _: 0.5 + size / 32, 1.5e-6),
        Method("invariants", 0.985, lambda size, _: 4e-7 * size**2),
        Method("voter", 0.62, lambda size, budget: 1e-7 * size**2 * budget, budgets=(1, 3, 11, 31, 101), votes=True),
        *(
            Method("sampler", rising(top), sampling, f"{name}, squeezing_db={db}", shots, device)
            for name, db, top in (("literal", 3, 0.5), ("literal", 5, 0.52), ("fair", 3, 0.7), ("fair", 5, 0.8))
        ),
        Method("orbits", rising(0.92), sampling, "", shots, device),
    ]
    methods += [
        Method(f"classical_{index}", 0.62 + 0.025 * index, lambda size, _, index=index: 1e-8 * 2.2**index * size**2)
        for index in range(classifiers - 6)
    ]
    return simulate(methods, **{"sizes": range(6, 13), "examples": 250, "noise": 0.05, "control": "count"} | options)

import numpy as np
import pytest

pytest.importorskip("grakel")


from bench_graphs.classifiers import library_kernel
from bench_graphs.pairs.random_pairs import build
from bench_graphs.pairs.settings import RandomSettings
from bench_graphs.settings import GrakelSettings


def test_a_kernel_taken_in_strips_gives_the_same_machine(monkeypatch):
    data = build(RandomSettings(nodes=8, pairs=80), seed=0)
    train, labels = data.splits[0].train, np.asarray(data.labels, dtype=int)
    models = []
    for entries in (10**6, 7 * len(train)):
        monkeypatch.setattr(library_kernel, "ENTRIES_AT_ONCE", entries)
        models.append(library_kernel.GrakelClassifier(GrakelSettings(), 0).fit(data.inputs[train], labels[train]))
    whole, strips = models
    assert strips.strip == 7
    np.testing.assert_allclose(strips.svm.duals, whole.svm.duals)
    np.testing.assert_array_equal(strips.predict(data.inputs), whole.predict(data.inputs))

import numpy as np
import pytest
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

from bench_core.learning import Svm, deal_folds, svm


def blobs(classes, rows=400):
    rng = np.random.default_rng(classes)
    features = rng.normal(size=(rows, 6))
    labels = (features[:, :classes] + 0.5 * rng.normal(size=(rows, classes))).argmax(axis=1)
    return features * [1, 3, 1, 2, 1, 1] + 2, 2 * labels + 1


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("kernel", "peer"), [("linear", LinearSVC), ("rbf", SVC)])
def test_decisions_equal_scikit_learns(kernel, peer, classes):
    features, labels = blobs(classes)
    ours = Svm(kernel).fit(features[:100], labels[:100])
    theirs = make_pipeline(StandardScaler(), peer(**ours.tuned)).fit(features[:100], labels[:100])
    assert np.array_equal(ours.predict(features[100:]), theirs.predict(features[100:]))


@pytest.mark.parametrize("classes", [2, 3])
def test_sparse_and_precomputed_linear_kernels_equal_libsvms(classes):
    features, labels = blobs(classes)
    train, test = features[:100], features[100:]
    ours = Svm("linear").fit(sparse.csr_array(train), labels[:100])
    expected = SVC(kernel="linear", C=ours.tuned["C"] / train.var(axis=0).sum()).fit(train, labels[:100]).predict(test)
    assert np.array_equal(ours.predict(sparse.csr_array(test)), expected)
    assert np.array_equal(Svm("precomputed").fit(train @ train.T, labels[:100]).predict(test @ train.T), expected)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_more_rows_than_a_gram_matrix_holds(kernel, form, monkeypatch):
    monkeypatch.setattr(svm, "MOST_TUNING_ROWS", 60)
    monkeypatch.setattr(svm, "MOST_GRAM_ROWS", 100)
    features, labels = blobs(2, rows=600)
    predicted = Svm(kernel).fit(form(features[:300]), labels[:300]).predict(form(features[300:]))
    assert np.mean(predicted == labels[300:]) > 0.78


def test_copies_within_a_group_cannot_leak_into_validation():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 4)
    features, labels = rng.normal(size=(40, 6))[groups], rng.integers(2, size=40)[groups]
    assert Svm("rbf").fit(features, labels).validation > 0.75
    assert Svm("rbf").fit(features, labels, groups).validation < 0.6


def test_folds_are_stratified():
    labels = np.repeat([0, 1, 2], [125, 63, 11])
    folds = deal_folds(labels, None, 10, seed=0)
    assert all(np.ptp(np.bincount(folds[labels == each], minlength=10)) <= 1 for each in range(3))
    assert not np.array_equal(folds, deal_folds(labels, None, 10, seed=1))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_training_sets_with_nothing_to_learn(kernel):
    assert Svm(kernel).fit(np.eye(3), np.full(3, 4)).predict(np.eye(3)).tolist() == [4, 4, 4]
    assert Svm(kernel).fit(np.ones((20, 2)), np.arange(20) > 3).predict(np.ones((1, 2))).tolist() == [True]
    assert Svm(kernel).fit(np.eye(2), np.arange(2)).predict(np.eye(2)).tolist() == [0, 1]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_many_classes_decide_as_scikit_learn_does_without_dense_weights(kernel):
    rng = np.random.default_rng(0)
    labels = np.arange(390) % 13
    features = sparse.csr_array(rng.poisson(rng.random((13, 80))[labels] ** 4).astype(float))
    svm = Svm(kernel).fit(features[:100], labels[:100])
    known = features[:100].toarray()
    scale = {"C": svm.tuned["C"] / known.var(axis=0).sum()} if kernel == "linear" else svm.tuned
    peer = SVC(kernel=kernel, **scale).fit(known, labels[:100])
    assert np.mean(svm.predict(features[100:]) == peer.predict(features[100:].toarray())) > 0.99
    assert sparse.issparse(svm.duals) and svm.weights.shape[1] == 1

import numpy as np
import pytest
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from bench_core.learning import Svm
from bench_core.learning.scoring import class_scores
from bench_core.metrics import contributions, evaluate

RANKINGS = {"auroc": reference.roc_auc_score, "auprc": reference.average_precision_score}


def scored(seed, classes, count=150):
    """With ties, and classes of unequal sizes."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(classes, count, p=rng.dirichlet(np.full(classes, 20)))
    return labels, (rng.normal(size=(count, classes)) + np.eye(classes)[labels]).round(seed % 3)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("classes", [2, 4])
def test_the_metrics_are_scikit_learns(seed, classes):
    labels, scores = scored(seed, classes)
    answers = scores.argmax(axis=1)
    assert evaluate("accuracy", labels, answers) == pytest.approx(reference.accuracy_score(labels, answers))
    assert evaluate("balanced_accuracy", labels, answers) == pytest.approx(
        reference.balanced_accuracy_score(labels, answers)
    )
    truth, scores = (labels, scores[:, 1:]) if classes == 2 else (np.eye(classes)[labels], scores)
    folds = np.arange(len(labels)) % 3
    for metric, score in RANKINGS.items():
        assert evaluate(metric, labels, scores) == pytest.approx(score(truth, scores))
        by_fold = [score(truth[folds == fold], scores[folds == fold]) for fold in range(3)]
        assert evaluate(metric, labels, scores, folds) == pytest.approx(np.mean(by_fold))


@pytest.mark.parametrize("metric", RANKINGS)
def test_a_contribution_is_the_derivative_by_the_examples_weight(metric):
    labels, scores = scored(1, 2, 40)
    value = RANKINGS[metric](labels, scores[:, 1])
    nudged = [RANKINGS[metric](labels, scores[:, 1], sample_weight=1 + 1e-6 * each) for each in np.eye(40)]
    assert contributions(metric, labels, scores[:, 1:]) == pytest.approx(
        value + 40 * (np.array(nudged) - value) / 1e-6, abs=1e-4
    )


def test_scores_of_every_form_rank_alike():
    labels, features = scored(2, 2)
    model, seen = LogisticRegression().fit(features, labels), np.arange(2)
    margins = model.decision_function(features)
    expected = reference.roc_auc_score(labels, margins)
    logits = np.column_stack([features[:, 0], features[:, 0] + margins])
    for given in (margins, model.predict_proba(features), logits, model.predict_log_proba(features)):
        assert evaluate("auroc", labels, class_scores(given, 150, seen, 2)) == pytest.approx(expected)
    assert class_scores(np.ones((1, 2)), 1, np.array([0, 2]), 3).tolist() == [[1, 0, 1]]
    with pytest.raises(ValueError, match="shape"):
        class_scores(np.ones((5, 6)), 5, np.arange(4), 4)


def test_the_svms_scores_for_several_classes_are_scikit_learns():
    labels, features = scored(2, 4)
    ours = Svm("rbf", standardise=False).fit(features, labels, metric="auroc")
    theirs = SVC(**ours.tuned).fit(features, labels)
    assert ours.decision_function(features) == pytest.approx(theirs.decision_function(features), abs=5e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_an_svm_that_is_tuned_for_balanced_accuracy_finds_a_rare_class(kernel):
    rng = np.random.default_rng(0)
    labels = (np.arange(1200) % 12 == 0).astype(int)
    features = rng.normal(size=(1200, 2)) + 0.7 * labels[:, None]
    found = {}
    for metric in ("accuracy", "balanced_accuracy"):
        answers = Svm(kernel).fit(features[:400], labels[:400], metric=metric).predict(features[400:])
        found[metric] = reference.balanced_accuracy_score(labels[400:], answers)
    assert found["accuracy"] < 0.56 and found["balanced_accuracy"] > 0.63

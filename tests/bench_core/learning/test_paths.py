import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_class_weight

from bench_core.learning import Recipe, Svm, validation_splits
from bench_core.learning.paths import ballots
from bench_core.learning.solvers import Solver, duels_of

GRID = (0.3, 1.0, 10.0, 300.0)


def problem(seed, classes):
    rng = np.random.default_rng(seed)
    labels = rng.choice(classes, 150, p=rng.dirichlet(np.full(classes, 15)))
    return (rng.normal(size=(150, 4)) + np.eye(4)[labels]).round(seed % 2), labels  # Rounding makes copies.


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("classes", "weighting"), [(2, None), (2, "balanced"), (4, None)])
def test_held_out_margins_are_libsvms(seed, classes, weighting):
    features, labels = problem(seed, classes)
    gram, folds = rbf_kernel(features, gamma=0.5), np.arange(150) % 3
    weights = [
        compute_class_weight(weighting, classes=np.arange(classes), y=labels[folds != fold]) for fold in range(3)
    ]
    found = ballots(gram, labels, folds, np.array(weights), GRID)
    for place, c in enumerate(GRID):
        for held in (folds == fold for fold in range(3)):
            model = SVC(C=c, gamma=0.5, class_weight=weighting, tol=1e-6, decision_function_shape="ovo")
            margins = model.fit(features[~held], labels[~held]).decision_function(features[held])
            expected = margins if classes == 2 else margins[:, : classes - 1].sum(axis=1)
            assert found.margins[place, held, int(classes == 2)] == pytest.approx(expected, abs=0.03)


def test_a_recipe_repeats_a_grid_search_with_the_default_width():
    features, labels = problem(1, 3)
    ours = Svm("rbf", standardise=False, recipe=Recipe(GRID, None, True, 10, False)).fit(features, labels)
    splits = validation_splits(labels, None, 0, 10, False)
    theirs = GridSearchCV(SVC(class_weight="balanced"), {"C": GRID}, cv=splits).fit(features, labels)
    assert ours.validation == pytest.approx(theirs.best_score_, abs=0.015)
    assert ours.tuned["gamma"] == pytest.approx(1 / (4 * features.var()))
    same = SVC(C=ours.tuned["C"], class_weight="balanced").fit(features, labels)
    assert np.mean(ours.predict(features) == same.predict(features)) > 0.99


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_a_bias_that_no_multiplier_fixes_is_the_middle_of_its_range(seed, classes):
    features, labels = problem(seed, classes)
    gram = rbf_kernel(features)
    model = Solver("balanced_accuracy", classes, Recipe()).fit_gram(1e-4, gram, labels)
    duals, bias = duels_of(model)
    margins = gram[:, model.support_] @ duals[:, 0] + bias[0]
    assert margins[labels == 0].min() == pytest.approx(-margins[labels == 1].max())

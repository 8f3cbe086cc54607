"""Nested cross-validation of the WL kernel, as a researcher writes it. It prints the accuracy.

`python plain_nested.py NAME SEED`, from the folder that holds NAME/.
"""

import sys

import numpy as np
from grakel import WeisfeilerLehman
from grakel.datasets.base import read_data
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

ITERATIONS = (1, 2, 3, 4, 5)
C_GRID = [0.01, 0.1, 1, 5, 10, 100, 1000]


def nested_accuracy(name: str, seed: int) -> float:
    data = read_data(name, with_classes=True, produce_labels_nodes=True)
    grams = [WeisfeilerLehman(n_iter=depth, normalize=True).fit_transform(data.data) for depth in ITERATIONS]
    labels, right = np.array(data.target), 0
    for train, test in StratifiedKFold(10, shuffle=True, random_state=seed).split(labels, labels):
        searches = []
        for gram in grams:
            search = GridSearchCV(SVC(kernel="precomputed"), {"C": C_GRID}, cv=5, n_jobs=2)
            searches.append(search.fit(gram[np.ix_(train, train)], labels[train]))
        best = np.argmax([search.best_score_ for search in searches])
        right += np.sum(searches[best].predict(grams[best][np.ix_(test, train)]) == labels[test])
    return right / len(labels)


if __name__ == "__main__":
    print(nested_accuracy(sys.argv[1], int(sys.argv[2])))

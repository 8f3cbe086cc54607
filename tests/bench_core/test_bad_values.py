import numpy as np
import pandas as pd
import pytest

from bench_core import Data, DatasetSpec, InputError, MajorityVote, Split
from bench_core.evaluate.building import normalised
from bench_core.evaluate.estimators import checked_labels, decider
from bench_core.plugin.registry import discover

SPLITS = [Split([0, 1], [2, 3])]


@pytest.mark.parametrize(
    ("method", "returned", "words"),
    [
        ("predict_trial", [-1, 1], "returned -1"),
        ("predict_trial", [0.9, 0.1], "returned 0.9"),
        ("predict_trial", [np.nan, 1], "returned nan"),
        ("predict_trial", ["a", "b"], "returned a"),
        ("predict_trial", [1], "one label for each"),
        ("predict_trial", [0, 2], "voted for 2"),
        ("count_votes", [[3, 0, 1], [3, 0, 0]], "voted for 2"),
        ("count_votes", [[-1, 2], [1, 0]], "returned -1"),
        ("count_votes", [[0.5, 2], [1, 0]], "returned 0.5"),
        ("count_votes", [1, 0], "a row of counts"),
    ],
)
def test_a_vote_that_is_no_label_is_refused(method, returned, words):
    voter = type("Voter", (MajorityVote,), {method: lambda *_: returned})()
    with pytest.raises(ValueError, match=words):
        checked_labels(decider(voter, 3)([0, 0], None), 2, 2)


@pytest.mark.parametrize(
    "labels",
    [
        [0, 1, np.nan, 1],
        ["a", "b", None, "a"],
        ["a", "b", np.nan, "a"],
        ["a", "b", " ", "a"],
        pd.Series([0, 1, None, 1], dtype="Int64"),
    ],
)
def test_a_missing_label_or_group_is_no_class(labels):
    spec = DatasetSpec("gaps", "", "vector")
    with pytest.raises(InputError, match="no label for 1 of its inputs, first at index 2"):
        normalised(spec, Data(np.eye(4), labels, SPLITS), None)
    with pytest.raises(InputError, match="no group"):
        normalised(spec, Data(np.eye(4), [0, 1, 0, 1], SPLITS, groups=labels), None)


@pytest.mark.parametrize(("kind", "wanted"), [("graph", "Graphs"), ("graph_pair", "GraphPairs"), ("series", "Series")])
def test_inputs_of_the_wrong_type_for_their_kind_are_refused_with_what_is_wanted(kind, wanted):
    with pytest.raises(InputError, match=rf"(?s)must be one \w+\.{wanted}, not of type list.*Pass"):
        normalised(DatasetSpec("d", "", kind), Data([1, 2, 3, 4], [0, 1, 0, 1], SPLITS), discover().kinds[kind])

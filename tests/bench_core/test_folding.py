import numpy as np
import pandas as pd
import pytest

from bench_core import Data, DatasetSpec, InputError, Split
from bench_core.evaluate.building import prepared
from bench_core.plugin.data import Folding

SPEC = DatasetSpec("set", "", "vector")
LABELS = np.arange(12) % 2


def prepare(data=None, seed=0, **folding):
    return prepared(SPEC, data or Data(np.eye(12), LABELS), None, Folding(**folding), seed)


def tested(data):
    return [data.ids[split.test].tolist() for split in data.splits]


tested.__test__ = False


def test_a_tiny_set_without_a_split_is_halved():
    assert [len(prepare(Data(np.eye(count), np.arange(count) % 2))[0].splits) for count in (8, 10)] == [2, 10]


def test_dealt_folds_are_stratified_seeded_and_test_every_example_once():
    data = prepare(folds=3)[0]
    assert sorted(np.concatenate([split.test for split in data.splits])) == list(range(12))
    assert all(data.labels[split.test].sum() == 2 and len(split.train) == 8 for split in data.splits)
    assert tested(data) == tested(prepare(folds=3)[0]) != tested(prepare(folds=3, seed=1)[0])


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, pd.DataFrame])
def test_copies_and_groups_stay_together_unless_copies_are_set_apart(form):
    originals = np.arange(40) // 2
    raw = Data(form(np.eye(20)[originals]), np.arange(40) // 20, groups=[*(np.arange(1, 41) // 2)[:6], *range(6, 40)])
    data, _, sentence = prepare(raw, folds=4)
    assert "20 examples are copies" in sentence and len(set(data.groups[:6])) == 1
    assert all(set(originals[split.test]).isdisjoint(originals[split.train]) for split in data.splits)
    assert "with a copy in training" in prepare(raw, folds=4, copies="apart")[2]


def test_a_class_of_nothing_but_copies_is_refused_with_the_remedy():
    raw = Data(np.eye(12)[[0, 0, 0, 0, *range(4, 12)]], [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2])
    with pytest.raises(InputError, match=r"class '0' out of training.*copies=apart"):
        prepare(raw, folds=2)
    assert len(prepare(raw, folds=2, copies="apart")[0].splits) == 2


@pytest.mark.parametrize(("ids", "fault"), [([*range(11), 3], "the id '3' 2 times"), ([*"abcdefghijk", None], "no id")])
def test_bad_ids_are_refused(ids, fault):
    with pytest.raises(InputError, match=fault):
        prepare(Data(np.eye(12), LABELS, ids=ids))


FOLDS = pd.DataFrame({"id": range(1, 13), "fold": [2, 2, 10, 10, 1, 1] * 2})


@pytest.mark.parametrize(
    "text",
    [
        FOLDS.to_csv(index=False),
        FOLDS[::-1].to_csv(sep=";"),
        FOLDS.to_csv(index=False).replace("5,1", "5,01").replace("6,1", "6,１"),
        FOLDS.astype(float).to_csv(index=False, header=False),
        FOLDS.set_index("id").rename_axis(None).to_csv(),
        "Our folds\n" + FOLDS[["fold", "id"]].rename(columns=str.upper).to_csv(index=False, sep="\t") + "3\t99\n",
    ],
)
def test_a_folds_file_is_joined_by_id(text, tmp_path):
    (tmp_path / "set.csv").write_text(text)
    for path in (tmp_path, tmp_path / "{name}.csv"):
        assert tested(prepare(folds_file=str(path))[0]) == [
            ["5", "6", "11", "12"],
            ["1", "2", "7", "8"],
            ["3", "4", "9", "10"],
        ]


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        (FOLDS[1:], "lacks 1 of the 12 ids, first '1'"),
        (FOLDS.assign(id=range(12)), "numbered from 1"),
        (pd.concat([FOLDS, FOLDS[:1]]), "line 14: the id '1' is repeated from line 2"),
        (FOLDS.assign(fold=LABELS), "leaves its class, '0', out of training"),
        (FOLDS.assign(fold=[*[1, 2] * 5, 1, "tset"]), "line 13: 'tset'"),
        (FOLDS.assign(fold=1), "no example to train on"),
        (FOLDS.rename(columns={"fold": "part"}), "'id' and 'fold'"),
    ],
)
def test_a_bad_folds_file_is_refused_with_the_cause(table, fault, tmp_path):
    table.to_csv(tmp_path / "f.csv", index=False)
    with pytest.raises(InputError, match=fault):
        prepare(folds_file=str(tmp_path / "f.csv"))


def test_a_folds_file_may_part_copies_but_not_groups(tmp_path):
    FOLDS.to_csv(path := str(tmp_path / "f.csv"), index=False)
    split = [Split(np.arange(6), np.arange(6, 12))]
    assert (
        "4 are tested with a copy"
        in prepare(Data(np.eye(12)[[0, 1, 0, 1, *range(4, 12)]], LABELS, split), folds_file=path)[2]
    )
    with pytest.raises(InputError, match="of its group"):
        prepare(Data(np.eye(12), LABELS, groups=np.arange(12) // 4), folds_file=path)


@pytest.mark.parametrize("settings", [(), ("dataset.folds=4",)])
def test_exported_folds_give_the_same_cells_again(bench, settings):
    assert bench.toy("export=folds", "seeds=2", "dataset.width=2", *settings).code == 0
    again = bench.toy("dataset.folds_file=folds/{name},width=2,seed={seed}.folds.csv", "seeds=2", "dataset.width=2")
    assert "0 computed, 4 cached" in again.err


def test_a_folds_file_keeps_its_ending_whatever_the_datasets_name(bench):
    bench.toy("export=folds", "dataset.width=2", "dataset.count=[40,60]", "classifiers=[centroid]")
    assert len(list((bench.folder / "folds").glob("*.folds.csv"))) == 2


def test_splits_may_be_scikit_learns_pairs():
    inputs, labels = np.arange(8.0)[:, None], np.arange(8) % 2
    data = prepare(Data(inputs, labels, [(np.arange(4), np.arange(4, 8))]))[0]
    assert data.splits[0].test.tolist() == [4, 5, 6, 7]


def test_folds_stay_level_though_some_examples_have_many_copies():
    originals = np.repeat(np.arange(106), [20] * 6 + [1] * 100)
    data = prepare(Data(np.eye(106)[originals], originals % 2), folds=5)[0]
    assert [np.bincount(data.labels[split.test]).tolist() for split in data.splits] == [[22, 22]] * 5

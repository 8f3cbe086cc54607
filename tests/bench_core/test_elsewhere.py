import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from bench_core import Examples, InputError, load_study, read_table
from bench_core.elsewhere import gram, predictions
from bench_core.elsewhere.plugin import FileSettings

IDS = ["7", "3", "12", "5"]
KERNEL = (lambda rows: rows @ rows.T)(np.random.default_rng(0).normal(size=(4, 3)))


def examples(metric="accuracy", ids=IDS):
    return Examples("set", 0, np.array(ids), np.array([0, 1, -1, 1]), ["-1", "1"], metric, {})


def read(module, path, **options):
    return module.read(FileSettings(str(path)), examples(**options))


@pytest.mark.parametrize("ids", [IDS, ["1", "2", "3", "4"], list("wzyx")])
def test_a_kernel_matrix_is_read_in_order_or_by_id(ids, tmp_path):
    frame, order = pd.DataFrame(KERNEL, ids, ids), [2, 0, 3, 1]
    np.save(tmp_path / "a.npy", KERNEL)
    np.savez(tmp_path / "b.npz", K=frame.iloc[order, order], ids=np.array(ids)[order])
    np.savetxt(tmp_path / "c.txt", KERNEL)
    frame.iloc[order, order[::-1]].to_csv(tmp_path / "d.csv")
    frame.to_csv(tmp_path / "e.csv", sep=";", decimal=",")
    frame.iloc[order, order].rename_axis("id").to_csv(tmp_path / "f.csv.gz")
    for path in tmp_path.iterdir():
        assert read(gram, path, ids=ids).values == pytest.approx(KERNEL), path.name


@pytest.mark.parametrize(
    ("arrays", "fault"),
    [
        ({"K": KERNEL[:3, :3]}, "need 4 by 4 real numbers"),
        ({"K": np.triu(KERNEL)}, "not symmetric. For the ids 7 and 3"),
        ({"K": KERNEL * np.nan}, "ids 7 and 7 is nan"),
        ({"K": KERNEL, "ids": [7, 3, 12, 12]}, "row 4: the id '12' is repeated"),
        ({"K": KERNEL, "ids": [7, 3, 12, 6]}, "first '5'"),
        ({"K": KERNEL, "L": KERNEL}, "one matrix"),
        ({"K": np.array([{}])}, "Pickled"),
    ],
)
def test_a_bad_kernel_matrix_is_refused(arrays, fault, tmp_path):
    np.savez(tmp_path / "k.npz", **arrays)
    with pytest.raises(InputError, match=fault):
        read(gram, tmp_path / "k.npz")


def test_predictions_are_joined_by_id_and_untested_examples_need_none(tmp_path):
    (tmp_path / "p.csv").write_text("Score;ID;y_pred;fold\n0,25;5;-1.0;b\n0,5;3;1;b\n0,75;7;1;a\n")
    assert read(predictions, tmp_path / "p.csv", metric="auroc")[[0, 1, 3]].tolist() == [[1, 0.75], [1, 0.5], [0, 0.25]]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("id,prediction\n7,1\n3,1\n5,1\n", "needs scores"),
        (
            "id,prediction,score\n7,1,1\n3,0,1\n5,1,1\n",
            "line 3: the prediction '0' is no class of set, which has -1, 1",
        ),
        ("id,prediction,score\n7,1,1\n3,1,\n5,1,1\n", "line 3: a score is missing"),
        ("id,prediction,fold\n7,1,1\n3,1,1\n5,1,2\n", "folds are not those"),
        ("id,prediction\n7,1\n3,1\n", "first '5'"),
        ("id,label\n7,1\n3,1\n5,1\n", "'id' and 'prediction'"),
    ],
)
def test_bad_predictions_are_refused(text, fault, tmp_path):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(InputError, match=fault):
        read(predictions, tmp_path / "p.csv", metric="auroc")


@pytest.mark.end_to_end
def test_work_done_elsewhere_joins_a_study_without_a_time_and_follows_its_file(bench):
    labels = np.arange(80) % 2
    scores = labels + np.random.default_rng(0).normal(size=80)
    table = pd.DataFrame({"id": range(1, 81), "prediction": np.where(scores > 0.5, "yes", "no"), "score": scores})
    table[::-1].to_csv("p.csv", index=False)
    np.save("k.npy", labels[:, None] == labels)
    settings = "dataset.width=2", "metric=auroc", "classifier.predictions.path=p.csv", "classifier.gram.path=k.npy"
    done = bench.toy(*settings, "classifiers=[]", report=True)
    assert done.code == 0 and "without a time" in done.out
    assert 'class="broken"' not in (bench.out / "report.html").read_text("utf-8")
    rows = load_study("out").results.set_index("classifier")
    assert rows["auroc"].to_dict() == {"predictions": pytest.approx(roc_auc_score(labels[40:], scores[40:])), "gram": 1}
    assert rows.filter(like="seconds").isna().all(axis=None)
    table.assign(score=-scores).to_csv("p.csv", index=False)
    assert "2 computed, 1 cached" in bench.toy(*settings, "classifiers=[noisy]").err
    np.save("k.npy", np.eye(79))
    before, refused = bench.snapshot(), bench.toy(*settings, "classifiers=[noisy]")
    assert refused.code == 2 and "80 by 80" in refused.err and bench.snapshot() == before


def test_a_thousands_mark_beside_decimal_commas_in_another_column_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n987;4,5\n1.234;7,25\n")
    table = read_table(tmp_path / "t.csv")
    assert table.numbers(table.parse(), [1]).tolist() == [[4.5], [7.25]]
    with pytest.raises(InputError, match=r"line 3: column 'a' holds '1\.234'"):
        table.numbers(table.parse(), [0])


def test_a_comma_in_a_note_leaves_decimal_points_alone(tmp_path):
    (tmp_path / "t.tsv").write_text("# sensors 1,2 only\na\tb\n1.125\t1\n0.5\t2\n")
    table = read_table(tmp_path / "t.tsv")
    assert table.numbers(table.parse(), [0]).tolist() == [[1.125], [0.5]]

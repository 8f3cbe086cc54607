from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bench_core import InputError
from bench_graphs.pairs import random_pairs
from bench_graphs.pairs.settings import RandomSettings, TableSettings
from bench_graphs.pairs.table_format import export
from bench_graphs.pairs.table_pairs import build

CASES = Path(__file__).parents[1] / "minors" / "cases.tsv"
ROWS = [
    ("E~~w", "C~", "true"),
    ("E~~w", "Ch", "false"),
    ("EhEG", "Ch", "true"),
    ("Esa?", "Ch", "false"),
    ("D|c", "C\\", "true"),
    ("D`?", "Bw", "false"),
    ("Dhc", "A_", "true"),
    ("D??", "A_", "false"),
]


def table(separator=",", header=("parent", "child", "label"), rows=ROWS):
    return "".join(separator.join(row) + "\n" for row in [header, *rows] if row)


def read(folder, text, encoding="utf-8", **settings):
    path = folder / "mes données.csv"
    path.write_bytes(text.encode(encoding))
    return build(TableSettings(str(path), **settings), seed=0)


@pytest.mark.parametrize(
    "text",
    [
        table().replace("\n", "\r\n"),
        table().replace("\n", "\r"),
        "\ufeff" + table(),
        "\n" + table().replace("\n", "\n \n,,\n"),
        table(" , ").replace("\n", "  \n"),
        table(";"),
        table("\t"),
        table("   "),
        table().replace("\n", ",\n"),
        "Pairs of parent and child graphs, 2nd try\n\n" + table(),
        "Pairs of parent and child graphs\nSecond try\n" + table(" "),
        "# made with geng\n" + table() + "# the end",
        ">>graph6<<\n" + table(),
        table(rows=[(f">>graph6<<{parent}", f">>graph6<<{child}", label) for parent, child, label in ROWS]),
        table(header=("Parent", "CHILD", "Is vertex-minor")),
        table(header=("parent (graph6)", "child_g6", "class")),
        table(header=("id", "label", "child", "parent"), rows=[("x", *row[::-1]) for row in ROWS]),
        table(rows=[*ROWS[:4], ("parent", "child", "label"), *ROWS[4:]]),
        table(rows=[[f'"{cell}"' for cell in row] for row in ROWS]),
        table().replace("true", "1").replace("false", "-1"),
        table().replace("true", "Minor").replace("false", "non-minor"),
        table().replace("true", "1.000e+00").replace("false", "0.0"),
        table().replace("true", ""),
        "# " + table(" ", header=("child", "parent", "label"), rows=[(row[1], row[0], row[2]) for row in ROWS]),
        table(header=("#", "parent", "child", "label"), rows=[(f"#{n}", *row) for n, row in enumerate(ROWS)]),
        "# made with geng\n" + table(header=()),
        table(header=("parent", "child"), rows=[row[:2] for row in ROWS]),
        table(header=()),
        table(" ", header=(), rows=[row[:2] for row in ROWS]),
    ],
)
def test_ordinary_files_read_like_a_clean_one(tmp_path, text):
    clean, data = read(tmp_path, table()), read(tmp_path, text)
    assert data.inputs == clean.inputs
    assert data.inputs.parents.edge_counts.tolist() == [15, 15, 6, 5, 7, 2, 5, 0]
    assert data.labels.tolist() == [True, False] * 4
    assert np.array_equal(data.splits[0].test, clean.splits[0].test)


def test_another_encoding_is_refused_and_the_label_column_can_be_named(tmp_path):
    with pytest.raises(InputError, match="line 1: this is not UTF-8"):
        read(tmp_path, "Données\n" + table(), "cp1252")
    wrong = table(header=("parent", "child", "My verdict")).replace("EhEG,Ch,true", "EhEG,Ch,false")
    assert read(tmp_path, wrong).labels[2] and not read(tmp_path, wrong, label="My verdict").labels[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rows"),
        (table(rows=[]), "holds no rows"),
        (table(header=("G", "H", "label")), "line 1: .* No line names the columns"),
        (table(header=("parent", "child", "label", "is_minor")), "both fit. Choose with dataset.label="),
        ("Bg,A_\n" + table(), "line 1: this pair stands above"),
        (table() + "E~~,C~,true", "line 10: the parent 'E~~' is not graph6: its length"),
        (table() + "~,C~,true", "line 10: the parent '~' is not graph6"),
        (table() + "E~~w,C4,true", "line 10: the child 'C4' is not graph6, which has no character '4'"),
        (table() + "E~~w", "line 10: the child is missing"),
        (table() + "E~~w,?,true", "line 10: the child '.' has no vertex"),
        (table() + "C~,E~~w,false", "line 10: the child has 6 vertices, but its parent only 4"),
        (table() + "E~~w,C~,maybe", "line 10: the label 'maybe' is not understood"),
        (table() + "E~~w,C~,true,7", "line 10: the row has more than the others' 3 cells"),
        (table() + "E~~w,C~,false", "line 10: this pair has the opposite label on line 2"),
        (table() + "~?@@" + "?" * 347 + ",C~,false", "line 10: .* past the limit of 64 vertices"),
        (table("|"), "parted by commas"),
        (table(rows=ROWS[::2]), "every child is a minor"),
        (table(rows=ROWS[:2]), "give no test set"),
        ("parent,child,split\nBg,A_,train\nA?,A_,", "line 3: the split is missing"),
        ("parent,child,split\nBg,A_,train\nA?,A_,train\nBo,A?,test", "line 4: .* other split, on line 2"),
    ],
)
def test_a_broken_file_is_refused_with_its_line_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"mes données.csv.*{message}"):
        read(tmp_path, text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv: cannot read"):
        build(TableSettings(str(tmp_path / "nowhere.csv")), seed=0)


def test_given_labels_are_kept_even_where_they_are_wrong(tmp_path):
    data = read(tmp_path, table().replace("EhEG,Ch,true", "EhEG,Ch,false"))
    assert not data.labels[2]


@pytest.mark.parametrize("labelled", [False, True])
def test_the_labelled_column_selects_rows_whose_labels_are_then_computed(tmp_path, labelled):
    cases = pd.read_csv(CASES, sep="\t", quoting=3, keep_default_na=False)
    data = read(tmp_path, cases.drop(columns="is_vertex_minor").to_csv(index=False), labelled=labelled)
    assert data.labels.tolist() == cases.is_vertex_minor[cases.labelled == labelled].tolist()
    assert f"{(cases.labelled != labelled).sum()} rows are left out" in data.note
    assert data.facts["labelled"] == labelled


def test_an_export_reads_back_the_same_and_without_its_split_is_divided_by_parent(tmp_path):
    made = random_pairs.build(RandomSettings(nodes=7, pairs=400), seed=0)
    export(made, tmp_path / "random,test_share=0.25")
    path = tmp_path / "random,test_share=0.25.csv"
    data = build(TableSettings(str(path)), seed=1)
    assert data.inputs == made.inputs
    assert np.array_equal(data.labels, made.labels)
    assert np.array_equal(data.groups, made.groups)
    assert np.array_equal(data.splits[0].test, made.splits[0].test)

    (split,) = read(tmp_path, path.read_text().replace("split", "remark"), test_share=0.4).splits
    assert not set(made.groups[split.train]) & set(made.groups[split.test])
    assert np.bincount(made.labels[split.test]) == pytest.approx([80, 80], rel=0.1)

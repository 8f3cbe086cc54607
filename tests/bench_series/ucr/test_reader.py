import re
import shutil

import numpy as np
import pytest

from bench_core import InputError
from bench_series import read_ucr
from tests.bench_series.examples import listed

SERIES = [([0, 1, 2], [0.5, -1.25, 3]), ([0, 2], [4, 0.006]), ([0, 1], [7, 8])]
TSV = "1\t0.5\t-1.25\t3\n2\t4\tNaN\t6e-3\n1\t7\t8\tNaN\n"
CSV = TSV.replace("\t", ",")
TS_HEADER = "# A comment\n@problemName Toy\n@classLabel true 1 2\n@data\n"
ARFF_HEADER = "% A comment\n@relation Toy\n" + "@attribute a numeric\n" * 3 + "@attribute target {1,2}\n@data\n"

RELATION = "@attribute all relational\n" + "@attribute a numeric\n" * 3 + "@end all\n@attribute target {1,2}\n@data\n"


def read(folder, suffix, text, **options):
    path = folder / f"Toy_TRAIN{suffix}"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_ucr(path, **options)


SPELLINGS = {
    "tsv": (".tsv", TSV),
    "csv": (".csv", CSV),
    "aligned txt": (".txt", "   1.0000000e+00   5.0e-01  -1.25   3\n  2.0e+000   4 NaN 0.006\n 1 7 8 NaN \n"),
    "no extension": ("", CSV),
    "ts": (".ts", TS_HEADER + "0.5,-1.25,3:1\n4,?,0.006:2\n7,8:1\n"),
    "ts with stamps": (".ts", TS_HEADER + "(14,3),(10,0.5),(12,-1.25):1\n(10,4), (14,0.006):2\n(10,7),(12,8),(14,?):1"),
    "arff": (".arff", ARFF_HEADER + "0.5,-1.25,3,1\n4,?,0.006,'2'\n7, 8, ?, 1\n"),
    "windows": (".csv", "\ufeff" + CSV.replace("\n", "\r\n")),
    "blank lines and stray spaces": (".csv", "\n" + CSV.replace(",", " , ").replace("\n", " \n\n,,,\n")),
    "semicolons and decimal commas": (".csv", TSV.replace("\t", ";").replace(".", ",")),
    "title and header": (".csv", "Toy data, by the lab\n\nlabel,0,1,2\n" + CSV),
    "class last": (".csv", "t1,t2,t3,Class\n0.5,-1.25,3,1\n4,,0.006,2\n7,8,,1\n"),
    "quoted": (".csv", re.sub(r"([^,\n]+)", r'"\1"', CSV)),
    "trailing separators": (".tsv", TSV.replace("3\n", "3\t\n")),
    "empty cells": (".tsv", TSV.replace("NaN", "")),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_series(tmp_path, spelling):
    found = read(tmp_path, *SPELLINGS[spelling])
    assert (listed(found.series), found.series.length, found.labels.tolist()) == (SERIES, 3, ["1", "2", "1"])


def test_text_classes_are_kept(tmp_path):
    assert read(tmp_path, ".csv", 'café,1,2\n"up, fast",3,4\n').labels.tolist() == ["café", "up, fast"]
    assert read(tmp_path, ".csv", "target,1,2\na;b,3,4\ntarget,5,6\n").labels.tolist() == ["target", "a;b", "target"]
    assert set(read(tmp_path, ".csv", "caf\u00e9,1,2\ncafe\u0301,3,4\n").labels) == {"café"}


LONG = "id,time,value,label\n1,0,5,a\n1,1,6,a\n"
FAULTS = [
    (".tsv", TSV + "2\t1\n", "line 4: the row is truncated: it has 2 of 4 cells"),
    (".tsv", "2\t1\n" + TSV, "line 1: the row is truncated"),
    (".tsv", TSV + "2\n", "line 4: the row is truncated"),
    (".tsv", TSV + "2\t1\t2\t3\t4\n" + TSV, "line 4: the row has more than the others' 4 cells"),
    (".tsv", TSV * 20 + "2\t1\t2\t3\t4\n", "line 61: the row has more"),
    (".tsv", "Données\n".encode("latin-1") + TSV.encode(), "line 1: this is not UTF-8"),
    (".csv", CSV + "\n2,1,high,3\n", "line 5: column 3 holds 'high'"),
    (".csv", "1,x,y0,z\n" + CSV, "line 1: column 2 holds 'x'"),
    (".csv", CSV + "2,1,inf,3\n", "line 4: column 3 holds 'inf'"),
    (".csv", "1;1,234;2\n2;3;4\n", "line 1: column 2 holds '1,234'"),
    (".csv", CSV + "2,NaN,?,\n", "line 4: the series has no observation"),
    (".csv", CSV + ",1,2,3\n", "line 4: the class label is missing"),
    (".csv", CSV + "0.37,1,2,3\n", "line 4: the label 0.37 is not whole"),
    (".csv", "up,1,2\nUP,3,4\n", "line 2: the class 'UP' looks like 'up'"),
    (".csv", CSV + "Total,1,2,3\n", "line 4: the row 'Total' looks like a summary"),
    (".csv", "0,1,2\n1,5,7\n0,3,3\n", "line 1: is this a header or a series"),
    (".csv", "kind,0.0,0.5,1.0\n" + CSV * 2, "line 1: is this a header. Then set dataset.label='kind'"),
    (".csv", "label,class,a\n1,1,2\n", "column 'label' and column 'class' both fit"),
    (".csv", LONG + "1,2,7,b\n", "line 2: the series '1' has two classes"),
    (".csv", LONG + ",2,7,a\n", "line 4: the id is missing"),
    (".csv", LONG + "1,,7,a\n", "line 4: cannot read the time"),
    (".csv", "id,date,value,label\n1,01/02/2024,5,a\n", "line 2: cannot read the time '01/02/2024'"),
    (".csv", "id,time,channel,value,label\n1,0,HR,5,a\n1,0,hr,5,a\n", "line 3: the channel 'hr' looks like 'HR'"),
    (".csv", "id,time,channel,value,label\n1,0,HR,5,a\n1,0,,5,a\n", "line 3: the channel is missing"),
    (".csv", "id,time,HR,BP,label\n1,0,4,5,a\n", "If each channel is a column.*dataset.channels="),
    (
        ".csv",
        "patient,visit,hr,died\n" + "p1,0,5,no\np2,0,6,yes\n" * 2,
        "ids in column 'patient' repeat.*dataset.time=",
    ),
    (".csv", ",a,b\n" + "0,1,5\n1,2,6\n" * 2, "the index repeats"),
    (".csv", ",rec,a,label\n0,7,0.5,1\n1,8,0.5,2\n2,9,0.5,1\n", "column 'rec' may be an id"),
    (".csv", "channel,a,b,label\nHR,1,2,1\nBP,3,4,1\n", "has several channels, but no column has times"),
    (".csv", "who,time,value,label\n1,0,5,a\n", "Set dataset.id=HEADING"),
    (".txt", "Only a description.\n", "line 1: column . holds"),
    (".xlsx", "PK", "files are not read"),
    (".ts", TS_HEADER + "1,2:1\n1,2", "line 6: the row is truncated"),
    (".ts", "@equalLength true\n@seriesLength 3\n" + TS_HEADER + "1,2:1\n", "line 7: the row has 2 values"),
    (".ts", TS_HEADER + "1,2:3,4:1\n1,2:1\n", "line 6: the row has 1 channels, but the first has 2"),
    (".ts", "@dimensions 3\n" + TS_HEADER + "1:1:1\n", "line 6: the row has 2 channels, but the header says 3"),
    (".ts", "@univariate true\n" + TS_HEADER + "1:1:1\n", "line 6: the row has 2 channels, but the header says 1"),
    (".ts", TS_HEADER + "(0,1):(0,2)\n", "line 5: the row is truncated"),
    (".ts", "@targetLabel true\n@data\n1,2:0.5\n", "line 1: this is a regression set"),
    (".ts", TS_HEADER + "1,2:3\n", "line 5: the class '3' is not among"),
    (".ts", TS_HEADER + "1,high:1\n", "line 5: .*'high'"),
    (".ts", TS_HEADER + "1,2:1\n:2\n", "line 6: the series has no observation"),
    (".ts", TS_HEADER, "no series follows"),
    (".ts", TS_HEADER + "(0,1),(0,2):1\n", "line 5: the time stamp 0 appears twice"),
    (".ts", TS_HEADER + "(01/02/2024,1):1\n", "line 5: cannot read the time stamp '01/02/2024'"),
    (".ts", TS_HEADER + "(2024-01-02 10:00:00,1),(2024-01-02 10:0", "line 5: the row is truncated"),
    (".ts", TS_HEADER + "(0,1),2,(3,4):1\n", "line 5: '2' is not a pair"),
    (".arff", ARFF_HEADER + "1,2,3,1\n1,2\n", "line 9: the row is truncated"),
    (".arff", "@attribute a numeric\n@attribute y numeric\n@data\n1,2\n", "nominal, so this is a regression"),
    (".arff", RELATION + "'1,2,3\\n1,2',1\n", "line 8: the row has 2 values, but the header says 3"),
    (".arff", RELATION + "'1,2,3\\n1,2\n", "line 8: the row must be its channels in quotes"),
]


@pytest.mark.parametrize(("suffix", "text", "message"), FAULTS)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, suffix, text, message):
    with pytest.raises(InputError, match=f"Toy_TRAIN{suffix}.*{message}"):
        read(tmp_path, suffix, text)


def test_the_classes_of_a_ts_file_may_have_spaces_and_another_case(tmp_path):
    text = "@classLabel true sit walk fast\n@data\n1,2:walk fast\n3,2:Sit\n3,1:sit\n"
    assert read(tmp_path, ".ts", text).labels.tolist() == ["walk fast", "Sit", "Sit"]


def test_dates_count_from_each_series_start_and_keep_their_spacing(tmp_path):
    rows = "(2020-01-01 10:00:00,1),(2020-01-01 10:03:00,2):1\n(2024-05-05T23:59,3),(2024-05-06T00:00,4):2\n"
    series = read(tmp_path, ".ts", TS_HEADER + rows).series
    assert (listed(series), series.length) == ([([0, 3], [1, 2]), ([0, 1], [3, 4])], 4)


def test_irregular_stamps_stay_between_grid_points(tmp_path):
    series = read(tmp_path, ".ts", TS_HEADER + "(0,1),(0.01,2),(1,3):1\n(0.3,4):2\n").series
    assert (series.times.tolist(), series.length) == ([0, 0.02, 2, 0.6], 3)


def test_stamps_far_apart_need_a_choice_of_origin(tmp_path):
    text = TS_HEADER + "(1000,1),(1001,2):1\n(5000,3),(5001,4):2\n"
    with pytest.raises(InputError, match="time_origin=own"):
        read(tmp_path, ".ts", text)
    assert read(tmp_path, ".ts", text, time_origin="own").series.times.tolist() == [0, 1, 0, 1]


def test_a_set_is_found_by_folder_zip_file_or_name(tmp_path):
    folder = tmp_path / "my sets" / "é" / "Toy"
    folder.mkdir(parents=True)
    (folder / "Toy_TRAIN.tsv").write_text(TSV)
    with pytest.raises(InputError, match="lacks its TRAIN or TEST partner"):
        read_ucr(folder)
    (folder / "Toy_TEST.tsv").write_text("2\t1\t1\t1\n")
    archive = shutil.make_archive(tmp_path / "toy", "zip", tmp_path / "my sets")
    for path in (folder, folder.parent, folder / "Toy_TEST.tsv", archive):
        found = read_ucr(path)
        assert (found.name, found.first_count, listed(found.series)[:3], len(found.series)) == ("Toy", 3, SERIES, 4)
    (folder / "Other_TRAIN.tsv").write_text(TSV)
    with pytest.raises(InputError, match=r"dataset.name=: Other, Toy"):
        read_ucr(folder)
    assert read_ucr(folder, "Toy").first_count == 3


@pytest.mark.parametrize(
    "place",
    [
        "tsv/SyntheticControl",
        "legacy",
        *(f"archive/SyntheticControl/SyntheticControl_TRAIN.{s}" for s in ("ts", "txt", "arff")),
    ],
)
def test_synthetic_control_in_each_spelling(public_data, place):
    found = read_ucr(public_data / "ucr" / place)
    folder = public_data / "ucr/tsv/SyntheticControl"
    table = np.vstack([np.loadtxt(folder / f"SyntheticControl_{part}.tsv") for part in ("TRAIN", "TEST")])
    rows, labels = found.series.interpolated(), found.labels.astype(int)
    assert np.array_equal(np.column_stack([labels, rows]), table) and found.first_count == 300
    nearest = np.linalg.norm(rows[300:, None] - rows[:300], axis=2).argmin(axis=1)
    assert (labels[nearest] == labels[300:]).mean() == pytest.approx(0.88)


def test_other_archive_sets_have_their_published_shapes(public_data):
    def shape(place):
        found = read_ucr(public_data / "ucr" / place)
        return found.first_count, len(found.series) - found.first_count, found.series.length

    assert shape("tsv/ItalyPowerDemand") == (67, 1029, 24)
    assert shape("tsv/GunPoint") == (50, 150, 150)
    assert shape("tsv/DodgerLoopDay") == (78, 80, 288)
    assert shape("ts/UnitTestTimeStamps_TRAIN.ts") == (4, 0, 4)
    missing = 288 - read_ucr(public_data / "ucr/tsv/DodgerLoopDay").series.counts
    assert (missing[:78].sum(), missing[78:].sum()) == (236, 101)
    padded, ragged = (read_ucr(public_data / "ucr" / each / "PickupGestureWiimoteZ").series for each in ("tsv", "ts"))
    assert listed(padded) == listed(ragged)
    assert (len(ragged), ragged.counts.min(), ragged.counts.max()) == (100, 29, 361)

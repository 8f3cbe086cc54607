import numpy as np
import pandas as pd
import pytest

from bench_core import InputError
from bench_series import Series, read_ucr
from tests.bench_series.examples import listed
from tests.bench_series.ucr.test_reader import RELATION, TS_HEADER, read

TRACKS = [([0, 1, 2], [1, 2, 3]), ([1], [5]), ([], []), ([0, 2], [7, 9])]
LONG = "id,time,channel,value,label\np,1,2,5,1\np,0,1,1,1\np,2,1,3,1\np,1,1,2,1\nq,2,2,9,2\nq,0,2.0,6,2\nq,0,2,8,2\n"
COLUMNS = "id,time,ward,BP,HR,label\np,0,east,,1,1\np,1,east,5,2,1\np,2,east,,3,1\nq,0,west,7,,2\nq,2,west,9,,2\n"
DATES = "(2024-01-01 10:00,1),(2024-01-01 10:01,2),(2024-01-01 10:02,3):(2024-01-01 10:01,5):1\n"
SPELLINGS = {
    "ts": (".ts", TS_HEADER + "1,2,3:?,5:1\n?:7,?,9:2\n"),
    "ts with stamps": (".ts", TS_HEADER + "(0,1),(2,3),(1,2):(1,5):1\n:(0,7),(2,9):2\n"),
    "ts with dates": (".ts", TS_HEADER + DATES + ":(2025-06-01T23:59:00,7),(2025-06-02T00:01:00,9):2\n"),
    "arff": (".arff", RELATION + "'1,2,3\\n?,5,?',1\n\"?,?,?\\n7,?,9\", '2'\n"),
    "long": (".csv", LONG),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_channels(tmp_path, spelling):
    found = read(tmp_path, *SPELLINGS[spelling])
    assert (listed(found.series), found.series.channels, found.labels.tolist()) == (TRACKS, ("1", "2"), ["1", "2"])
    assert listed(read(tmp_path, *SPELLINGS[spelling], channels=[2]).series) == TRACKS[1::2]


def test_the_columns_that_are_listed_are_channels(tmp_path):
    series = read(tmp_path, ".csv", COLUMNS, channels=["HR", "BP"]).series
    assert (listed(series), series.channels) == (TRACKS, ("HR", "BP"))


def test_a_closing_total_is_no_series(tmp_path):
    with pytest.raises(InputError, match="line 9: the row 'Total' looks like a summary"):
        read(tmp_path, ".csv", f"{LONG}Total,6,11,34,10\n")


def test_a_listed_column_may_be_empty_for_a_series(tmp_path):
    assert listed(read(tmp_path, ".csv", COLUMNS, channels=["HR"]).series) == TRACKS[::2]


@pytest.mark.parametrize("channels", [["HR"], ["HR", "Temp"]])
def test_empty_cells_give_the_grid_of_a_channel_column(tmp_path, channels):
    rng = np.random.default_rng(0)
    times = np.concatenate([rng.uniform(0, 10, (2, 30)), rng.uniform(30, 40, (2, 10))], axis=1)
    rows = pd.DataFrame({"id": np.repeat([1, 2], 40), "time": times.ravel(), "value": rng.normal(size=80)})
    rows = rows.assign(channel=(["HR"] * 30 + ["Temp"] * 10) * 2, label=rows["id"])
    columns = rows.pivot(index=["id", "time", "label"], columns="channel", values="value")
    named = read(tmp_path, ".csv", rows.to_csv(index=False), channels=channels).series
    spread = read(tmp_path, ".csv", columns.to_csv(), channels=channels).series
    assert named.length == spread.length == 30 and np.array_equal(named.packed(), spread.packed())
    assert np.array_equal(named.times, spread.times)


@pytest.mark.parametrize(("text", "known"), [(LONG, "1, 2"), (COLUMNS, "BP, HR")])
def test_an_unknown_channel_is_refused_with_the_known_ones(tmp_path, text, known):
    with pytest.raises(InputError, match=f"(?s)unknown .*'pulse'.*{known}"):
        read(tmp_path, ".csv", text, channels=["pulse"])


@pytest.mark.parametrize(("names", "step"), [(("HR", "BP"), 1), ((211, 220), 0)], ids=["own clocks", "one clock"])
def test_channels_under_an_unusual_heading_are_never_mixed_in_silence(tmp_path, names, step):
    rows = [
        f"{n},{2 * time + step * k},{names[k]},{k},{n % 2}\n" for n in range(4) for time in range(3) for k in (0, 1)
    ]
    text = "id,time,sensor,value,label\n" + "".join(rows)
    with pytest.raises(InputError, match="column 'sensor' may name channels"):
        read(tmp_path, ".csv", text)
    assert [len(read(tmp_path, ".csv", text, channel=each).series.channels) for each in ("sensor", "none")] == [2, 1]


def test_a_channel_that_one_file_lacks_is_empty_there(tmp_path):
    (tmp_path / "Toy_TEST.csv").write_text("id,time,channel,value,label\nr,0,10,4,1\nr,1,2,3,1\n")
    series = read(tmp_path, ".csv", LONG).series
    assert (series.channels, listed(series[2:])) == (("1", "2", "10"), [([], []), ([1], [3]), ([0], [4])])
    (tmp_path / "Toy_TEST.ts").write_text(TS_HEADER + "1,2:1\n")
    with pytest.raises(InputError, match="have 1 channels, but 2 in"):
        read(tmp_path, *SPELLINGS["ts"])


@pytest.mark.parametrize("seed", range(5))
def test_a_shuffled_long_table_gives_the_array_that_it_was_made_from(tmp_path, seed):
    rng = np.random.default_rng(seed)
    array = np.where(rng.random((8, 3, 9)) < 0.6, rng.standard_normal((8, 3, 9)).round(3), np.nan)
    ids, channels, times = np.nonzero(~np.isnan(array))
    columns = {"id": ids, "variable": np.array(["BP", "HR", "pH"])[channels], "time": 30 * times, "label": ids % 2}
    table = pd.DataFrame(columns | {"value": array[~np.isnan(array)]}).sample(frac=1, random_state=seed)
    found = read(tmp_path, ".csv", table.to_csv(index=False))
    assert listed(found.series) == listed(Series.from_rows(array[list(map(int, found.ids))]))


def test_aeons_own_multivariate_files_are_read_as_aeon_reads_them():
    from importlib.resources import files

    from aeon.datasets import load_from_arff_file, load_from_ts_file

    for suffix, load in ((".arff", load_from_arff_file), (".ts", load_from_ts_file)):
        path = str(files("aeon.datasets") / f"data/BasicMotions/BasicMotions_TRAIN{suffix}")
        (values, labels), found = load(path), read_ucr(path)
        np.testing.assert_array_equal(found.series[:40].interpolated(), values)
        assert np.array_equal(np.char.lower(found.labels[:40]), np.char.lower(labels))


def test_public_sets_have_their_published_counts(public_data):
    vowels = read_ucr(public_data / "ucr/ts/JapaneseVowels")
    assert (vowels.first_count, vowels.series.grid_shape, len(set(vowels.labels))) == (270, (640, 12, 29), 9)
    patients = read_ucr(public_data / "physionet/set-a.csv.gz")
    assert (patients.series.grid_shape[:2], (patients.labels == "1").sum()) == ((4000, 41), 554)
    assert len(patients.series.values) == 1_672_669 - 3_671

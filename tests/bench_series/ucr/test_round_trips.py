"""What pandas, NumPy and aeon write reads back equal, or is refused with advice that leads to the right result."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from aeon.datasets import save_to_ts_file

from bench_core import InputError
from bench_series import read_ucr

SAVES = [{}, {"sep": ";", "decimal": ","}, {"sep": "\t", "lineterminator": "\r\n"}, {"sep": " ", "na_rep": "NaN"}]
SAVES += [{"quoting": 2, "encoding": "utf-8-sig"}]


def sample(seed):
    """Values with gaps, or whole ones of few levels, which could pass for classes; and classes of each type."""
    rng = np.random.default_rng(seed)
    count, length = rng.integers(8, 40), rng.integers(3, 9)
    values = rng.normal(size=(count, length)) if seed % 2 else rng.integers(3, size=(count, length))
    if seed % 4 == 1:
        values[:, 1:][rng.random((count, length - 1)) < 0.1] = np.nan
    classes = [np.array([0, 1]), np.array(["up", "down", "flat"]), np.array([-1.0, 1.0])][seed % 3]
    return values, rng.permutation(np.resize(classes, count))


def read_with_advice(path, **right):
    """A refusal must name one of the right settings, which is then given."""
    given = {}
    while True:
        try:
            return read_ucr(path, **given)
        except InputError as error:
            named = {name for name in re.findall(r"dataset\.(\w+)=", str(error)) if name in right} - given.keys()
            assert named, error
            given |= {name: right[name] for name in named}


def assert_same(found, values, labels):
    assert np.array_equal(found.series.values, values[~np.isnan(values)])
    assert np.array_equal(found.series.times, np.nonzero(~np.isnan(values))[1])
    assert found.labels.tolist() == [str(each).removesuffix(".0") for each in labels]


@pytest.mark.parametrize("seed", range(12))
def test_wide_tables_from_pandas(tmp_path, seed):
    values, labels = sample(seed)
    saves = itertools.cycle(SAVES)
    for heading, is_last, has_index, has_header, prefix in itertools.product(
        ["label", "y", "Diagnosis"], *[[False, True]] * 3, ["", "x"]
    ):
        frame = pd.DataFrame(values).add_prefix(prefix)
        frame.insert(values.shape[1] * is_last, heading, labels)
        options = next(saves)
        frame.to_csv(tmp_path / "mine.csv", index=has_index, header=has_header, **options)
        right = {"label": heading if has_header else "last" if is_last else "first"}
        right["id"] = "first" if has_index and not has_header else "none"
        try:
            assert_same(read_with_advice(tmp_path / "mine.csv", **right), values, labels)
        except AssertionError as error:
            raise AssertionError((tmp_path / "mine.csv").read_text()[:200]) from error


@pytest.mark.parametrize("seed", [0, 3, 5, 9, 11])
def test_wide_tables_from_numpy_and_aeon(tmp_path, seed):
    values, labels = sample(seed)
    header = ",".join([*(f"t{step}" for step in range(values.shape[1])), "class"])
    for columns, options, label in (
        ([labels, values], {}, "first"),
        ([labels, values], {"delimiter": "\t", "fmt": "%.17g"}, "first"),
        ([values, labels], {"delimiter": ","}, "last"),
        ([values, labels], {"delimiter": ",", "header": header}, None),
    ):
        np.savetxt(tmp_path / "mine.txt.gz", np.column_stack(columns), **options)
        assert_same(read_with_advice(tmp_path / "mine.txt.gz", label=label, id="none"), values, labels)
    save_to_ts_file(values[:, None], labels, label_type="classification", path=str(tmp_path), problem_name="own")
    assert_same(read_ucr(tmp_path / "own.ts"), values, labels)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "names",
    [("id", "time", "value", "label"), ("Patient ID", "Time (h)", "HR", "outcome"), ("rat", "age", "mass", "diet")],
)
def test_long_tables_from_pandas(tmp_path, seed, names):
    values, labels = sample(seed)
    owners, times = np.nonzero(~np.isnan(values))
    ids = [owners + 100, np.char.mod("p%d", owners)][seed % 2]
    frame = pd.DataFrame(dict(zip(names, (ids, times, values[owners, times], labels[owners]), strict=True)))
    right = dict(zip(("id", "time", "value", "label"), names, strict=True))
    for options, has_index in itertools.product(SAVES, (False, True)):
        frame.sort_values(names[1], kind="stable").to_csv(tmp_path / "long.csv", index=has_index, **options)
        assert_same(read_with_advice(tmp_path / "long.csv", **right), values, labels)


def test_repeated_times_are_averaged_and_counted_and_dates_keep_their_spacing(tmp_path):
    rows = ["007,2024-01-03,4,", "007,2024-01-01,1,a", "7,2020-05-05,9,b", "007,2024-01-01,2,", "007,2024-01-01,,"]
    (tmp_path / "long.csv").write_text("\n".join(["id,date,value,label", *rows]))
    found = read_ucr(tmp_path / "long.csv")
    assert (found.series.values.tolist(), found.series.counts.tolist()) == ([1.5, 4, 9], [2, 1])
    assert found.labels.tolist() == ["a", "b"] and "2 rows repeat" in found.reading


def test_an_id_in_both_files_is_refused(tmp_path):
    for part in ("TRAIN", "TEST"):
        (tmp_path / f"Toy_{part}.csv").write_text("id,time,value,label\np1,0,1,a\n")
    with pytest.raises(InputError, match=r"the id 'p1' is in Toy_TRAIN\.csv too"):
        read_ucr(tmp_path)

import numpy as np
import pytest

from bench_core import InputError
from bench_series import Series
from bench_series.conversion import as_series, copies
from tests.bench_series.examples import listed, ragged

GAPS = Series.from_rows([[np.nan, 2, np.nan, 6, np.nan], [1, 2, 3, 4, 5]])


def test_indexing_is_that_of_a_list():
    series, chosen = ragged(0), [4, 0, 0, -1]
    assert listed(series[np.array(chosen)]) == [listed(series)[index] for index in chosen]
    assert listed(series[1:3]) == listed(series)[1:3]
    assert len(series[np.array([], dtype=int)]) == 0


def test_interpolation_joins_observations_and_is_level_outside_them():
    assert GAPS.interpolated().tolist() == [[2, 2, 4, 6, 6], [1, 2, 3, 4, 5]]


def test_packing_pushes_values_to_the_left():
    assert GAPS.packed().tolist() == [[2, 6, 0, 0, 0], [1, 2, 3, 4, 5]]


def test_a_series_needs_an_observation():
    with pytest.raises(ValueError, match="series 1 has no observation"):
        Series.from_rows([[1, 2], [np.nan, np.nan]])


def test_channels_are_picked_and_indexed_as_in_an_array():
    array = np.random.default_rng(0).standard_normal((5, 3, 4))
    series = Series.from_rows(array, ["a", "b", "c"])
    np.testing.assert_array_equal(series[[4, 1]].pick(["c", "a"]).interpolated(), array[[4, 1]][:, [2, 0]])
    np.testing.assert_array_equal(series.pick(["b"]).packed(), array[:, 1])
    with pytest.raises(ValueError, match="3 channels: iterate over"):
        iter(series)


@pytest.mark.parametrize("seed", range(3))
def test_interpolation_is_numpys_and_an_empty_track_is_zero(seed):
    series = ragged(seed, count=20, channels=3)
    expected = [np.interp(range(7), *track) if len(track[0]) else np.zeros(7) for track in series.tracks]
    np.testing.assert_allclose(series.interpolated(), np.reshape(expected, (20, 3, 7)), atol=1e-12)


def test_arrays_of_unequal_lengths_become_series():
    series = as_series([np.array([[1, 2], [np.nan, np.nan]]), np.array([[3], [4]])])
    assert listed(series) == [([0, 1], [1, 2]), ([], []), ([0], [3]), ([0], [4])]
    for arrays in (np.ones((3, 50, 1)), [np.ones((50, 2)), np.ones((40, 2))]):
        with pytest.raises(InputError, match="Time goes along the last axis"):
            as_series(arrays)


def test_copies_agree_in_every_channel():
    rows = [[[1, 2], [np.nan] * 2], [[1, np.nan], [np.nan, 2]], [[1, 2], [np.nan] * 2], [[1, 2], [3, np.nan]]]
    assert copies(Series.from_rows(rows)).tolist() == [0, 1, 0, 3]

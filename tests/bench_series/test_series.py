import numpy as np
import pytest

from bench_series import Series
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

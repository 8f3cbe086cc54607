import numpy as np
import pytest
from scipy.stats import ks_2samp

from bench_core import InputError
from bench_series import Series, read_ucr
from bench_series.data.control_charts import control_charts
from bench_series.data.dataset import build
from bench_series.data.sampling import resample, subsample
from bench_series.settings import MAX_LENGTH, SeriesSettings
from tests.bench_series.examples import listed, ragged


def masks(data):
    split = data.splits[0]
    return [{tuple(times) for times, _ in data.inputs[side]} for side in (split.train, split.test)]


def test_training_and_test_series_each_have_one_mask():
    data = build(SeriesSettings(fraction=0.3), seed=0)
    (training,), (test,) = masks(data)
    assert len(training) == len(test) == 18 and training != test
    assert masks(build(SeriesSettings(fraction=0.3), seed=1)) != masks(data)
    complete = build(SeriesSettings(), seed=0).inputs.interpolated()
    assert np.array_equal(data.inputs.values, complete[data.inputs.owners, data.inputs.times.astype(int)])
    assert "generated" in data.name and len(data.splits[0].test) == 300


@pytest.mark.parametrize("fraction", [0.01, 0.5, 1.0])
@pytest.mark.parametrize("tested", [None, np.arange(40) % 2 == 1])
def test_each_track_keeps_its_share_and_at_least_one(fraction, tested):
    series = ragged(3, count=40, channels=3)
    thinned = subsample(series, fraction, tested, np.random.default_rng(0))
    for before, (times, values) in zip(series.tracks, thinned.tracks, strict=True):
        assert len(times) == max(len(before[0]) > 0, round(fraction * len(before[0]))) and (np.diff(times) > 0).all()
        assert set(zip(times, values, strict=True)) <= set(zip(*before, strict=True))


@pytest.mark.parametrize(("tested", "distinct"), [(np.arange(10) < 5, 2 * 3), (None, 10 * 3)])
def test_each_channel_has_masks_of_its_own_and_without_sides_each_series(tested, distinct):
    thinned = subsample(Series.from_rows(np.ones((10, 3, 40))), 0.5, tested, np.random.default_rng(0))
    assert len({tuple(times) for times, _ in thinned.tracks}) == distinct


def test_resampling_averages_cells_and_keeps_gaps():
    series = resample(Series.from_rows([[1, 3, np.nan, np.nan, 5, np.nan], [1, 2, 3, 4, 5, 6]]), 3)
    assert listed(series) == [([0, 2], [2, 5]), ([0, 1, 2], [1.5, 3.5, 5.5])]


def test_generated_charts_have_their_patterns():
    charts, patterns = control_charts(200, np.random.default_rng(0))
    means = {name: charts[np.array(patterns) == name].mean(axis=0) for name in set(patterns)}
    assert np.abs(means["normal"]).max() < 0.3
    assert np.corrcoef(means["increasing trend"], np.arange(60))[0, 1] > 0.99
    assert np.ptp(means["upward shift"][:19]) < 0.25 and np.ptp(means["upward shift"][40:]) < 0.25
    assert np.corrcoef(means["upward shift"], means["downward shift"])[0, 1] < -0.99
    assert set(np.abs(np.fft.rfft(charts[200:400])).argmax(axis=1)) == {4, 5, 6}


def test_generated_charts_resemble_the_archives(public_data):
    real = read_ucr(public_data / "ucr/tsv/SyntheticControl")
    charts, _ = control_charts(100, np.random.default_rng(0))
    for label, generated in enumerate(np.split(charts, 6), 1):
        rows = real.series.interpolated()[real.labels == str(label)]
        assert ks_2samp(np.diff(rows).std(axis=1), np.diff(generated).std(axis=1)).pvalue > 0.001


@pytest.mark.slow
def test_a_series_past_the_limit_is_refused_unless_resampled(tmp_path):
    (tmp_path / "long.csv").write_text("".join(f"{row % 2}{f',{row}.5' * (MAX_LENGTH + 1)}\n" for row in range(4)))
    with pytest.raises(InputError, match=r"(?s)limit is 100,000.*dataset.max_length"):
        build(SeriesSettings(path=str(tmp_path / "long.csv")), seed=0)
    assert build(SeriesSettings(path=str(tmp_path / "long.csv"), max_length=50), seed=0).inputs.length == 50

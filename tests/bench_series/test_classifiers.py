import numpy as np
import pytest
import torch

from bench_core import InputError, NoSettings
from bench_core.learning import DivergenceError
from bench_series import Series
from bench_series.baselines.gru_d import GruD, Network, Steps
from bench_series.baselines.summaries import Summaries, summarise
from bench_series.baselines.svm import InterpolatedSvm
from bench_series.data.sampling import resample
from bench_series.networks.bnn import Bnn
from bench_series.networks.pnn import BatchSampler, Pnn
from bench_series.networks.spnn import Spnn
from bench_series.networks.training import check_losses
from bench_series.settings import BnnSettings, GruDSettings, PnnSettings, RocketSettings, SpnnSettings
from suites.peers import textbook_gru_d
from tests.bench_series.examples import hidden_in_the_last_channel, ragged, slopes


def rocket(mini=False):
    from bench_series.baselines.rocket import InterpolatedMiniRocket, InterpolatedRocket

    return (InterpolatedMiniRocket if mini else InterpolatedRocket)(RocketSettings(kernels=840), seed=2**32 - 1)


QUICK = {"epochs": 60, "learning_rate": 0.01, "anneal": True}
CLASSIFIERS = [
    pytest.param(lambda: Bnn(BnnSettings(**QUICK), 0), id="bnn"),
    pytest.param(lambda: Bnn(BnnSettings(input="interpolated", **QUICK), 0), id="interpolated bnn"),
    pytest.param(lambda: Pnn(PnnSettings(samples=6, **QUICK), 0), id="pnn"),
    pytest.param(lambda: Spnn(SpnnSettings(samples=6, antithetic=True, **QUICK), 0), id="spnn"),
    pytest.param(lambda: GruD(GruDSettings(epochs=60, batch_size=16), 0), id="gru_d"),
    pytest.param(lambda: Summaries(NoSettings(), 0), id="summaries"),
    pytest.param(lambda: rocket(mini=True), id="minirocket", marks=pytest.mark.end_to_end),
    pytest.param(lambda: InterpolatedSvm(NoSettings(), 0), id="svm"),
    pytest.param(rocket, id="rocket", marks=pytest.mark.end_to_end),
]


@pytest.mark.parametrize("make", CLASSIFIERS)
def test_slopes_with_gaps_are_learnt(make):
    training, labels = slopes(0, count=30, missing=0.05)
    test, truth = slopes(1, missing=0.05)
    assert (make().fit(training, labels).predict(test) == truth).mean() > 0.85


@pytest.mark.filterwarnings("ignore:Data seen by instance")
@pytest.mark.parametrize("make", CLASSIFIERS)
def test_a_class_that_only_the_last_channel_reveals_is_learnt_beside_noise_and_other_units(make):
    training, labels = hidden_in_the_last_channel(0, count=90)
    test, truth = hidden_in_the_last_channel(9)
    assert (make().fit(training, labels).predict(test) == truth).mean() > 0.85


def test_a_channel_that_is_level_within_each_series_does_not_swamp_the_spnn():
    """With many series the process learns that it is certain, and its momenta would be in the thousands."""
    model = Spnn(SpnnSettings(epochs=4, samples=2, learning_rate=0.01), 0).fit(*hidden_in_the_last_channel(0, 1500))
    test, truth = hidden_in_the_last_channel(1)
    assert (model.predict(test) == truth).mean() > 0.85


def test_summaries_are_those_of_each_track():
    series = ragged(0, count=20, channels=3)
    expected = [
        [v[0], v[-1], v.min(), v.max(), v.mean(), v.std(), len(v)] if len(v) else [0] * 7 for _, v in series.tracks
    ]
    np.testing.assert_allclose(summarise(series), np.reshape(expected, (20, 21)))


@pytest.mark.parametrize(("channels", "hidden"), [(1, 8), (2, 5)])
def test_gru_d_and_its_gradients_are_the_textbook_loops(channels, hidden):
    torch.manual_seed(0)
    series = resample(ragged(1, count=200, channels=channels), 7)  # Of two channels, some series have neither.
    network = Network(channels, 3, GruDSettings(hidden=hidden)).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter)
    ours, theirs = network(Steps.of(series)), textbook_gru_d.logits(network, textbook_gru_d.padded(series))
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    gradients = (torch.autograd.grad(each.square().mean(), list(network.parameters())) for each in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


CORNERS = np.array([[0, 0], [0, 5], [5, 0], [5, 5], [9, 9], [-5, -5.0]])


@pytest.mark.parametrize("network", [Pnn, Spnn])
def test_more_classes_than_the_channels_have_points(network):
    settings = PnnSettings(epochs=80, samples=20, learning_rate=0.03, anneal=True, channels=1, beta=0.5)
    model = network(settings, 0).fit(Series.from_rows(np.tile(CORNERS, (5, 1))), np.tile(np.arange(6), 5))
    assert (model.predict(Series.from_rows(CORNERS), 1000) == np.arange(6)).sum() >= 5


@pytest.mark.filterwarnings("ignore:Data seen by instance")
@pytest.mark.parametrize("make", CLASSIFIERS[-3:])
def test_baselines_take_short_flat_series_and_classes_of_one(make):
    series = Series.from_rows(CORNERS[:3])
    assert make().fit(series, np.arange(3)).predict(series).tolist() == [0, 1, 2]


@pytest.fixture(scope="module")
def spnn():
    return Spnn(SpnnSettings(epochs=3, samples=4), 0).fit(*slopes(0))


def test_noise_in_the_logits_falls_as_the_root_of_the_budget(spnn):
    # Series this alike differ only in the noise that their content seeds.
    alike = Series.from_rows(500 + 1e-6 * np.random.default_rng(0).random((300, 10)))
    few, many = (spnn.logits(alike, budget, spnn.objective.activation).std(axis=0) for budget in (4, 64))
    np.testing.assert_allclose(few / many, 4, rtol=0.2)


def test_another_activation_meets_the_same_samples(spnn):
    def by_definition(states):
        positions, momenta = np.split(states, 2, axis=-1)
        return np.concatenate([np.logaddexp(0, 0.1 * positions) / 0.1, momenta * (1 + np.exp(-0.1 * positions))], -1)

    test, _ = slopes(1)
    expected = spnn.logits(test, 3, spnn.objective.activation)
    np.testing.assert_allclose(spnn.logits_with(test, 3, by_definition), expected, atol=1e-4)


def test_training_samples_follow_each_series_own_posterior(spnn):
    series, labels = slopes(2, count=6, missing=0.5)
    posterior, indices = spnn.posterior(series), np.array([5, 1, 3])
    batch = BatchSampler(posterior, labels, spnn.objective, PnnSettings(samples=20_000), torch.Generator())(indices)
    for index, pattern, mean in zip(indices, batch.patterns, batch.means, strict=True):
        covariance = posterior.factor(index) @ posterior.factor(index).T
        found = np.cov(batch.deviations[pattern, :, :10].T)
        np.testing.assert_allclose(found, covariance, atol=0.05 * covariance.max())
        np.testing.assert_allclose(mean, posterior.means[index], atol=1e-6)


@pytest.mark.parametrize(("network", "settings"), [(Bnn, BnnSettings), (Pnn, PnnSettings), (Spnn, SpnnSettings)])
def test_a_diverged_run_raises(network, settings):
    with pytest.raises(DivergenceError, match="Lower learning_rate"):
        network(settings(epochs=5, learning_rate=100.0), 0).fit(*slopes(0))


@pytest.mark.parametrize("losses", [[3.0, 1e4, 1.8], [2.0] * 99 + [9.0]], ids=["dead after a blow-up", "late spike"])
def test_finite_divergence_is_caught(losses):
    with pytest.raises(DivergenceError):
        check_losses(losses, classes=6)


@pytest.mark.parametrize("losses", [[60.0, 200.0], [1.79] * 200, [1e4, 0.1]], ids=["short", "no signal", "recovered"])
def test_other_runs_are_results(losses):
    assert check_losses(losses, classes=6) is None


def test_limits_are_refused_with_a_remedy():
    SpnnSettings().accepts({"length": 512})
    with pytest.raises(InputError, match=r"(?s)limit is 1,024.*dataset.max_length=512"):
        SpnnSettings().accepts({"length": 513})
    with pytest.raises(InputError, match=r"dataset.max_length=48 or less, or pick at most 9 with 'dataset.channels="):
        PnnSettings().accepts({"length": 188, "channels": ["name"] * 41})
    for length, channels in ((48, 41), (188, 9)):
        PnnSettings().accepts({"length": length, "channels": ["name"] * channels})
    with pytest.raises(InputError, match=r"(?s)unknown torch device 'cuda:99'.*cpu"):
        PnnSettings(device="cuda:99").runs_here()
    with pytest.raises(InputError, match="even number"):
        PnnSettings(samples=5, antithetic=True)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize(("network", "settings"), [(Bnn, BnnSettings), (Pnn, PnnSettings), (Spnn, SpnnSettings)])
def test_a_gpu_trains_as_the_cpu_does(network, settings):
    cpu, gpu = (network(settings(epochs=3, device=name), 0).fit(*slopes(0, missing=0.2)) for name in ("cpu", "cuda"))
    assert gpu.losses == pytest.approx(cpu.losses, rel=1e-2)
    assert (gpu.predict(slopes(1)[0]) == cpu.predict(slopes(1)[0])).mean() > 0.9

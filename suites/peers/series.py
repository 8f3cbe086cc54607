"""Training against the literal algorithms, and the UCR readers against aeon's."""

import os
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from aeon.datasets import load_from_arff_file, load_from_ts_file, load_from_tsv_file

from bench_core.learning import batch_size_for, train
from bench_series import Series, read_ucr
from bench_series.baselines import gru_d
from bench_series.data.dataset import build
from bench_series.networks.objective import Batch
from bench_series.networks.pnn import BatchSampler, Pnn
from bench_series.networks.spnn import Spnn
from bench_series.settings import GruDSettings, PnnSettings, SeriesSettings
from bench_series.ucr.reader import UcrSet
from suites.peers import literal_network, textbook_gru_d
from suites.peers.comparison import Comparison

AEON_READERS = {".tsv": load_from_tsv_file, ".ts": load_from_ts_file, ".arff": load_from_arff_file}
PARTS = ("TRAIN", "TEST")


def comparisons(seed: int) -> Iterator[Comparison]:
    data = build(SeriesSettings(fraction=0.5), seed)
    rows = data.splits[0].train
    charts, labels = data.inputs[rows], np.unique(data.labels, return_inverse=True)[1][rows]
    stretched = Series(charts.offsets, 2 * charts.times, charts.values, 2 * charts.length)
    for series, epochs in ((charts, 20), (stretched, 5)):
        for network in (Pnn, Spnn):
            # Briefly trained, so that both sides exponentiate matrices that have grown.
            trained = network(PnnSettings(epochs=epochs, samples=10), seed).fit(series, labels)
            yield _training_step(trained, series, labels, seed)
    yield _gru_epoch(charts, labels, "300 control charts, half kept")
    rng = np.random.default_rng(seed)
    sparse = np.where(rng.random((2048, 40, 64)) < 0.15, rng.standard_normal((2048, 40, 64)), np.nan)
    yield _gru_epoch(Series.from_rows(sparse), np.arange(2048) % 2, "2,048 series of 40 sparse channels")
    with TemporaryDirectory() as folder:
        for count, length in ((300, 60), (1000, 500)):
            _write_set(Path(folder), count, length, np.random.default_rng(seed))
            for suffix in AEON_READERS:
                yield _reading(Path(folder, f"Walks_TRAIN{suffix}"), f"2 × {count:,} series of {length}")
    real = Path(os.environ.get("BENCH_DATA", "$BENCH_DATA"), "ucr/tsv/GunPoint/GunPoint_TRAIN.tsv")
    if real.exists():
        yield _reading(real, "GunPoint")
        yield _reading(real.parents[2] / "ts/JapaneseVowels/JapaneseVowels_TRAIN.ts", "JapaneseVowels")
    else:
        print(f"series: the rows on real sets are left out, because {real} is absent")


def _training_step(model: Pnn, series: Series, labels: Any, seed: int) -> Comparison:
    """One Adam step on the paper's objective: 50 series of 100 samples. The process is conditioned beforehand."""
    paper = PnnSettings()
    indices = np.random.default_rng(seed).permutation(len(series))[: paper.batch_size]
    posterior = model.posterior(series)
    draw = BatchSampler(posterior, labels, model.objective, paper, torch.Generator().manual_seed(seed))
    ours, theirs = deepcopy(model.network), deepcopy(model.network)

    factors = torch.tensor(np.array([posterior.factor(index) for index in indices]))
    lower = factors.float()
    inverse_lower = torch.linalg.cholesky(torch.cholesky_inverse(factors)).float() if model.symplectic else None

    def literal_loss() -> torch.Tensor:
        states = literal_network.sample(draw.means[indices], lower, inverse_lower, paper.channels, paper.samples)
        logits = literal_network.logits(states, [*theirs.blocks], [*theirs.biases], paper.beta)
        return torch.nn.functional.cross_entropy(logits, draw.labels[indices])

    return Comparison(
        f"{type(model).__name__.upper()} step, the paper's objective, length {series.length}",
        "the literal algorithm",
        4,
        _stepper(ours, lambda: model.objective.loss(ours(), draw(indices))),
        _stepper(theirs, literal_loss),
        lambda *_: _same_gradients(model, draw(indices)),
    )


def _gru_epoch(series: Series, labels: Any, what: str) -> Comparison:
    """The peer's padded tensor is made beforehand; our steps are made for each batch."""
    ours = gru_d.Network(len(series.channels), int(labels.max()) + 1, GruDSettings())
    theirs, table, targets = deepcopy(ours), textbook_gru_d.padded(series), torch.tensor(labels)

    def epoch(network: gru_d.Network, logits: Callable[[Any], torch.Tensor]) -> Callable[[], list[float]]:
        optimiser = torch.optim.Adam(network.parameters(), fused=True)

        def loss(rows: Any) -> Iterator[torch.Tensor]:
            yield torch.nn.functional.cross_entropy(logits(rows), targets[rows])

        return lambda: list(train(optimiser, loss, [np.arange(len(series))], batch_size_for(len(series))))

    def agree(*_: Any) -> bool:
        return torch.allclose(ours.eval()(gru_d.Steps.of(series)), textbook_gru_d.logits(ours, table), atol=1e-4)

    return Comparison(
        f"GRU-D epoch, {what}",
        "a textbook torch loop",
        2,
        epoch(ours, lambda rows: ours(gru_d.Steps.of(series[rows]))),
        epoch(theirs, lambda rows: textbook_gru_d.logits(theirs, table[rows])),
        agree,
    )


def _stepper(network: torch.nn.Module, loss: Callable[[], torch.Tensor]) -> Callable[[], None]:
    optimiser = torch.optim.Adam(network.parameters(), fused=True)

    def step() -> None:
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()

    return step


def _same_gradients(model: Pnn, batch: Batch) -> bool:
    """The timed steps draw their own noise, so the two sides are compared here, on the same samples."""
    network = model.network
    loss = model.objective.loss(network(), batch)
    ours = [loss.detach(), *torch.autograd.grad(loss, [*network.blocks, *network.biases])]
    theirs = literal_network.loss_and_gradients(
        literal_network.states_of(batch), batch.labels, [*network.blocks], [*network.biases], model.settings.beta
    )
    return all((mine - other).norm() <= 1e-3 * other.norm() for mine, other in zip(ours, theirs, strict=True))


def _reading(train_file: Path, what: str) -> Comparison:
    files = [train_file.with_name(train_file.name.replace("TRAIN", part)) for part in PARTS]
    reader = AEON_READERS[train_file.suffix]
    return Comparison(
        f"Reading UCR {train_file.suffix}, {what}",
        "aeon",
        1,
        partial(read_ucr, train_file),
        lambda: [reader(str(file)) for file in files],
        _same_set,
    )


def _same_set(ours: UcrSet, theirs: list[tuple[Any, Any]]) -> bool:
    values = np.concatenate([series.ravel() for collection, _ in theirs for series in collection])
    same_labels = np.array_equal(ours.labels.astype(int), np.concatenate([labels for _, labels in theirs]).astype(int))
    return same_labels and np.allclose(ours.series.values, values, rtol=1e-12, atol=0)


def _write_set(folder: Path, count: int, length: int, rng: np.random.Generator) -> None:
    """Random walks with the archive's eight digits, in three spellings."""
    ts = f"@problemName Walks\n@timeStamps false\n@univariate true\n@equalLength true\n@seriesLength {length}\n"
    arff = "@relation Walks\n" + "".join(f"@attribute att{step} numeric\n" for step in range(length))
    for part in PARTS:
        walks = rng.standard_normal((count, length)).cumsum(axis=1) / np.sqrt(length)
        rows = [(",".join(f"{value:.8g}" for value in walk), 1 + index % 2) for index, walk in enumerate(walks)]
        texts = {
            ".tsv": "".join(f"{label},{row}\n" for row, label in rows).replace(",", "\t"),
            ".ts": f"{ts}@classLabel true 1 2\n@data\n" + "".join(f"{row}:{label}\n" for row, label in rows),
            ".arff": f"{arff}@attribute target {{1,2}}\n@data\n" + "".join(f"{row},{label}\n" for row, label in rows),
        }
        for suffix, text in texts.items():
            (folder / f"Walks_{part}{suffix}").write_text(text)

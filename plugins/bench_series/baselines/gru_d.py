"""`gru_d`: the recurrent network of Che et al. (2018), which knows what is missing and since when."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import hardtanh, linear

from bench_core import Metric, compiled
from bench_core.learning import Schedule, batch_size_for, seeded_torch, train_with_holdout
from bench_series.baselines.recurrence import last_states
from bench_series.data.sampling import resample
from bench_series.scaling import Scaling
from bench_series.series import Floats, Series
from bench_series.settings import GruDSettings

WILDEST = 5.0
"""Values are clipped to this many standard deviations, as one mistyped value would swamp the state."""
PATIENCE_BATCHES = 400
STEPS_AT_ONCE = 8192


class Steps(NamedTuple):
    """The grid points at which a series has any observation, of all series end to end. Columns are channels."""

    offsets: NDArray[np.int64]
    latest: Tensor
    """The value now, or else the last one, or else 0."""
    observed: Tensor
    waits: Tensor
    """The time since the channel's previous observation, or the series' first step. The whole grid takes 1."""

    @classmethod
    def of(cls, series: Series) -> Steps:
        """From series whose times are whole."""
        offsets, table = _steps(series.offsets, series.times, series.values, len(series.channels), series.length)
        return cls(offsets, *torch.from_numpy(table)[:, : offsets[-1]])


class Network(nn.Module):
    def __init__(self, channels: int, classes: int, settings: GruDSettings) -> None:
        super().__init__()
        self.input_rates = nn.Parameter(torch.rand(channels))
        self.input_offsets = nn.Parameter(torch.zeros(channels))
        self.state_rates = nn.Linear(channels, settings.hidden)
        self.cell = nn.GRUCell(2 * channels, settings.hidden)
        self.head = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(settings.hidden, classes))
        # The units start with memories of all lengths (Tallec and Ollivier 2018); torch's would halve at each step.
        with torch.no_grad():
            self.cell.bias_ih.view(3, -1)[1] = (1 + settings.steps * torch.rand(settings.hidden)).log()
            self.state_rates.weight.abs_().mul_(0.1 / math.sqrt(channels))
            self.state_rates.bias.zero_()

    def forward(self, steps: Steps) -> Tensor:
        kept = _decay(torch.addcmul(self.input_offsets, self.input_rates, steps.waits))
        present = steps.latest * steps.observed
        values = torch.addcmul(present, steps.latest - present, kept)  # The others decay toward the mean, which is 0.
        drives = linear(torch.cat([values, steps.observed], 1), self.cell.weight_ih, self.cell.bias_ih)
        decays = _decay(self.state_rates(steps.waits))
        return self.head(last_states(drives, decays, self.cell.weight_hh, self.cell.bias_hh, steps.offsets))


class GruD:
    def __init__(self, settings: GruDSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def fit(
        self, inputs: Series, labels: NDArray[np.integer], groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> Self:
        settings, self.scaling = self.settings, Scaling.of(inputs)
        series = self._on_steps(inputs)
        batch_size = settings.batch_size or batch_size_for(len(labels))
        patience = settings.patience or math.ceil(PATIENCE_BATCHES / math.ceil(len(labels) / batch_size))
        schedule = Schedule(settings.epochs, patience, batch_size, settings.learning_rate)

        def logits(rows: NDArray[np.integer]) -> Tensor:
            return self.network(Steps.of(series[rows])) if self.network.training else self._logits(series[rows])

        with seeded_torch(self.seed):
            self.network = Network(len(inputs.channels), int(labels.max()) + 1, settings)
            self.stop = train_with_holdout(self.network, logits, labels, groups, metric, schedule, self.seed)
        return self

    def fit_and_validate(self, inputs: Series, labels: NDArray, groups: NDArray | None, metric: Metric) -> float:
        return self.fit(inputs, labels, groups, metric).stop.validation

    def predict(self, inputs: Series) -> NDArray[np.integer]:
        return self._logits(self._on_steps(inputs)).argmax(1).numpy()

    def predict_proba(self, inputs: Series) -> Floats:
        return self._logits(self._on_steps(inputs)).double().softmax(1).numpy()

    def details(self) -> dict[str, Any]:
        return {"best_epoch": self.stop.best_epoch}

    def _on_steps(self, inputs: Series) -> Series:
        return resample(self.scaling(inputs), min(inputs.length, self.settings.steps))

    @torch.inference_mode()
    def _logits(self, series: Series) -> Tensor:
        size = max(1, STEPS_AT_ONCE // series.length)
        if len(series) <= size:
            return self.network(Steps.of(series))
        return torch.cat([self._logits(series[start : start + size]) for start in range(0, len(series), size)])


def _decay(rates: Tensor) -> Tensor:
    return hardtanh(rates, 0, 30).neg_().exp_()  # Its gradient is quicker than that of clamp.


@compiled
def _steps(
    tracks: NDArray[np.int64], times: Floats, values: Floats, channels: int, length: int
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    count = (len(tracks) - 1) // channels
    offsets = np.zeros(count + 1, dtype=np.int64)
    table = np.empty((3, min(count * length, len(times)), channels), dtype=np.float32)
    for series in range(count):
        cells, is_step = np.full((length, channels), np.nan), np.zeros(length, dtype=np.bool_)
        for channel in range(channels):
            for at in range(tracks[series * channels + channel], tracks[series * channels + channel + 1]):
                cells[int(times[at]), channel] = min(max(values[at], -WILDEST), WILDEST)
                is_step[int(times[at])] = True
        step, latest, seen_at = offsets[series], np.zeros(channels), np.full(channels, is_step.argmax())
        for point in range(length):
            if not is_step[point]:
                continue
            for channel in range(channels):
                is_observed = not np.isnan(cells[point, channel])
                table[2, step, channel] = (point - seen_at[channel]) / length
                if is_observed:
                    latest[channel], seen_at[channel] = cells[point, channel], point
                table[0, step, channel], table[1, step, channel] = latest[channel], is_observed
            step += 1
        offsets[series + 1] = step
    return offsets, table

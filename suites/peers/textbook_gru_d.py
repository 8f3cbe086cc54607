"""GRU-D as it is usually written: a loop over the steps of a padded batch, around torch's `GRUCell`.

It is the peer of `gru_d`, and the definition that the tests hold it to. It uses the same parameters.
"""

import numpy as np
import torch
from torch import Tensor

from bench_series import Series
from bench_series.baselines.gru_d import WILDEST, Network


def padded(series: Series) -> Tensor:
    """Shape (series, length, channels), with NaN where nothing was observed."""
    table = np.full((len(series.counts), series.length), np.nan, dtype=np.float32)
    table[series.owners, series.times.astype(int)] = series.values.clip(-WILDEST, WILDEST)
    return torch.from_numpy(table.reshape(len(series), -1, series.length)).mT.contiguous()


def logits(network: Network, table: Tensor) -> Tensor:
    count, length, channels = table.shape
    state = torch.zeros(count, network.cell.hidden_size)
    last, wait = torch.zeros(2, count, channels)
    begun = torch.zeros(count, 1, dtype=torch.bool)
    for values in table.unbind(1):
        observed = ~values.isnan()
        is_step = observed.any(1, keepdim=True)
        wait = wait + begun / length
        kept = torch.exp(-torch.relu(network.input_rates * wait + network.input_offsets))
        imputed = torch.where(observed, values, kept * last)
        decayed = torch.exp(-torch.relu(network.state_rates(wait))) * state
        state = torch.where(is_step, network.cell(torch.cat([imputed, observed], 1), decayed), state)
        last, wait, begun = torch.where(observed, values, last), wait * ~observed, begun | is_step
    return network.head(state)

"""The `device` setting."""

import torch

from bench_core import unknown


def find_device(name: str) -> torch.device:
    """The torch device of that name, if this machine has it."""
    names = ["cpu"]
    if torch.accelerator.is_available() and (accelerator := torch.accelerator.current_accelerator()):
        names += [accelerator.type, *(f"{accelerator.type}:{i}" for i in range(torch.accelerator.device_count()))]
    if name not in names:
        raise unknown("torch device", name, names)
    return torch.device(name)

"""Control charts, generated from the formulas of Alcock and Manolopoulos (1999)."""

import numpy as np

from bench_series.series import Floats

LENGTH = 60
PATTERNS = ("normal", "cyclic", "increasing trend", "decreasing trend", "upward shift", "downward shift")


def control_charts(per_class: int, rng: np.random.Generator) -> tuple[Floats, list[str]]:
    """Charts of shape (6 × per_class, 60) and their patterns, each z-normalised as in the UCR archive."""
    time = np.arange(1, LENGTH + 1)

    def draw(low: float, high: float) -> Floats:
        return rng.uniform(low, high, (per_class, 1))

    def trend() -> Floats:
        return draw(0.2, 0.5) * time

    def shift() -> Floats:
        return draw(7.5, 20) * (time >= draw(LENGTH / 3, 2 * LENGTH / 3))

    cycle = draw(10, 15) * np.sin(2 * np.pi * time / draw(10, 15))
    signals = np.concatenate([np.zeros_like(cycle), cycle, trend(), -trend(), shift(), -shift()])
    charts = 30 + 2 * rng.uniform(-3, 3, signals.shape) + signals
    normalised = (charts - charts.mean(axis=1, keepdims=True)) / charts.std(axis=1, ddof=1, keepdims=True)
    return normalised, np.repeat(PATTERNS, per_class).tolist()

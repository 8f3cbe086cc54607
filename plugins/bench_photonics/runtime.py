"""The time that a Gaussian boson sampler would take: Eq. 45 of Sureka and Guha (arXiv:2402.03524)."""

from collections.abc import Mapping

from bench_photonics.settings import LAYER_CM, DeviceSettings

REFRACTIVE_INDEX = 1.44
LIGHT_CM_PER_SECOND = 3e10


def device_seconds(settings: DeviceSettings, workload: Mapping[str, float]) -> float:
    """From the raw graphs to the label. Each graph of a pair has a device of its own, so their shots overlap."""
    pulses = (workload["shots"] - 1) / settings.repetition_hz
    transit = workload["modes"] * LAYER_CM * REFRACTIVE_INDEX / LIGHT_CM_PER_SECOND
    return workload["takagi_seconds"] + settings.reprogramming_seconds + pulses + transit + workload["svm_seconds"]

"""The time that a Gaussian boson sampler would take: Eq. 45 of Sureka and Guha (arXiv:2402.03524)."""

from collections.abc import Mapping

from bench_core import DeviceTime
from bench_photonics.settings import LAYER_CM, DeviceSettings

REFRACTIVE_INDEX = 1.44
LIGHT_CM_PER_SECOND = 3e10


def device_time(settings: DeviceSettings, workload: Mapping[str, float]) -> DeviceTime:
    """From the raw graphs to the label. Each graph of a pair has a device of its own, so their shots overlap."""
    loading = {
        "the Takagi decomposition": workload["takagi_seconds"],
        "reprogramming": settings.reprogramming_seconds,
        "the light's transit": transit_seconds(workload["modes"]),
    }
    fit_seconds = None
    if "training_shots" in workload:
        training_input = DeviceTime(loading, workload["training_shots"] - 1, settings.repetition_hz)
        fit_seconds = workload["training_inputs"] * training_input.seconds + workload["training_svm_seconds"]
    stages = loading | {"the SVM": workload["svm_seconds"]}
    return DeviceTime(stages, workload["shots"] - 1, settings.repetition_hz, fit_seconds)


def transit_seconds(layers: float) -> float:
    return layers * LAYER_CM * REFRACTIVE_INDEX / LIGHT_CM_PER_SECOND

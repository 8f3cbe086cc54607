"""The time that an optical network would take. Neither paper gives it: this extends the GBS device's model."""

from collections.abc import Mapping

from bench_photonics.network.settings import NetworkDeviceSettings
from bench_photonics.runtime import LIGHT_CM_PER_SECOND, REFRACTIVE_INDEX
from bench_photonics.settings import LAYER_CM


def device_seconds(settings: NetworkDeviceSettings, workload: Mapping[str, float]) -> float:
    """From the raw series to its last sample. A sample is one pulse, and every gate is as long as a beam splitter."""
    classical = workload["front_end_seconds"] + workload["preparation_seconds"]
    pulses = (workload["samples"] - 1) / settings.repetition_hz
    transit = workload["depth"] * LAYER_CM * REFRACTIVE_INDEX / LIGHT_CM_PER_SECOND
    return classical + settings.reprogramming_seconds + pulses + transit


def caveat(settings: NetworkDeviceSettings, workload: Mapping[str, float]) -> str:
    if max(workload["preparation_squeezing_db"], workload["layer_squeezing_db"]) <= settings.max_squeezing_db:
        return ""
    return f"the network needs more squeezing than the device's {settings.max_squeezing_db:g} dB"

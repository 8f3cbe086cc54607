"""The time that an optical network would take. Neither paper gives it: this extends the GBS device's model."""

from collections.abc import Mapping

from bench_core import DeviceTime
from bench_photonics.network.settings import NetworkDeviceSettings
from bench_photonics.runtime import transit_seconds


def device_time(settings: NetworkDeviceSettings, workload: Mapping[str, float]) -> DeviceTime:
    """From the raw series to its last sample. A sample is one pulse, and every gate is as long as a beam splitter."""
    stages = {
        "the Gaussian process": workload["front_end_seconds"],
        "compiling the state preparation": workload["preparation_seconds"],
        "reprogramming": settings.reprogramming_seconds,
        "the light's transit": transit_seconds(workload["depth"]),
    }
    return DeviceTime(stages, workload["samples"] - 1, settings.repetition_hz)


def caveat(settings: NetworkDeviceSettings, workload: Mapping[str, float]) -> str:
    if max(workload["preparation_squeezing_db"], workload["layer_squeezing_db"]) <= settings.max_squeezing_db:
        return ""
    return f"the network needs more squeezing than the device's {settings.max_squeezing_db:g} dB"

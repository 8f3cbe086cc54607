"""Registration."""

from collections.abc import Iterator

from bench_core import RuntimeSpec, SectionSpec, hookimpl
from bench_photonics.network.settings import RUNTIME, NetworkDeviceSettings

BENCH_API = 1


@hookimpl
def register_runtimes() -> Iterator[RuntimeSpec]:
    yield RuntimeSpec(
        RUNTIME,
        "bench_photonics.network.runtime:device_time",
        "network",
        NetworkDeviceSettings,
        "The modelled time, gates and squeezing of a semi-classical network on an optical device.",
        probe="bench_photonics.network.probe:probe",
        probe_settings=("order", "trotter_steps"),
        caveat="bench_photonics.network.runtime:caveat",
    )


@hookimpl
def register_sections() -> Iterator[SectionSpec]:
    yield SectionSpec("optical_network", "bench_photonics.network.section:section")

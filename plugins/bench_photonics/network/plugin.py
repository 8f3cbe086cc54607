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
        "An optical circuit that runs the semi-classical network. Its time includes the measured CPU work of each "
        "decision: the Gaussian process, and compiling the input state.",
        probe="bench_photonics.network.probe:probe",
        probe_settings=("order", "trotter_steps"),
        caveat="bench_photonics.network.runtime:caveat",
    )


@hookimpl
def register_sections() -> Iterator[SectionSpec]:
    yield SectionSpec("optical_network", "bench_photonics.network.section:section")

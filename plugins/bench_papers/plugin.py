"""Registration of the report sections that judge each paper's claims."""

from collections.abc import Iterator
from functools import partial

from bench_core import SectionSpec, hookimpl

BENCH_API = 1


@hookimpl
def register_sections() -> Iterator[SectionSpec]:
    by_accuracy = partial(SectionSpec, metrics=("accuracy",))
    yield by_accuracy("gbs_claims", "bench_papers.sureka_guha.section:claims_section", kinds=("graph_pair",))
    yield by_accuracy("gbs_device", "bench_papers.sureka_guha.device:device_section", kinds=("graph_pair",))
    yield by_accuracy("gbs_crossing", "bench_papers.sureka_guha.crossing:crossing_section", kinds=("graph_pair",))
    yield by_accuracy("gbs_kernels", "bench_papers.anteneh_pfister.section:section", kinds=("graph",))
    yield by_accuracy("series_paper", "bench_papers.bondesan_welling.section:section", kinds=("series",))

"""Registration of the report sections that judge each paper's claims."""

from collections.abc import Iterator

from bench_core import SectionSpec, hookimpl

BENCH_API = 1


@hookimpl
def register_sections() -> Iterator[SectionSpec]:
    yield SectionSpec("gbs_claims", "bench_papers.sureka_guha.section:claims_section", kinds=("graph_pair",))
    yield SectionSpec("gbs_device", "bench_papers.sureka_guha.device:device_section", kinds=("graph_pair",))
    yield SectionSpec("series_paper", "bench_papers.bondesan_welling.section:section", kinds=("series",))

"""Registration."""

from collections.abc import Iterator
from dataclasses import dataclass

from bench_core import ClassifierSpec, InputError, hookimpl

BENCH_API = 1


@dataclass(frozen=True)
class FileSettings:
    path: str | None = None
    """{name} and {seed} in it stand for those of each dataset."""

    def required_path(self, classifier: str) -> str:
        if self.path is None:
            raise InputError(f"the classifier '{classifier}' needs a file: classifier.{classifier}.path=FILE")
        return self.path


@hookimpl
def register_classifiers() -> Iterator[ClassifierSpec]:
    for name, estimator, summary in (
        ("gram", "GramSvm", "A kernel matrix that was computed elsewhere, with the SVM."),
        ("predictions", "Replay", "A table of answers that were computed elsewhere."),
    ):
        module = f"bench_core.elsewhere.{name}"
        yield ClassifierSpec(
            name, f"{module}:{estimator}", (), FileSettings, summary, inputs=f"{module}:read", timed=False
        )

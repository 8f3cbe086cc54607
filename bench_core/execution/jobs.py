"""What goes to a guarded process, and what comes back. Both are plain data, never a plugin's classes."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from bench_core.evaluate.cores import SpareCores
from bench_core.evaluate.evaluation import Evaluation
from bench_core.execution.fingerprints import Code
from bench_core.execution.usage import Usage
from bench_core.plugin.registry import Origin, Registry
from bench_core.store.records import Status


class Task(Protocol):
    @property
    def settings(self) -> dict[str, Any]: ...

    def perform(self, registry: Registry) -> Any: ...


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_gib: float
    threads: int


@dataclass(frozen=True)
class Job[T: Task]:
    """A task, to be performed with a registry of the plugins in `origins`."""

    task: T
    origins: tuple[Origin, ...]
    code: Code
    limits: Limits

    @property
    def spare(self) -> SpareCores:
        return self.task.spare if isinstance(self.task, Evaluation) else SpareCores()

    def sharing(self, spare: SpareCores) -> Job:
        """The job, with leave to borrow these cores if it can use them."""
        if not isinstance(self.task, Evaluation):
            return self
        return Job(replace(self.task, spare=spare), self.origins, self.code, self.limits)


@dataclass(frozen=True)
class Outcome:
    status: Status
    value: Any = None
    message: str = ""
    traceback: str = ""
    bad_input: bool = False
    """Whether the error was an `InputError`."""
    interrupted: bool = False
    """Whether something outside ended it, as when a cluster takes a node back."""
    usage: Usage | None = None
    peak_memory_bytes: int | None = None
    host: str = ""
    machine: dict[str, Any] = field(default_factory=dict)

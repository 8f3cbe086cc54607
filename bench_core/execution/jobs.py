"""What goes to a guarded process, and what comes back. Both are plain data, never a plugin's classes."""

from dataclasses import dataclass, field
from typing import Any

from bench_core.execution.fingerprints import Code
from bench_core.plugin.registry import Origin


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_gib: float
    threads: int


@dataclass(frozen=True)
class Job:
    """Call `function(registry, **arguments)`, with a registry of the plugins in `origins`."""

    function: str
    arguments: dict[str, Any]
    origins: tuple[Origin, ...]
    code: Code
    limits: Limits


@dataclass(frozen=True)
class Outcome:
    status: str
    """ok, bad_input, error, timeout, out_of_memory, crashed or code_mismatch."""
    value: Any = None
    message: str = ""
    traceback: str = ""
    peak_memory_bytes: int | None = None
    host: str = ""
    machine: dict[str, Any] = field(default_factory=dict)

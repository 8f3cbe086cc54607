"""The inside of a guarded process."""

import platform
import re
import traceback
from pkgutil import resolve_name

from bench_core.errors import InputError
from bench_core.execution.jobs import Job, Outcome
from bench_core.plugin.registry import Registry, describe


def perform(job: Job) -> Outcome:
    try:
        if differences := job.code.differences():
            return Outcome(
                "code_mismatch",
                message=f"the code on {platform.node()} differs from the code that this run was planned with, in "
                f"{', '.join(differences)}. Install the same code there, or leave it unedited during a run.",
            )
        registry = Registry(job.origins)
        for name, cause in registry.broken.items():
            return Outcome("error", message=f"the plugin '{name}' failed to load: {cause}")
        return Outcome("ok", resolve_name(job.function)(registry, **job.arguments))
    except BaseException as error:
        status = "out_of_memory" if isinstance(error, MemoryError) else "error"
        return Outcome(
            "bad_input" if isinstance(error, InputError) else status,
            message=describe(error),
            # Results get published, so the folders on the way to each file are left out.
            traceback=re.sub(r'File "[^"]*/', 'File "', traceback.format_exc(limit=-20)),
        )

"""The inside of a guarded process."""

import platform
import re
import traceback

from bench_core.errors import InputError
from bench_core.execution.jobs import Job, Outcome
from bench_core.plugin.registry import Registry, describe
from bench_core.store.records import Status


def perform(job: Job) -> Outcome:
    try:
        if differences := job.code.differences():
            return Outcome(
                Status.CODE_MISMATCH,
                message=f"the code on {platform.node()} differs from the code that this run was planned with, in "
                f"{', '.join(differences)}. Install the same code there, or leave it unedited during a run.",
            )
        registry = Registry(job.origins)
        for name, cause in registry.broken.items():
            return Outcome(Status.ERROR, message=f"the plugin '{name}' failed to load: {cause}")
        return Outcome(Status.OK, job.task.perform(registry))
    except BaseException as error:
        return Outcome(
            Status.OUT_OF_MEMORY if isinstance(error, MemoryError) else Status.ERROR,
            bad_input=isinstance(error, InputError),
            message=describe(error),
            # Results get published, so the folders on the way to each file are left out.
            traceback=re.sub(r'File "[^"]*/', 'File "', traceback.format_exc(limit=-20)),
        )

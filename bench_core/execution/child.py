"""The inside of a guarded process."""

import re
import traceback

from bench_core.errors import InputError
from bench_core.execution.jobs import Job, Outcome
from bench_core.plugin import helpers
from bench_core.plugin.registry import Registry, describe
from bench_core.store.records import Status


def perform(job: Job) -> Outcome:
    try:
        for folder in reversed(job.code.folders):
            helpers.put_first(folder)
        registry = Registry(reversed(job.origins))  # The job's own plugin comes last, so that its helpers stay first.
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

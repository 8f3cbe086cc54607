"""A worker's checks that a job runs the planned code, and that nothing which it uses changes under it."""

import platform
from dataclasses import dataclass, replace
from pathlib import Path

from bench_core.execution.jobs import Job, Outcome
from bench_core.execution.observation import Observed, Signature, signature_of
from bench_core.execution.usage import Files, texts_in
from bench_core.store.records import Status


@dataclass(frozen=True)
class _Checked:
    """Source files that were as planned, for as long as they keep these signatures."""

    signatures: dict[Path, Signature]

    @property
    def holds(self) -> bool:
        return all(signature_of(str(path)) == signature for path, signature in self.signatures.items())


class Verifier:
    def __init__(self) -> None:
        self._checked: dict[str, _Checked] = {}
        self._hashes: dict[str, str] = {}

    def before(self, job: Job) -> Outcome | None:
        """A mismatch, if the code here is not the planned one."""
        if (checked := self._checked.get(_identity(job))) and checked.holds:
            return None
        signatures = {path: signature_of(str(path)) for path in job.code.trace().files.values()}
        if differences := job.code.differences(job.code.trace()):
            return Outcome(
                Status.CODE_MISMATCH,
                message=f"the code on {platform.node()} differs from the code that this run was planned with, in "
                f"{', '.join(differences)}. Install the same code there, or leave it unedited during a run.",
            )
        self._checked[_identity(job)] = _Checked(signatures)
        return None

    def named_files(self, job: Job) -> list[str]:
        """What native code or another program may open unseen: the files that the settings or the sources name."""
        return list(self._files(job).candidates({*job.code.file_names, *texts_in(job.task.settings)}))

    def after(self, job: Job, outcome: Outcome, observed: Observed) -> Outcome:
        """The outcome with what it used, or a mismatch."""
        checked = self._checked[_identity(job)]
        usage, changed = self._files(job).usage(observed, checked.signatures)
        changed += [path.name for path, was in checked.signatures.items() if signature_of(str(path)) != was]
        if changed:
            message = f"{', '.join(changed)} changed while it ran. Leave its files alone during a run."
            return Outcome(Status.CODE_MISMATCH, message=message, peak_memory_bytes=outcome.peak_memory_bytes)
        return replace(outcome, usage=usage)

    def _files(self, job: Job) -> Files:
        return Files(job.origins, self._hashes)


def _identity(job: Job) -> str:
    return repr([job.code.files, job.code.versions, job.code.folders])

"""The cores that a run's workers leave idle, which a cell may borrow for its folds."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

_FREE = "free"


@dataclass(frozen=True)
class SpareCores:
    """A folder with a file for each such core, named for the process that has it. Renaming is atomic."""

    folder: str | None = None

    def offer(self) -> None:
        if self.folder:
            Path(self.folder, f"{uuid4().hex}.{_FREE}").touch()

    def borrow(self) -> bool:
        """Whether this process got one more."""
        for path in self._held_by(_FREE):
            with suppress(FileNotFoundError):  # Another was quicker.
                path.rename(path.with_suffix(f".{os.getpid()}"))
                return True
        return False

    def lent_to(self, process: int) -> int:
        return len(self._held_by(str(process)))

    def reclaim(self, process: int) -> None:
        for path in self._held_by(str(process)):
            with suppress(FileNotFoundError):  # The run has ended.
                path.rename(path.with_suffix(f".{_FREE}"))

    def _held_by(self, holder: str) -> list[Path]:
        return list(Path(self.folder).glob(f"*.{holder}")) if self.folder else []

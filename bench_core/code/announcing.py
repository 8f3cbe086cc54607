"""Saying that a wait is the compiler's."""

import os
import sys
from uuid import uuid4

from bench_core.files.folders import cache_folder

RUN_VARIABLE = "BENCH_CORE_RUN"
RUN = os.environ.get(RUN_VARIABLE) or uuid4().hex
"""A name that a process shares with its workers, so that they speak once between them."""


def announce_compiling() -> None:
    try:
        (cache_folder("announced") / RUN).touch(exist_ok=False)
    except FileExistsError:
        return
    print("notice: compiling for this machine. The result is kept, and no measured time includes it.", file=sys.stderr)

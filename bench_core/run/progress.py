"""Progress and notices, on standard error."""

import math
from collections.abc import Callable, Iterator
from datetime import timedelta
from time import monotonic
from typing import TypeVar

from rich.console import Console, Group
from rich.live import Live
from rich.progress import Progress
from rich.text import Text

T = TypeVar("T")
QUIET_SECONDS = 30

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def notice(text: str) -> None:
    _console.print(text)


def with_progress(items: Iterator[T], total: int, title: str, doing: Callable[[], str] = str) -> Iterator[T]:
    """A bar on a terminal; in a log, a line at every tenth and after a long wait. `doing()` says what runs now."""
    if total and _console.is_terminal:
        bar = Progress(console=_console, speed_estimate_period=math.inf)
        task = bar.add_task(title, total=total)
        with Live(Group(bar, Text(doing())), console=_console, refresh_per_second=2) as live:
            for item in items:
                yield item
                bar.advance(task)
                live.update(Group(bar, Text(doing())))
        return
    started = logged = monotonic()
    for done, item in enumerate(items, 1):
        yield item
        is_a_tenth = total >= 20 and done * 10 // total > (done - 1) * 10 // total
        if is_a_tenth or monotonic() - logged > QUIET_SECONDS:
            logged = monotonic()
            left = timedelta(seconds=round((logged - started) / done * (total - done)))
            notice(f"{title} {done}/{total}" + (f", about {left} left. {doing()}".rstrip() if done < total else ""))

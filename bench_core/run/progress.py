"""Progress and notices, on standard error."""

import math
from collections.abc import Callable, Iterator
from datetime import timedelta
from threading import Event, Thread
from time import monotonic

from rich.console import Console, Group
from rich.live import Live
from rich.progress import Progress
from rich.text import Text

FIRST_SECONDS, MOST_QUIET_SECONDS = 4.0, 30.0

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def notice(text: str) -> None:
    _console.print(text)


def with_progress[T](items: Iterator[T], total: int, title: str, doing: Callable[[], str] = str) -> Iterator[T]:
    """A bar on a terminal, and lines in a log. `doing()` says what runs now."""
    if not total:
        return items
    return (_with_bar if _console.is_terminal else _with_lines)(items, total, title, doing)


def _with_bar[T](items: Iterator[T], total: int, title: str, doing: Callable[[], str]) -> Iterator[T]:
    bar = Progress(console=_console, speed_estimate_period=math.inf)
    task = bar.add_task(title, total=total)
    with Live(Group(bar, Text(doing())), console=_console, refresh_per_second=2) as live:
        for item in items:
            yield item
            bar.advance(task)
            live.update(Group(bar, Text(doing())))


def _with_lines[T](items: Iterator[T], total: int, title: str, doing: Callable[[], str]) -> Iterator[T]:
    """A line at intervals, unless nothing has changed. A long item is named while it runs."""
    started, ended = monotonic(), Event()
    line = f"{title} 0/{total}. {doing()}"

    def log() -> None:
        logged, pause = "", FIRST_SECONDS
        while not ended.wait(pause):
            if line != logged:
                notice((logged := line).rstrip())
            pause = min(2 * pause, MOST_QUIET_SECONDS)

    Thread(target=log, daemon=True).start()
    try:
        for done, item in enumerate(items, 1):
            yield item
            left = timedelta(seconds=round((monotonic() - started) / done * (total - done)))
            line = f"{title} {done}/{total}, about {left} left. {doing()}"
    finally:
        ended.set()

"""Progress and notices, on standard error."""

from collections.abc import Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def notice(text: str) -> None:
    _console.print(text)


def with_progress(items: Iterator[T], total: int, title: str) -> Iterator[T]:
    """Show a bar on a terminal, and a line at every tenth in a log."""
    if total and _console.is_terminal:
        yield from track(items, title, total, console=_console, refresh_per_second=2)
        return
    for done, item in enumerate(items, 1):
        yield item
        if total >= 20 and done * 10 // total > (done - 1) * 10 // total:
            notice(f"{title} {done}/{total}")

"""One row of the side-by-side table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Comparison:
    """The same work, done by us and by a peer. Both sides are warmed up, then timed in turn on one thread."""

    work: str
    peer: str
    target: float | None
    """The ratio that we aim for."""
    ours: Callable[[], Any]
    theirs: Callable[[], Any] | float
    """The peer's call, or its modelled seconds."""
    agree: Callable[[Any, Any], bool]
    """Given our output and the peer's (None if modelled), whether they agree."""
    peer_share: float = 1.0
    """The share of the work that `theirs` does, where its cost is linear and all of it would take too long."""
    warm_peer: Callable[[], Any] | None = None
    """A cheaper call that warms the peer up; the default is `theirs`."""
    warm_ours: Callable[[], Any] | None = None
    """The same for our side."""

"""What a section of the report is made of. All text is plain: no HTML, Markdown, LaTeX or mathtext is read from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pandas as pd

from bench_core.report.palette import Palette

if TYPE_CHECKING:
    import matplotlib.figure


@dataclass(frozen=True)
class Table:
    """A sortable table, also saved as `tables/NAME.csv` and `tables/NAME.tex`. The frame's index is not shown."""

    name: str
    caption: str
    frame: pd.DataFrame
    formats: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)
    """How a column's values read in the page and in LaTeX. Sorting and the CSV use the values themselves."""
    intervals: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For a column, the two columns that hold its interval. They are shown in brackets after its value."""
    folded: bool = False
    """True for a table of details, which opens on a click."""
    spreads: Mapping[str, str] = field(default_factory=dict)
    """For a column, the column that holds its spread, which is shown after "±"."""
    bold: Mapping[str, str] = field(default_factory=dict)
    """For a column, the column that says which of its values are shown in bold."""
    asides: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a column, the columns whose values are shown after its own, such as its unit."""
    not_in_latex: Sequence[str] = ()
    """Columns that the LaTeX form leaves out, so that the rest fit a paper."""


@dataclass(frozen=True)
class Figure:
    """A figure, also saved as `figures/NAME.png`, `.pdf` and `.svg`."""

    name: str
    caption: str
    draw: Callable[[matplotlib.figure.Figure, Palette], object]
    """`draw(figure, palette)` fills an empty matplotlib figure, which has the report's style and constrained layout."""
    inches: tuple[float, float] = (9.0, 4.0)
    """Width and height. `legend` adds its own height."""


Finding = Literal["better", "unsure", "level"]
"""A lead that is shown; one that is, but only without the correction for many pairs; and one that is not."""


class Pairing(NamedTuple):
    """How the first of two methods stands to the second."""

    first: str
    second: str
    lead: str
    finding: Finding
    sentence: str


@dataclass(frozen=True)
class Matrix:
    """Methods against methods, at a place that the reader chooses."""

    caption: str
    places: Mapping[str, Sequence[Pairing]]
    """The last is shown first. Its pairings name the methods in their order."""


Block = str | Table | Figure | Matrix
"""A string is a paragraph."""


@dataclass(frozen=True)
class Section:
    """What the target of a `SectionSpec` returns."""

    title: str
    blocks: Sequence[Block]


class Notice(str):
    """A paragraph that the reader must not miss."""


class Verdict(str):
    """The paragraph that answers the study's question."""

"""The one reader of delimited tables. pandas parses; the caller gives each column its role."""

import io
import re
from collections.abc import Container, Iterable, Sequence
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_core.errors import InputError, unknown
from bench_core.files.layout import COMMENT, MISSING, Layout, as_number, find_layout, heading_of
from bench_core.files.text import read_text

_INDEX = re.compile(r"|#|unnamed:_\d+(\.\d+)?|index|level_0|row|rownames")
_MOST_SPARE_CELLS = 32
_DECIMAL_COMMA = re.compile(r",(?!\d{3}(\D|$))|\b0,|\d{4},")
"""A comma that cannot be a thousands mark."""
_POINTED_NUMBER = re.compile(r"(?<![^\s;|])[-+]?[1-9]\d{0,2}\.\d{3}(?![^\s;|])")
_COMMA_NUMBER = re.compile(r"(?<![^\s;|])[-+]?\d+,\d+(?![^\s;|])")


def read_table(path: str | PathLike[str], headings: Container[str] = (), *, numeric: bool = True) -> TextTable:
    """A line with one of the `headings`, in lower case, is the header; in a `numeric` table, so are any words."""
    return TextTable(Path(path), read_text(Path(path)), headings, numeric=numeric)


class TextTable:
    """A table whose layout is known. Columns go by their places from 0, and rows by their lines in the file."""

    def __init__(
        self, path: Path, text: str, headings: Container[str] = (), *, numeric: bool = True, separators: str = "\t;|,"
    ) -> None:
        self.path, self._text = path, text
        self.layout: Layout = find_layout(text, headings, separators, numeric)
        if not self.layout.rows:
            raise InputError(f"{path}: the file holds no rows of data.")
        header, rows = self.layout.header, self.layout.rows
        self.headings = list(header.cells) if header else []
        self.width = min(self.layout.width, max(row.extent for row in rows))
        """The columns, but for any empty ones at the end."""
        if header and len(self.headings) == self.width - 1:
            self.headings.insert(0, "")  # R writes no heading above the rows' names.
        self.width = max(self.width, header.extent if header else 0)

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}")

    def title(self, column: int) -> str:
        named = column < len(self.headings) and self.headings[column]
        return f"column '{named}'" if named else f"column {column + 1}"

    @cached_property
    def index_columns(self) -> list[int]:
        """Those that only number the rows, as pandas and R write them."""
        return [place for place, cell in enumerate(self.headings[:3]) if _INDEX.fullmatch(heading_of(cell))]

    def column(self, setting: str, given: str | None, *usual: Container[str], taken: Container[int] = ()) -> int | None:
        """The column that the user has `given` (a heading, first, last or none), or else one with a `usual` heading."""
        free = [place for place in range(self.width) if place not in taken and place not in self.index_columns]
        if given in ("first", "last", "none") and given not in self.headings:
            return {"first": free[0], "last": free[-1]}.get(given) if free else None
        exact = given in self.headings
        for names in usual if given is None else [[given if exact else heading_of(given)]]:
            found = [at for at, cell in enumerate(self.headings) if (cell if exact else heading_of(cell)) in names]
            found = [place for place in found if place not in taken]
            if len(found) > 1:
                choice = " and ".join(map(self.title, found))
                raise InputError(f"{self.path}: {choice} both fit. Choose with {setting}=HEADING, or rename one.")
            if found:
                return found[0]
        if given is not None:
            raise unknown(
                f"column of {self.path}, for {setting}:", given, [*filter(None, self.headings), "first", "last"]
            )
        return None

    @cached_property
    def _may_mark_thousands(self) -> bool:
        """Whether a number such as 1.234, which pandas would read as a decimal, stands beside decimal commas."""
        if self.layout.separator == "," or "," not in self._text:
            return False
        body = COMMENT.sub("", self._text).split("\n", self.layout.rows[0].line - 1)[-1]
        return any(map(_DECIMAL_COMMA.search, _COMMA_NUMBER.findall(body))) and bool(_POINTED_NUMBER.search(body))

    def parse(self, texts: Iterable[int] | None = (), *, ragged: bool = False) -> pd.DataFrame:
        """The rows. The columns in `texts`, or with None all, stay text. A short row is an error unless `ragged`."""
        separator, first, text = self.layout.separator, self.layout.rows[0].line, self._text
        text = COMMENT.sub("", text) if any(mark in text for mark in ("#", "%", "```")) else text
        body = text.split("\n", first - 1)[-1].encode()
        read = partial(
            pd.read_csv,
            sep=r"\s+" if separator == " " else separator,
            dtype=object if texts is None or self._may_mark_thousands else dict.fromkeys(texts, object) or None,
            na_values=[""] if texts is None else MISSING,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
        most = max(self.width, *(len(row.cells) for row in self.layout.rows))
        try:
            try:
                frame = read(io.BytesIO(body), names=range(most))
            except pd.errors.ParserError:  # Some row is longer, if only by empty cells.
                frame = read(io.BytesIO(body), names=range(most + _MOST_SPARE_CELLS))
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+), saw (\d+)", str(error)):
                raise self.error(first - 1 + int(found[1]), f"the row has {found[2]} cells, not {most}.") from None
            raise InputError(f"{self.path}: a quotation mark is left open ({str(error).strip()}).") from None
        frame.index = pd.RangeIndex(first, first + len(frame))
        return self._whole_rows(frame, text, ragged)

    def _whole_rows(self, frame: pd.DataFrame, text: str, ragged: bool) -> pd.DataFrame:
        width = frame.shape[1] if ragged and not self.headings else max(self.layout.width, self.width)
        if frame.shape[1] == width and not frame[width - 1].hasnans:
            return frame
        filled = frame.notna().to_numpy()
        frame, filled = frame[filled.any(axis=1)], filled[filled.any(axis=1)]
        if (overlong := filled[:, width:].any(axis=1)).any():
            raise self.error(frame.index[overlong.argmax()], f"the row has more than the others' {width} cells.")
        width = max(self.width, int(np.flatnonzero(filled.any(axis=0)).max(initial=0)) + 1)
        lines, separator = text.split("\n"), self.layout.separator.strip(" ") or None
        if ragged:
            return frame.iloc[:, :width]
        for line in frame.index[~filled[:, width - 1]]:
            if (count := len(lines[line - 1].split(separator))) < width:
                remedy = f"Pad it with {'empty cells' if separator else 'NaN'}, or start a note with #."
                raise self.error(line, f"the row is truncated: it has {count} of {width} cells. {remedy}")
        return frame.iloc[:, :width]

    def texts(self, cells: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
        """Each cell's place in a list of the distinct texts, in order of appearance. An empty cell's text is ""."""
        codes, found = pd.factorize(cells, use_na_sentinel=False)
        tidy = np.array(["" if pd.isna(each) else normalize("NFC", str(each)).strip() for each in found], dtype=object)
        places, distinct = pd.factorize(tidy)
        return places[codes], list(distinct)

    def numbers(self, frame: pd.DataFrame, columns: Sequence[int]) -> NDArray[np.float64]:
        """Finite numbers, and NaN where one is missing."""
        dtypes = frame.dtypes.tolist()
        words = [column for column in columns if dtypes[column].kind not in "fi"]
        if len(columns) > 1 and all(dtype.kind in "fi" for dtype in dtypes):
            values = frame.to_numpy(np.float64)[:, columns]  # Much quicker than choosing many columns of a frame.
        else:
            chosen = frame.take(list(columns), axis=1)
            if words:
                chosen[words] = self._respelt(chosen[words])
            values = chosen.to_numpy(np.float64)
        for row, place in np.argwhere(np.isinf(values))[:1]:
            cell = str(frame[columns[place]].iloc[row])[:40]
            cause = (
                f"{self.title(columns[place])} holds '{cell}'. Write numbers like -1234.5, and NaN for a missing one."
            )
            raise self.error(frame.index[row], cause)
        return values

    def _respelt(self, frame: pd.DataFrame) -> NDArray[np.float64]:
        """Numbers with stray spaces, a true minus or decimal commas. Any other text becomes infinity."""
        places, cells = self.texts(pd.Series(frame.to_numpy(object).ravel()))
        has_commas = self.layout.separator != "," and any(map(_DECIMAL_COMMA.search, cells))
        has_commas |= self._may_mark_thousands
        numbers = np.full(len(cells), np.inf)
        for place, cell in enumerate(cells):
            may_mark_thousands = re.search(r"\.\d{3}$", cell) if has_commas else "," in cell
            if not may_mark_thousands and (cell in MISSING or not np.isnan(as_number(cell))):
                numbers[place] = as_number(cell)
        return numbers[places].reshape(frame.shape)

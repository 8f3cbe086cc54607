"""Tables as LaTeX that fits an A4 article, in one column or two."""

from collections.abc import Iterable
from typing import NamedTuple

from bench_core.report.blocks import Table
from bench_core.report.columns import Column, Entry, caption_of
from bench_core.report.fitting import GAP, Fitted, Part, fit, heading_lines, lines_of, words_of

PAGE_POINTS, COLUMN_POINTS = 340, 218
"""Just under the width of the text of a 10 pt article, in one column and in two."""
LINES_ON_A_PAGE = 50
MOST_MAIN_PARTS = 3

_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "η": "eta", "λ": "lambda"}
_GREEK |= {"μ": "mu", "ν": "nu", "π": "pi", "σ": "sigma", "φ": "varphi", "χ": "chi"}
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ these would be read as its argument
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "–": "--", "µ": r"$\mu$", "†": r"\dag{}", "\n": " ", "\r": " "}
    | {"×": r"$\times$", "∞": r"$\infty$", "≥": r"$\geq$", "≤": r"$\leq$", "±": r"$\pm$", "²": "$^2$", "−": "$-$"}
    | {letter: f"$\\{name}$" for letter, name in _GREEK.items()}
)
_TYPE = rf"\fontsize{{8}}{{10}}\selectfont\setlength{{\tabcolsep}}{{{GAP / 2:g}pt}}"


class Latex(NamedTuple):
    text: bytes
    is_main: bool
    """False for a table of details, or one that needs more than a page."""


def to_latex(table: Table, columns: list[Column]) -> Latex:
    """Tabular environments; or longtables, if a page would not hold one."""
    columns = [column for column in columns if column.heading not in table.not_in_latex]
    wide = fit(columns, PAGE_POINTS)
    narrow = fit(columns, COLUMN_POINTS) if len(table.frame) <= LINES_ON_A_PAGE else wide
    is_long = max(map(lines_of, wide + narrow)) > LINES_ON_A_PAGE
    is_main = not (is_long or table.folded or len(wide) > MOST_MAIN_PARTS or sum(map(lines_of, wide)) > LINES_ON_A_PAGE)
    lines = [
        f"% {' '.join(caption_of(table).split())}",
        f"% {'A main' if is_main else 'An appendix'} table. Needs \\usepackage{{booktabs{',longtable' * is_long}}}.",
    ]
    if is_long:
        lines += [
            r"\ifdim\columnwidth<\textwidth\onecolumn\def\benchcolumns{\twocolumn}\else\def\benchcolumns{}\fi",
            *_set(wide, "longtable"),
            r"\benchcolumns",
        ]
    elif narrow == wide:
        lines += _set(wide, "tabular")
    else:
        lines += [rf"\ifdim\linewidth<{PAGE_POINTS}pt", *_set(narrow, "tabular")]
        lines += [r"\else", *_set(wide, "tabular"), r"\fi"]
    return Latex("\n".join([*lines, ""]).encode(errors="replace"), is_main)


def _set(parts: list[Part], environment: str) -> list[str]:
    lines = [rf"\begingroup{_TYPE}"]
    for part in parts:
        if part is not parts[0]:
            lines.append(r"\vspace{6pt}")
        if environment == "tabular":
            lines.append(r"\noindent")
        cells = ([_cell(each, entry) for entry in each.column.entries] for each in part)
        lines += [
            rf"\begin{{{environment}}}{{@{{}}{''.join(map(_alignment, part))}@{{}}}}",
            r"\toprule",
            _row(map(_heading, part)),
            r"\midrule\endhead" if environment == "longtable" else r"\midrule",
            *map(_row, zip(*cells, strict=True)),
            r"\bottomrule",
            rf"\end{{{environment}}}\par",
        ]
    return [*lines, r"\endgroup"]


def _alignment(each: Fitted) -> str:
    if each.wraps:
        return f"p{{{each.width:.1f}pt}}"
    return "r" if each.column.numeric else "l"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _heading(each: Fitted) -> str:
    lines = [line.translate(_ESCAPES) for line in heading_lines(each)]
    if len(lines) == 1:
        return lines[0]
    stacked = r"\\".join(lines)
    return rf"\begin{{tabular}}[b]{{@{{}}{'r' if each.column.numeric else 'l'}@{{}}}}{stacked}\end{{tabular}}"


def _cell(each: Fitted, entry: Entry) -> str:
    text, aside = (_breakable(part) if each.wraps else part.translate(_ESCAPES) for part in (entry.text, entry.aside))
    whole = " ".join(filter(None, [rf"\textbf{{{text}}}" if entry.bold else text, aside]))
    return rf"\rightskip0pt plus1fil\relax {whole}" if each.wraps else whole


def _breakable(text: str) -> str:
    escaped = [word.translate(_ESCAPES) for word in words_of(text)]
    joined = [word if word.endswith(" ") else rf"{word}\allowbreak{{}}" for word in escaped[:-1]]
    return "".join([*joined, *escaped[-1:]])

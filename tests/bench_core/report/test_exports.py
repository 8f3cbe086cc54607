import numpy as np
import pandas as pd
import pytest

from bench_core import write_csv
from bench_core.report import Table, format_seconds
from bench_core.report.columns import MOST_ROWS, caption_of, columns_of


def test_formulas_are_defused_and_everything_else_reads_back(tmp_path):
    plain = ['a,"b"\nc', "µ", "x=1"]
    frame = pd.DataFrame({"=text": ["=1+1", " @x", "-2+3", "a\r=b", *plain], "number": -np.arange(7) / 3})
    write_csv(frame, tmp_path / "t.csv")
    back = pd.read_csv(tmp_path / "t.csv")
    assert back["'=text"].tolist() == ["'=1+1", "' @x", "'-2+3", "a\n=b", *plain]
    assert back["number"].tolist() == pytest.approx(frame["number"].tolist())
    assert frame.iloc[0, 0] == "=1+1"


def test_a_table_that_is_cut_short_says_so():
    table = Table("t", "Many.", pd.DataFrame({"x": range(2000)}))
    assert len(columns_of(table)[0].entries) == MOST_ROWS and "of 2,000 rows" in caption_of(table)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(1.25e-5, "12.5 µs"), (0.99996e-3, "1 ms"), (3e-10, "0.3 ns"), (1500, "1,500 s"), (np.nan, "–")],
)
def test_times_take_the_unit_that_suits_them(seconds, text):
    assert format_seconds(seconds) == text

from pathlib import Path

import numpy as np
import pytest

from bench_core import InputError
from bench_series.ucr import numbers
from bench_series.ucr.source import Line

LINE = Line(Path("file"), 1, "")


def test_numpy_rounds_exactly_as_float_does(monkeypatch):
    rng = np.random.default_rng(0)
    values = rng.standard_normal(400) * 10.0 ** rng.integers(-3, 4, 400)
    fields = [format(value, style) for value in values for style in (".7e", ".8g", ".3f", ".0f", ".14E")]
    monkeypatch.delattr(numbers, "parse_value")
    assert numbers.parse_rows([LINE], [",".join(fields)], ",")[1].tolist() == [float(field) for field in fields]


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_any_text_reads_as_by_definition(separator):
    rng = np.random.default_rng(1)
    pieces = ["1", "07", "99999999", ".", "-", "+", "e", "E-2", " ", "nan", "n", "?", "é", separator, separator]

    def outcome(read):
        try:
            return repr(list(map(float, read())))
        except InputError:
            return "refused"

    for _ in range(3000):
        text = "".join(rng.choice(pieces, rng.integers(1, 6)))
        expected = outcome(
            lambda text=text: [numbers.parse_value(LINE, each, 1) for each in numbers.fields(text, separator)]
        )
        assert outcome(lambda text=text: numbers.parse_rows([LINE], [text], separator)[1]) == expected, text

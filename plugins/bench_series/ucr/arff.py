"""Weka's .arff: an attribute for each time step, and a nominal one for the class."""

import re

from bench_series.ucr.delimited import read_table
from bench_series.ucr.source import MULTIVARIATE, REGRESSION, Line, Rows, spelling, split_header


def read_arff(lines: list[Line]) -> Rows:
    header, body = split_header(lines)
    attributes = [line for line in header if line.text.lstrip().lower().startswith("@attribute")]
    if not attributes:
        raise body[0].error("no @attribute line comes before the data.")
    for line in attributes:
        if line.text.rstrip().lower().endswith("relational"):
            raise line.error(MULTIVARIATE)
    for place in (-1, 0):
        if nominal := re.search(r"\{(.*)\}", attributes[place].text):
            classes = [spelling(name) for name in nominal[1].split(",")]
            return read_table(body, ",", place == -1, len(attributes) - 1, classes)
    raise attributes[-1].error(f"the target is not nominal, so {REGRESSION}")

"""What a run can say about a published claim."""

from enum import StrEnum


class Verdict(StrEnum):
    HELD = "held"
    NOT_HELD = "not held"
    UNDECIDED = "undecided"
    NOT_TESTABLE = "not testable as published"
    NOT_RUN = "not run"

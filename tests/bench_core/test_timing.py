"""The protocol against a scripted clock."""

import pytest

from bench_core import measure
from bench_core.evaluate import timing


@pytest.fixture
def scripted(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(timing, "perf_counter", lambda: now[0])

    def spend(seconds):
        now[0] += seconds

    return spend


def test_the_warm_up_and_the_preparation_are_off_the_clock(scripted):
    costs = iter([0.2, 0.004, 0.001, 0.001, 0.001])
    measured = measure(lambda: scripted(next(costs)), lambda: scripted(5) or ())
    assert measured.samples == pytest.approx([0.004, 0.001, 0.001, 0.001])
    assert measured.seconds == pytest.approx(0.001)


def test_a_long_call_runs_once(scripted):
    assert measure(lambda: scripted(3) or "answer") == timing.Timing("answer", (3,))


def test_an_unsteady_call_is_not_repeated_for_ever(scripted):
    costs = iter([0.001, 0.002] * 100)
    assert len(measure(lambda: scripted(next(costs))).samples) == timing.MOST_SAMPLES


def test_compilation_is_left_out():
    import numba

    kernel = numba.njit(lambda: 1)
    calls = []
    measured = measure(lambda: calls.append(kernel()))
    assert len(measured.samples) == len(calls) - 1 >= 1

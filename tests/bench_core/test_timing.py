"""Which readings count, from scripted ones; and what the clock leaves out."""

import sys
import time
from collections import deque

import pytest

from bench_core import measure, timed
from bench_core.evaluate import gauge, timing
from bench_core.evaluate.clock import Reading


@pytest.fixture(autouse=True)
def known_core(monkeypatch):
    """The gauge's loop usually takes one second."""
    monkeypatch.setattr(gauge, "HISTORY", deque([1.0] * 100))


def scripted(*readings):
    """From (seconds, the gauge, crowded, delegated)."""
    script = iter(readings * 20)
    return timing.timing_of(timing.take_readings(lambda: Reading(None, *next(script))))


def calm(seconds):
    return seconds, 1.0, False, False


def test_readings_stop_once_they_agree():
    assert scripted(calm(0.001), calm(0.00101), calm(9)).samples == (0.001, 0.00101)


def test_one_long_reading_is_enough():
    assert scripted(calm(3), calm(9)).samples == (3,)


def test_an_unsteady_call_is_not_repeated_for_ever():
    assert len(scripted(*(calm(0.001 * 1.2**step) for step in range(20))).samples) == timing.MOST_READINGS


def test_a_reading_on_a_slowed_core_is_taken_again():
    found = scripted((0.0015, 1.5, False, False), calm(0.001), calm(0.001))
    assert (found.seconds, found.doubt, found.disturbed) == (0.001, 1, False)


def test_a_core_that_stays_slow_widens_the_doubt_and_then_marks_the_time():
    assert scripted((0.0015, 1.5, False, False)).doubt == 1.5
    assert scripted((0.003, 3.0, False, False)).disturbed


def test_work_in_other_threads_on_a_crowded_machine_is_disturbed():
    assert scripted((0.001, 1.0, True, True)).disturbed
    assert not scripted((0.001, 1.0, True, False)).disturbed


def test_sleep_is_a_cost():
    assert timed(lambda: time.sleep(0.02)).seconds >= 0.015


def test_preparing_is_off_the_clock():
    assert measure(lambda: None, lambda: time.sleep(0.3) or ()).seconds < 0.3


def test_importing_is_free(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time; time.sleep(0.5)")
    monkeypatch.syspath_prepend(tmp_path)
    assert timed(lambda: __import__("slow_to_import")).seconds < 0.5
    del sys.modules["slow_to_import"]


def test_compiling_is_free():
    import numba
    from numba.extending import overload

    def slow_to_compile():
        pass

    overload(slow_to_compile)(lambda: time.sleep(0.5) or (lambda: 1))
    reading = timed(numba.njit(lambda: slow_to_compile()))
    assert reading.value == 1 and reading.seconds < 0.5

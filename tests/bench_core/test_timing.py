"""Which readings count, from scripted ones; and what the clock leaves out."""

import hashlib
import os
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from bench_core import measure, timed
from bench_core.evaluate import gauge, timing
from bench_core.evaluate.clock import Reading


@pytest.fixture(autouse=True)
def known_core(monkeypatch):
    """The gauge's loop usually takes one second."""
    monkeypatch.setattr(gauge, "baseline", gauge.Baseline(deque([1.0] * 100)))


def scripted(*readings):
    """From (seconds, the gauge, crowded, delegated)."""
    script = (Reading(None, seconds, seconds, *conditions) for seconds, *conditions in readings * 20)
    return timing.timing_of(timing.take_readings(lambda: next(script)))


def calm(seconds):
    return seconds, 1.0, False, False


def test_readings_stop_once_they_agree():
    assert scripted(calm(0.001), calm(0.00101), calm(9)).samples == (0.001, 0.00101)


def test_a_brief_reading_is_taken_again_only_if_it_was_disturbed():
    assert scripted(calm(1e-5), calm(9)).samples == (1e-5,)
    again = scripted((3e-5, 3.0, False, False), calm(1e-5), calm(9))
    assert again.samples == (1e-5,) and not again.disturbed


def test_one_long_reading_is_enough():
    assert scripted(calm(3), calm(9)).samples == (3,)


def test_an_unsteady_call_is_not_repeated_for_ever():
    assert len(scripted(*(calm(0.001 * 1.2**step) for step in range(20))).samples) == timing.MOST_READINGS


def test_a_reading_on_a_slowed_core_is_taken_again():
    found = scripted((0.0015, 1.5, False, False), calm(0.001), calm(0.001))
    assert (found.bounds, found.disturbed) == ((0.001, 0.001), False)


def test_a_core_that_stays_slow_is_corrected_for_and_in_the_end_marks_the_time():
    found = scripted((0.0016, 1.6, False, False))
    assert found.seconds == pytest.approx(0.001) and found.bounds == pytest.approx((0.001 / 1.6**0.5, 0.0016))
    assert scripted((0.003, 3.0, False, False)).disturbed


def test_a_slow_core_does_not_shorten_a_wait():
    assert timing.timing_of([Reading(None, 1.0, 0.0, 1.6, False, False)]).seconds == 1


def test_work_in_other_threads_on_a_crowded_machine_is_disturbed():
    assert scripted((0.001, 1.0, True, True)).disturbed
    assert not scripted((0.001, 1.0, True, False)).disturbed


def test_a_run_that_is_slow_throughout_learns_so_from_a_recent_one(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CORE_CACHE", str(tmp_path))
    slow = gauge.Baseline(deque([1.5]))
    for each in (gauge.baseline, slow, slow):
        each.share()
    assert slow.slowdown(1.5) == 1.5
    os.utime(next(tmp_path.glob("gauge/*")), (0, 0))
    slow.share()
    assert slow.slowdown(1.5) == 1


def test_sleep_is_a_cost():
    assert timed(lambda: time.sleep(0.02)).seconds >= 0.015


def test_a_pools_native_work_is_awaited_although_its_thread_looks_idle():
    with ThreadPoolExecutor(1) as pool:
        work = partial(pool.submit, hashlib.pbkdf2_hmac, "sha256", b"", b"", 10**6)
        start = time.process_time()
        spent = timed(work, lambda _: time.process_time() - start).value
    assert spent > 0.9 * (time.process_time() - start)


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

from bench_core.run import progress


def test_a_log_says_what_runs_and_how_long_is_left_after_a_long_wait(monkeypatch, capsys):
    now, waiting = [0], ["a", "b[1]", "c", "d"]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    for seconds in progress.with_progress(iter([40, 1, 49, 1]), 4, "cells", lambda: f"Running {waiting[0]}"):
        now[0] += seconds
        waiting.pop(0)
    lines = ["cells 1/4, about 0:02:00 left. Running b[1]", "cells 3/4, about 0:00:30 left. Running d"]
    assert capsys.readouterr().err.splitlines() == lines

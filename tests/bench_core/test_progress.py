import time

from bench_core.run import progress


def test_a_log_names_a_long_cell_while_it_runs_with_the_time_left(monkeypatch):
    now, waiting, lines = [0], ["a", "b[1]", "c"], []
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setattr(progress, "FIRST_SECONDS", 0.001)
    monkeypatch.setattr(progress, "notice", lines.append)

    def cells():
        for seconds in (40, 20, 1):
            for _ in range(6000):
                if lines and lines[-1].endswith(waiting[0]):
                    break
                time.sleep(0.01)
            now[0] += seconds
            yield waiting.pop(0)

    list(progress.with_progress(cells(), 3, "cells", lambda: f"Running {''.join(waiting[:1])}"))
    assert lines[:3] == [
        "cells 0/3. Running a",
        "cells 1/3, about 0:01:20 left. Running b[1]",
        "cells 2/3, about 0:00:30 left. Running c",
    ]

import subprocess
import sys

from rich.console import Console

from bench_core.report import summary
from tests.bench_core.analysis.simulation import Method, simulate
from tests.bench_core.report.studies import crowd


def printed(study):
    console = Console(width=2000)
    with console.capture() as capture:
        console.print(summary(study))
    return capture.get()


def test_the_answer_names_the_winner_the_crossover_and_the_shortcut():
    text = printed(crowd(examples=1000))
    assert "invariants reaches 97% accuracy soonest" in text and "after 250 ms of fitting" in text
    assert "exact at 6–10; invariants at 11 and 12" in text
    assert "invariants overtakes exact at size 10." in text  # 2e-9 · 2.6^n = 4e-7 · n² at n = 10.46
    assert "Not shown to beat it at any size: classical_0" in text


def test_ties_and_thin_margins_are_said():
    assert "a and b tie for soonest" in printed(simulate([Method("a", 1.0, 1e-3), Method("b", 1.0, 1.02e-3)]))
    assert "not clearly above the target" in printed(simulate([Method("a", 1.0)], examples=20))


def test_names_are_not_read_as_markup():
    assert printed(simulate([Method("[/bold]:smile:")])).count("[/bold]:smile:") >= 2


def test_the_summary_imports_no_matplotlib():
    code = "import sys; from bench_core.report import summary, write_csv; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_long_sweep_shows_its_best_and_its_worst_and_counts_the_rest():
    sweep = [Method("svm", 0.5 + step / 100, variant=f"c={step}") for step in range(0, 52, 2)]
    text = printed(simulate(sweep, examples=20_000, target_accuracy=[0.99]))
    assert "svm (c=50)" in text and "svm (c=0)" in text and "22 more methods" in " ".join(text.split())

import re
import subprocess
import sys

from rich.console import Console

from bench_core.analysis import control_tests
from bench_core.report import summary
from bench_core.report.answer.paragraphs import paragraphs
from tests.bench_core.analysis.simulation import Method, simulate
from tests.bench_core.report.studies import crowd


def printed(study):
    console = Console(width=2000)
    with console.capture() as capture:
        console.print(summary(study))
    return capture.get()


def in_detail(study):
    return " ".join(paragraphs(study))


def test_the_verdict_is_brief_and_the_grid_names_the_fastest():
    methods = [
        Method("quick", 0.85, 1e-6, variant="literal"),
        Method("search", 1.0, lambda size, _: 1e-6 * size),
        Method("optical", 1.0, 1.0, budgets=(100,), device=1.2e-3, fixed=2e-4),
    ]
    study = simulate(methods, sizes=(8, 12), examples=2000, glossary={"literal": "as published", "fair": "mended"})
    study.provenance["summaries"] = {"runtimes": {"toy_device": "A lamp."}}
    *_, before, last = (text := printed(study)).strip().split("\n\n")
    assert last.startswith(
        "At size 12 (vertices), search is the fastest to 97% accuracy: 12 µs a decision, where optical takes 83,000× "
        "as long. The modelled device does not change the answer: at best, it takes 55× as long"  # alone: 12 + 10 µs
    )
    assert before == "The device, toy_device, is modelled and not measured, at a pulse rate of 100 kHz. A lamp."
    assert re.search(r"12 +quick \(literal\) +search +search", text)
    assert "“literal”: as published." in text and "mended" not in text


def test_the_answer_names_the_winner_the_crossover_and_the_shortcut():
    text = in_detail(crowd(examples=1000))
    assert "invariants reaches 97% accuracy soonest" in text and "after 250 ms of fitting" in text
    assert "by size: exact at 6–9; a tie of exact and invariants at 10; invariants at 11 and 12" in text
    assert "invariants overtakes exact at size 10." in text  # 2e-9 · 2.6^n = 4e-7 · n² at n = 10.46
    assert "Worse than it: " in text and "clearly beaten by exact, voter and invariants" in text


def test_an_open_case_comes_with_the_lead_that_it_could_hide():
    study = simulate([Method("count"), Method("other")], control="count")
    assert f"Not shown to beat it: other (a lead of up to {100 * control_tests(study)['high'][0]:+.1f} " in in_detail(
        study
    )


def test_the_answer_covers_latency_total_cost_and_the_rate_that_would_tie():
    methods = [
        Method("learner", 1.0, 1e-6, fit=9.0, overhead=1e-3),
        Method("search", 1.0, 1e-5, fit=0.0),
        Method("optical", 1.0, 1.0, budgets=(100,), device=1e-3, fixed=1e-5),
    ]
    study = simulate(methods, queries=1e5)
    study.provenance["real_machines"] = {"toy_device": {"name": "Toy", "rate_hz": 1e4}}
    assert "For one input at a time, in place of a batch, search is faster" in printed(study)
    text = in_detail(study)
    assert "learner reaches 97% accuracy soonest: 1 µs" in text and "in batches of 200" in text
    assert "For one input at a time, search reaches 97% accuracy soonest: 20 µs" in text
    assert "100,000 queries in batches, search costs least: 1 s, against 9.1 s for learner" in text
    assert "Past about 1,000,000 queries, learner overtakes search" in text
    assert "It would tie at a pulse rate of 10 MHz, 1,000× the 10 kHz of Toy" in text


def test_disturbed_timings_are_not_called_a_miss():
    text = printed(simulate([Method("a", 1.0, device=1.0, disturbed=lambda size, seed: True)]))
    assert "only disturbed timings reach 97%" in text and "disturbed 1 of 1 timing" in text
    assert "no method reaches" not in text and "reaches any target" not in text


def test_the_best_of_a_sweep_is_called_so():
    text = printed(simulate([Method("svm", accuracy, variant=f"c={accuracy}") for accuracy in (0.5, 0.6, 1.0)]))
    assert "best of 3 variants, picked on the test examples" in text


def test_ties_and_thin_margins_are_said():
    assert "a and b tie for the fastest" in printed(simulate([Method("a", 1.0, 1e-3), Method("b", 1.0, 1.02e-3)]))
    assert "not clearly above that target" in printed(simulate([Method("a", 1.0)], examples=20))


def test_names_are_not_read_as_markup():
    assert printed(simulate([Method("[/bold]:smile:")])).count("[/bold]:smile:") >= 2


def test_the_summary_imports_no_matplotlib():
    code = "import sys; from bench_core.report import summary; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_long_sweep_shows_its_best_and_its_worst_and_counts_the_rest():
    sweep = [Method("svm", 0.5 + step / 100, variant=f"c={step}") for step in range(0, 52, 2)]
    text = printed(simulate(sweep, examples=20_000, target_accuracy=[0.99]))
    assert "svm (c=50)" in text and "svm (c=0)" in text and "22 more methods" in " ".join(text.split())

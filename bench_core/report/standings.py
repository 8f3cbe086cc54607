"""Each method's accuracy and times at the largest size: the table of the terminal summary and of the page."""

import pandas as pd

from bench_core.analysis.comparison import control_comparisons
from bench_core.analysis.remarks import NO_REMARKS, remarks
from bench_core.analysis.times import times
from bench_core.report.blocks import Table
from bench_core.report.formats import capitalised, format_percent, format_seconds, unit_for
from bench_core.report.views import View
from bench_core.store.study import Study

_TIMES = ("Measured", "Alone", "Modelled", "Fit")
SHUFFLED = (
    " A method that does not declare itself blind to the order within an input, such as that of a graph's vertices, is "
    "also fitted and scored with that order shuffled."
)


def standings(study: Study, view: View) -> Table:
    """Methods at their largest budget, the most accurate first. Columns with nothing to say are left out."""
    timed = {(row.key, row.clock): row for row in view.times if row.final}
    alone = {
        row.key: row.seconds
        for row in times(study, alone=True)
        if (row.host, row.clock) == (view.host, "measured") and row.final
    }
    verdicts = {
        row.first: str(row.standing)
        for row in control_comparisons(study)
        if (row.dataset, row.size) == (view.dataset, view.size)
    }
    is_declared = (study.results["reads"] != "").any()
    rows, metric = [], capitalised(view.metric)
    for score in view.scores:
        if score.final and score.key.size == view.size:
            measured, modelled = timed.get((score.key, "measured")), timed.get((score.key, "modelled"))
            is_control = score.key.classifier == study.config.get("control")
            rows.append(
                {
                    "Method": score.key.method,
                    metric: score.accuracy,
                    f"{metric} low": score.low,
                    f"{metric} high": score.high,
                    "Shuffled": remarks(study).get(score.key, NO_REMARKS).shuffled,
                    "Budget": score.budget,
                    "Budget unit": score.budget and unit_for(score.budget, view.units[score.key.method]),
                    "Measured": measured and measured.seconds,
                    "Alone": alone.get(score.key),
                    "Modelled": modelled and modelled.seconds,
                    "Fit": measured and measured.fit_seconds,
                    "Beats control": "control" if is_control and verdicts else verdicts.get(score.key.method),
                    "Timing": "disturbed" if measured and measured.disturbed else None,
                    "Failed seeds": score.failed or None,
                    "Reads": remarks(study).get(score.key, NO_REMARKS).reads if is_declared else None,
                }
            )
    types = {"Budget": "Int64", "Failed seeds": "Int64"} | dict.fromkeys((*_TIMES, "Shuffled"), "float64")
    frame = pd.DataFrame(rows).astype(types).sort_values([metric, "Measured"], ascending=[False, True])
    return Table(
        f"standings{view.suffix}",
        f"Each method on {view.dataset} at {view.at(view.size)}, at its largest budget. Measured and modelled times "
        f"are per decision in a batch of {view.batch_size:,}; 'Alone' is the measured time for one input by itself. "
        "Brackets hold 95% intervals." + (SHUFFLED if frame["Shuffled"].notna().any() else ""),
        frame.dropna(axis="columns", how="all"),
        {metric: format_percent, "Shuffled": format_percent} | dict.fromkeys(_TIMES, format_seconds),
        {metric: (f"{metric} low", f"{metric} high")},
        not_in_latex=["Budget", "Beats control", "Reads"],
        asides={"Budget": ["Budget unit"]},
    )

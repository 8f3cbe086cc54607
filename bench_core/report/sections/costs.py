"""The total cost of a fit and many queries."""

import matplotlib.figure
import numpy as np
import pandas as pd

from bench_core.analysis.soonest import Race, races
from bench_core.analysis.totals import by_total, overtakes_at, queries_of, reigns, total_seconds
from bench_core.report.axes import legend, log_axis, time_axis
from bench_core.report.blocks import Block, Figure, Section, Table
from bench_core.report.formats import format_number, format_seconds, format_target
from bench_core.report.palette import Palette
from bench_core.report.tables import Field, table_of
from bench_core.report.views import View, drawn_views
from bench_core.store.study import Study


def total_cost(study: Study) -> Section | None:
    if not (decided := [race for race in races(study) if race.winner]):
        return None
    decided.sort(key=lambda race: (race.dataset, race.host, -race.size, -race.target))
    queries = queries_of(study)
    blocks: list[Block] = [
        f"The total is one fit and {format_number(queries, 10)} decisions in batches; queries=N changes that number, "
        "and reruns nothing. A modelled fit includes the device's time for the training shots. A fit is timed once, "
        "and the making of its training labels is not counted."
    ]
    blocks += [_figure(view, view.headline, queries) for view in drawn_views(study, timed=True) if view.headline]
    return Section("Total cost", [*blocks, _cheapest_table(study, decided), _totals_table(study, decided)])


def _figure(view: View, race: Race, queries: float) -> Figure:
    finishes = [finish for finish in race.measured + race.modelled if finish.key.method in view.methods]
    counts = np.geomspace(1, 100 * max(queries, reigns(race)[-1].queries), 81)

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        axes = figure.subplots()
        for finish in by_total(finishes, queries):
            style = palette.line(finish.key.classifier, finish.key.variant, finish.clock == "modelled")
            axes.plot(counts, [total_seconds(finish, count) for count in counts], **style, markevery=10)
        axes.axvline(queries, color="#555555", linewidth=0.8, linestyle=":", label="This run's queries")
        axes.set(xlabel="Queries", ylabel="Fit and all decisions")
        log_axis(axes.xaxis)
        time_axis(axes.yaxis)
        legend(figure)

    caption = f"The total cost of the methods that reach {format_target(race.target)} at {view.at(view.size)}."
    return Figure(f"total_cost{view.suffix}", caption + view.scope, draw, (7.5, 3.6))


def _place(race: Race) -> dict[str, object]:
    return {"dataset": race.dataset, "host": race.host, "size": race.size, "target": race.target}


def _cheapest_table(study: Study, decided: list[Race]) -> Table:
    queries, rows = queries_of(study), []
    for race in decided:
        cheapest, (first, *later) = by_total(race.measured, queries)[0], reigns(race)
        steps = [f"{reign.finish.key.method} past {format_number(reign.queries, 2)}" for reign in later]
        row = _place(race) | {"method": cheapest.key.method, "total": total_seconds(cheapest, queries)}
        row["order"] = ", then ".join([first.finish.key.method, *steps])
        for device in by_total(race.modelled, queries)[:1]:
            row |= {"device": device.key.method, "device_total": total_seconds(device, queries)}
        rows.append(row)
    return table_of(
        study,
        "cheapest",
        "The cheapest method for each target.",
        pd.DataFrame(rows),
        Field("target", "Target", format_target),
        Field("method", "Cheapest"),
        Field("total", "Measured total", format_seconds),
        Field("order", "The cheapest as the queries grow"),
        Field("device", "Cheapest on the device"),
        Field("device_total", "Modelled total", format_seconds),
        folded=False,
    )


def _totals_table(study: Study, decided: list[Race]) -> Table:
    queries, rows = queries_of(study), []
    for race in decided:
        cheapest = by_total(race.measured, queries)[0]
        for finish in by_total(race.measured + race.modelled, queries):
            row = _place(race) | {"method": finish.key.method, "clock": finish.clock, "seconds": finish.seconds}
            row |= {"fit": finish.fit_seconds, "total": total_seconds(finish, queries)}
            rows.append(row | {"overtakes": None if finish is cheapest else overtakes_at(finish, cheapest)})
    return table_of(
        study,
        "total_cost",
        "Every method that reaches each target, and the number of queries past which it would overtake the cheapest "
        "measured one. A total is the fit plus the queries times the time per decision.",
        pd.DataFrame(rows).astype({"overtakes": "float64"}),
        Field("target", "Target", format_target),
        Field("method", "Method"),
        Field("clock", "Clock"),
        Field("fit", "Fit", format_seconds),
        Field("seconds", "Decision", format_seconds),
        Field("total", "Total", format_seconds),
        Field("overtakes", "Overtakes past", format_number),
    )

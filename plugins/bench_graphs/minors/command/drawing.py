"""A picture of a certificate: the graph before each step, with the vertices that the step acts on marked."""

from collections.abc import Hashable, Mapping, Sequence
from math import ceil, sqrt
from textwrap import fill
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bench_graphs.minors.certificate import Certificate, Step, apply_step

MOST_PANELS = 12
_COLUMNS = 4
_BOW = 0.3
_FILLS = {"lc": "#f5c04a", "delete": "#ee8f80", "kept": "#8fc3ea", "other": "#e6e6e6"}
_MEANINGS = {"lc": "complemented next", "delete": "deleted next", "kept": "plays a child vertex"}


def draw_steps(parent: nx.Graph, certificate: Certificate) -> Figure:
    """One panel for each step, or for each run of steps in a long certificate, and a last one for the child."""
    steps = certificate.steps
    run = max(1, ceil(len(steps) / (MOST_PANELS - 1)))
    starts = range(0, len(steps), run)
    columns = min(_COLUMNS, len(starts) + 1)
    rows = ceil((len(starts) + 1) / columns)
    inches = max(3.0, 0.7 * sqrt(len(parent)))
    figure = Figure((max(inches * columns, 6.0), (inches + 0.4) * rows + 0.4), layout="constrained")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(len(starts) + 1)]

    graph = nx.Graph(parent)
    # Distances between components are infinite, so only a connected graph can be laid out by distance.
    places = nx.kamada_kawai_layout(graph) if len(graph) > 3 and nx.is_connected(graph) else nx.circular_layout(graph)
    roles = dict.fromkeys(certificate.mapping.values(), "kept")
    for axes, start in zip(panels, starts, strict=False):
        ahead = steps[start : start + run]
        _draw_graph(axes, graph, places, roles | {vertex: action for action, vertex in ahead})
        _set_title(axes, _caption(start, ahead), inches)
        for step in ahead:
            apply_step(graph, step)
    _draw_graph(panels[-1], graph, places, roles)
    renamed = [f"{vertex}→{player}" for vertex, player in certificate.mapping.items() if vertex != player]
    _set_title(panels[-1], f"child: {', '.join(renamed)}" if renamed else "child", inches)

    marks = [Line2D([], [], ls="", marker="o", ms=10, color=_FILLS[role]) for role in _MEANINGS]
    figure.legend(marks, _MEANINGS.values(), loc="outside lower center", ncols=len(marks), frameon=False)
    return figure


def _caption(start: int, steps: Sequence[Step]) -> str:
    numbers = f"{start + 1}" if len(steps) == 1 else f"{start + 1}–{start + len(steps)}"
    return f"{numbers}: {', '.join(f'{action} {vertex}' for action, vertex in steps)}"


def _set_title(axes: Axes, text: str, inches: float) -> None:
    axes.set_title(fill(text, int(13 * inches), max_lines=4, placeholder=" …"), fontsize=9, parse_math=False)


def _draw_graph(axes: Axes, graph: nx.Graph, places: Mapping[Hashable, Any], roles: Mapping[Hashable, str]) -> None:
    # Edges are bowed, because a straight one could hide behind others where vertices lie in a line.
    along = np.linspace(0, 1, 12)[:, None]
    curves = []
    for one, other in graph.edges():
        chord = places[other] - places[one]
        curves.append(places[one] + along * chord + _BOW * along * (1 - along) * chord[::-1] * (1, -1))
    axes.add_collection(LineCollection(curves, colors="#555555", linewidths=1, zorder=1))
    for vertex in graph:
        box = {"boxstyle": "round,pad=0.3,rounding_size=0.7", "fc": _FILLS[roles.get(vertex, "other")], "ec": "#555555"}
        x, y = places[vertex]
        axes.text(x, y, str(vertex), ha="center", va="center", fontsize=8, bbox=box, parse_math=False)
    axes.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), aspect="equal", xticks=[], yticks=[])
    axes.spines[:].set_color("#cccccc")

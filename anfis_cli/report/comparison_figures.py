"""Figures that compare settings: convergence, and error against the setting and against time."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from anfis_cli.analysis.groups import POPULATION, order
from anfis_cli.analysis.papers import papers_figure
from anfis_cli.analysis.ranking import measure
from anfis_cli.analysis.table import Row, Table, column_name, key_name, setting_text
from anfis_cli.analysis.wording import Units
from anfis_cli.experiment.result import Trace
from anfis_cli.report.drawing import (
    COLOURS,
    DASHES,
    MARKERS,
    axis_label,
    legend_below,
    log_if_wide,
    name_ticks,
    panel,
    short,
)

_CURVE_POINTS = 300
_MOST_NAMED_POINTS = 8

Series = list[tuple[str, Table]]
"""Tables on one task, each with its legend entry."""


def convergence(table: Table, traces: list[tuple[Row, Trace]], by_evaluations: bool) -> Figure:
    figure, axes = panel(2.6)
    lines = []
    for position, (_, trace) in enumerate(traces):
        steps = trace.evaluations if by_evaluations else np.arange(len(trace.rmse))
        # A search moves most at first, so that is where the kept points are dense.
        kept = np.unique((np.linspace(0, 1, _CURVE_POINTS) ** 2 * (len(steps) - 1)).astype(int))
        lines += axes.plot(
            steps[kept],
            trace.rmse[kept],
            color=_curve_colour([row for row, _ in traces], position),
            linestyle=DASHES[position % len(DASHES)],
            marker="o" if len(kept) == 1 else "",
        )
    errors = np.concatenate([trace.rmse for _, trace in traces])
    log_if_wide(axes, "y", errors[np.isfinite(errors)].tolist() or [0], ratio=4)
    axes.locator_params(axis="x", nbins=4, integer=True)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set_xlabel("evaluations of the objective" if by_evaluations else "iteration")
    axes.set_ylabel(_error_label(table, "best training RMSE"))
    labels = [short(setting_text(row.value)) for row, _ in traces]
    legend_below(figure, lines, labels, short(key_name(table.by)))
    return figure


def error_by_setting(series: Series) -> Figure:
    """Each repeat as a dot, with the mean and its 95% interval."""
    figure, axes = panel()
    first = series[0][1]
    values = sorted({row.value for _, table in series for row in table.rows}, key=order)
    places = {value: place for place, value in enumerate(values)}
    joined = _are_numbers(values)
    lines, labels, drawn = [], [], []
    for number, (label, table) in enumerate(series):
        shift = (number - (len(series) - 1) / 2) * 0.4 / len(series)
        look: dict[str, Any] = {"color": COLOURS[number], "marker": MARKERS[number]}
        x = np.array([places[row.value] + shift for row in table.rows])
        means = np.array([row.means[_rmse(table)] for row in table.rows])
        dots = np.array(
            [
                (place, measure(run, _rmse(table)))
                for place, row in zip(x, table.rows, strict=True)
                for run in row.runs
            ]
        )
        axes.plot(*dots.T, ".", color=look["color"], ms=3.5, mew=0, alpha=0.4)
        for place, row in zip(x, table.rows, strict=True):
            if ends := table.interval(row):
                axes.plot([place, place], ends, color=look["color"], lw=0.9)
        lines += axes.plot(x, means, linestyle="-" if joined else "", lw=0.8, **look)
        labels.append(short(label or "mean", 54))
        drawn += dots[:, 1].tolist()
    for name, (colour, published) in _papers(series, places).items():
        at, errors = zip(*published, strict=True)
        lines += axes.plot(at, errors, ":x", color=colour, lw=0.8, mew=0.7, ms=3.5)
        labels.append(f"{name.upper()} paper")
        drawn += errors
    name_ticks(axes, [setting_text(value) for value in values])
    log_if_wide(axes, "y", drawn)
    axes.set_xlabel(short(key_name(first.by)))
    axes.set_ylabel(_error_label(first, column_name(_rmse(first))))
    if len(lines) > 1:
        legend_below(figure, lines, labels)
    return figure


def error_by_time(series: Series) -> Figure:
    figure, axes = panel()
    first = series[0][1]
    groups = [(label, table.rows) for label, table in series]
    title = ""
    if len(series) == 1 and len(first.rows) <= _MOST_NAMED_POINTS:
        groups = [(setting_text(row.value), [row]) for row in first.rows]
        title = short(key_name(first.by))
    lines = []
    for number, (_, rows) in enumerate(groups):
        x, y = np.array([(row.means["seconds"], row.means[_rmse(first)]) for row in rows]).T
        lines += axes.plot(x, y, MARKERS[number], color=COLOURS[number], alpha=0.9)
    log_if_wide(axes, "x", [x for line in lines for x in np.asarray(line.get_xdata())])
    log_if_wide(axes, "y", [y for line in lines for y in np.asarray(line.get_ydata())])
    axes.set_xlabel("time of one fit (s)")
    axes.set_ylabel(_error_label(first, column_name(_rmse(first))))
    if len(groups) > 1:
        legend_below(figure, lines, [short(label, 54) for label, _ in groups], title)
    return figure


def _papers(series: Series, places: dict[Any, int]) -> dict[str, tuple[str, list[Any]]]:
    """Each paper's points, in the colour of the first table that uses its optimiser."""
    found: dict[str, tuple[str, list[Any]]] = {}
    for colour, (_, table) in zip(COLOURS, series, strict=False):
        paper = papers_figure(table.rows[0].runs[0].record)
        if paper and table.by == POPULATION:
            published = paper.rmse_by_population.items()
            if points := [(places[size], error) for size, error in published if size in places]:
                found.setdefault(paper.optimizer, (colour, points))
    return found


def _curve_colour(rows: list[Row], position: int) -> Any:
    if len(rows) > 3 and _are_numbers([row.value for row in rows]):
        return colormaps["viridis"](0.85 * position / (len(rows) - 1))
    return COLOURS[position % len(COLOURS)]


def _are_numbers(values: list[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _rmse(table: Table) -> str:
    return f"{table.deciding_part}_rmse"


def _error_label(table: Table, text: str) -> str:
    data = table.rows[0].runs[0].record["config"]["data"]
    units: Units = data["units"]
    return axis_label(text, data["target"], units)

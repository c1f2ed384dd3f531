"""Figures that compare settings: convergence, and error against the setting and against time."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from anfis_cli.arrays import Floats, Indices
from anfis_cli.ranking.groups import POPULATION, order
from anfis_cli.ranking.papers import papers_figure
from anfis_cli.ranking.scoring import measure
from anfis_cli.ranking.table import ScoreRow, ScoreTable, column_name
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
from anfis_cli.training.history import Trace

_CURVE_POINTS = 300
_MOST_NAMED_POINTS = 8

Series = list[tuple[str, ScoreTable]]
"""Tables on one task, each with its legend entry."""


def convergence(
    table: ScoreTable, traces: dict[ScoreRow, list[Trace]], by_evaluations: bool
) -> Figure:
    figure, axes = panel(2.6)
    lines = []
    curves = [median_trace(repeats, by_evaluations) for repeats in traces.values()]
    # Where the colours suffice, a setting keeps the one that it has in the other figures.
    rows = table.rows if len(table.rows) <= len(COLOURS) else list(traces)
    for row, (steps, best) in zip(traces, curves, strict=True):
        lines += axes.plot(
            steps,
            best,
            color=_row_colour(rows, row),
            linestyle=DASHES[rows.index(row) % len(DASHES)],
            marker="o" if len(steps) == 1 else "",
        )
    errors = np.concatenate([best for _, best in curves])
    log_if_wide(axes, "y", errors.tolist(), ratio=4)
    axes.locator_params(axis="x", nbins=5, integer=True)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set_xlabel("Evaluations of the objective" if by_evaluations else "Iteration")
    axes.set_ylabel(_error_label(table, "Best training RMSE"))
    labels = [short(table.name_of(row)) for row in traces]
    legend_below(figure, lines, labels, short(table.labels.key(table.by)))
    return figure


def median_trace(repeats: list[Trace], by_evaluations: bool) -> tuple[Indices, Floats]:
    """The median over repeats of the best error so far, at a bounded number of steps."""
    steps = [each.evaluations if by_evaluations else np.arange(len(each.rmse)) for each in repeats]
    longest = max(steps, key=lambda each: each[-1])
    # A search moves most at first, so that is where the kept points are dense.
    kept = np.unique((np.linspace(0, 1, _CURVE_POINTS) ** 2 * (len(longest) - 1)).astype(int))
    best = [
        trace.rmse[np.maximum(np.searchsorted(own, longest[kept], side="right") - 1, 0)]
        for trace, own in zip(repeats, steps, strict=True)
    ]
    return longest[kept], np.median(best, axis=0)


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
        means = np.array([row.means[table.deciding] for row in table.rows], dtype=float)
        beside = 0.12 / len(series) if any(row.sd is not None for row in table.rows) else 0
        dots = np.array(
            [
                (place + beside, measure(run, table.deciding))
                for place, row in zip(x, table.rows, strict=True)
                for run in row.runs
            ],
            dtype=float,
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
    name_ticks(axes, [first.labels.value(first.by, value) for value in values])
    log_if_wide(axes, "y", drawn)
    axes.set_xlabel(short(first.labels.key(first.by)))
    axes.set_ylabel(_deciding_label(first))
    if len(lines) > 1:
        legend_below(figure, lines, labels)
    return figure


def error_by_time(series: Series) -> Figure:
    figure, axes = panel()
    first = series[0][1]
    groups = [(label, table.rows) for label, table in series]
    title = ""
    if len(series) == 1 and len(first.rows) <= _MOST_NAMED_POINTS:
        groups = [(first.name_of(row), [row]) for row in first.rows]
        title = short(first.labels.key(first.by))
    lines = []
    for number, (_, rows) in enumerate(groups):
        points = [(row.means["seconds"], row.means[first.deciding]) for row in rows]
        x, y = np.array(points, dtype=float).T
        colour = _row_colour(first.rows, rows[0]) if title else COLOURS[number]
        lines += axes.plot(x, y, MARKERS[number], color=colour, alpha=0.9)
    log_if_wide(axes, "x", [x for line in lines for x in np.asarray(line.get_xdata())])
    log_if_wide(axes, "y", [y for line in lines for y in np.asarray(line.get_ydata())])
    axes.set_xlabel("Time of one fit (s)")
    axes.set_ylabel(_deciding_label(first))
    if len(groups) > 1:
        legend_below(figure, lines, [short(label, 54) for label, _ in groups], title)
    return figure


def _papers(series: Series, places: dict[Any, int]) -> dict[str, tuple[str, list[Any]]]:
    """Each paper's points, in the colour of the first table that uses its optimiser."""
    found: dict[str, tuple[str, list[Any]]] = {}
    for colour, (_, table) in zip(COLOURS, series, strict=False):
        paper = papers_figure(table.rows[0].runs[0])
        if paper and (table.by, table.deciding) == (POPULATION, "test_rmse"):
            published = paper.rmse_by_population.items()
            if points := [(places[size], error) for size, error in published if size in places]:
                found.setdefault(paper.optimizer, (colour, points))
    return found


def _row_colour(rows: list[ScoreRow], row: ScoreRow) -> Any:
    if len(rows) > 3 and _are_numbers([each.value for each in rows]):
        return colormaps["viridis"](0.85 * rows.index(row) / (len(rows) - 1))
    return COLOURS[rows.index(row) % len(COLOURS)]


def _are_numbers(values: list[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _deciding_label(table: ScoreTable) -> str:
    name = column_name(table.deciding)
    name = name[0].upper() + name[1:]
    return _error_label(table, name) if table.metrics[0] in ("rmse", "mae") else name


def _error_label(table: ScoreTable, text: str) -> str:
    record = table.rows[0].runs[0]
    return axis_label(text, record.target, record.units)

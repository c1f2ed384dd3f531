"""One setting's predictions and errors, row by row."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from anfis_cli.model.metrics import metrics
from anfis_cli.ranking.table import PART_NAMES
from anfis_cli.report.drawing import COLOURS, COLUMN_WIDTH, GREY, axis_label, dots, panel
from anfis_cli.runs.run import Predictions
from anfis_cli.text.labels import Labels
from anfis_cli.text.numbers import fixed, rounded

Parts = dict[str, Predictions]
Limits = tuple[float, float]

_PART_COLOURS = {"train": COLOURS[0], "test": COLOURS[1], "validation": COLOURS[2]}


def predicted_against_observed(parts: Parts, part: str, target: str, labels: Labels) -> Figure:
    figure, axes = panel(3.3)
    draw_predictions(axes, parts[part], limits_of(list(parts.values())), _PART_COLOURS[part])
    axes.set_title(_title(parts, part), loc="left")
    name = labels.column(target)
    axes.set_xlabel(axis_label(f"{name}, observed", target, labels.units))
    axes.set_ylabel(axis_label(f"{name}, predicted", target, labels.units))
    return figure


def limits_of(panels: list[Predictions]) -> Limits:
    """Panels share their limits, so that their scatter can be compared by eye."""
    values = np.concatenate([side for each in panels for side in (each.observed, each.predicted)])
    margin = 0.05 * (np.ptp(values) or abs(values[0]) or 1)
    return values.min() - margin, values.max() + margin


def draw_predictions(
    axes: Axes, predictions: Predictions, limits: Limits, colour: str, small: bool = False
) -> None:
    observed, predicted = predictions.observed, predictions.predicted
    axes.plot(observed, predicted, **dots(colour, len(observed) * (5 if small else 1)))
    axes.plot(limits, limits, color=GREY, lw=0.6, zorder=1)
    axes.set(xlim=limits, ylim=limits, aspect="equal")
    long_numbers = max(map(abs, limits)) >= 1e4
    axes.locator_params(nbins=4 if small or long_numbers else 6)
    if small and long_numbers:
        axes.tick_params(axis="x", labelrotation=90)
    scores = metrics(observed, predicted, 1)
    summary = f"RMSE = {rounded(scores.rmse, 3)}\nR² = {fixed(scores.r2, 4)}"
    axes.text(
        0.04,
        0.97,
        summary,
        transform=axes.transAxes,
        va="top",
        linespacing=1.4,
        size=6 if small else 7.5,
    )


def error_per_row(parts: Parts, part: str, target: str, labels: Labels) -> Figure:
    """The errors in the table's order, and their histogram on the same axis."""
    figure = Figure((COLUMN_WIDTH, 2.5))
    by_row, histogram = figure.subplots(1, 2, sharey=True, width_ratios=[3, 1])
    predictions = parts[part]
    errors = predictions.predicted - predictions.observed
    by_row.plot(predictions.rows + 1, errors, **dots(_PART_COLOURS[part], len(errors)))
    reach = 1.05 * np.abs(errors).max() or 1.0
    counts, edges = np.histogram(
        errors, 2 * min(25, 3 + int(len(errors) ** 0.5)) + 1, (-reach, reach)
    )
    histogram.stairs(counts, edges, orientation="horizontal", fill=True, color=_PART_COLOURS[part])
    for axes in (by_row, histogram):
        axes.axhline(0, color=GREY, lw=0.6)
    by_row.set_ylim(-reach, reach)
    by_row.locator_params(axis="x", nbins=4, integer=True)
    histogram.locator_params(axis="x", nbins=2, integer=True)
    sd = rounded(errors.std(), 3)
    summary = f"mean {fixed(errors.mean(), len(sd.partition('.')[2]))}, sd {sd}"
    figure.suptitle(f"{_title(parts, part)}: {summary}".replace(" -", " −"), size=8)
    by_row.set_xlabel("Row of the data")
    by_row.set_ylabel(axis_label("Predicted − observed", target, labels.units))
    histogram.set_xlabel("Rows")
    return figure


def _title(parts: Parts, part: str) -> str:
    return f"{PART_NAMES[part].capitalize()}, {len(parts[part].rows):,} rows"

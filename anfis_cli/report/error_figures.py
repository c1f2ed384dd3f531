"""One run's predictions and errors, row by row."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from anfis_cli.ranking.table import PART_NAMES, rounded
from anfis_cli.report.drawing import COLOURS, COLUMN_WIDTH, GREY, axis_label, panel
from anfis_cli.runs.run import Run
from anfis_cli.text.wording import Units

_PART_COLOURS = {"train": COLOURS[0], "test": COLOURS[1], "validation": COLOURS[2]}
_MOST_VECTOR_POINTS = 1500


def predicted_against_observed(run: Run, part: str, units: Units) -> Figure:
    figure, axes = panel(3.3)
    predictions, errors = run.predictions[part], run.record.parts[part]
    axes.plot(predictions.observed, predictions.predicted, **_dots(part, len(predictions.rows)))
    # All parts share their limits, so that their scatter can be compared by eye.
    for each in run.predictions.values():
        for values in (each.observed, each.predicted):
            axes.update_datalim([(values.min(),) * 2, (values.max(),) * 2])
    axes.autoscale_view()
    limits = axes.get_xlim()
    axes.plot(limits, limits, color=GREY, lw=0.6, zorder=1)
    axes.set(xlim=limits, ylim=limits, aspect="equal")
    axes.locator_params(nbins=6)
    r2 = "–" if errors.r2 is None else f"{errors.r2:.4f}"
    summary = f"RMSE = {rounded(errors.rmse, 3)}\nR² = {r2}"
    axes.text(0.04, 0.97, summary, transform=axes.transAxes, va="top", linespacing=1.4)
    target = run.model.target.name
    axes.set_title(_title(run, part), loc="left")
    axes.set_xlabel(axis_label(f"observed {target}", target, units))
    axes.set_ylabel(axis_label(f"predicted {target}", target, units))
    return figure


def error_per_row(run: Run, part: str, units: Units) -> Figure:
    """The errors in the table's order, and their histogram on the same axis."""
    figure = Figure((COLUMN_WIDTH, 2.5))
    by_row, histogram = figure.subplots(1, 2, sharey=True, width_ratios=[3, 1])
    predictions = run.predictions[part]
    errors = predictions.predicted - predictions.observed
    by_row.plot(predictions.rows + 1, errors, **_dots(part, len(errors)))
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
    summary = f"mean {rounded(errors.mean(), 2)}, sd {rounded(errors.std(), 3)}"
    figure.suptitle(f"{_title(run, part)}: {summary}".replace(" -", " −"), size=8)
    by_row.set_xlabel("row of the data")
    by_row.set_ylabel(axis_label("predicted − observed", run.model.target.name, units))
    histogram.set_xlabel("rows")
    return figure


def _title(run: Run, part: str) -> str:
    return f"{PART_NAMES[part].capitalize()}, {len(run.predictions[part].rows):,} rows"


def _dots(part: str, count: int) -> dict[str, Any]:
    """Every row is drawn, so that no outlier is lost. Many rows become one embedded image."""
    many = count > _MOST_VECTOR_POINTS
    return {
        "linestyle": "",
        "marker": "o",
        "color": _PART_COLOURS[part],
        "markeredgewidth": 0,
        "markersize": 1.5 if many else 3,
        "alpha": 0.35 if many else 0.6,
        "rasterized": many,
    }

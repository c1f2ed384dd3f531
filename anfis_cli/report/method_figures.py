"""Several methods on the same rows: their predictions and their errors, side by side."""

import textwrap

import numpy as np
from matplotlib.figure import Figure

from anfis_cli.report.drawing import (
    COLOURS,
    DASHES,
    GREY,
    PAGE_WIDTH,
    axis_label,
    colour,
    dots,
    legend_below,
    panel,
    short,
)
from anfis_cli.report.error_figures import draw_predictions, limits_of
from anfis_cli.report.held_out import Method
from anfis_cli.text.labels import Labels

_CURVE_POINTS = 300


def side_by_side(methods: list[Method], target: str, labels: Labels) -> Figure:
    bands = -(-len(methods) // (5 if len(methods) in (9, 10) else 4))
    columns = -(-len(methods) // bands)
    size = min(2.2, PAGE_WIDTH / columns)
    figure = Figure((size * columns, (size + 0.15) * bands + 0.3))
    panels = figure.subplots(bands, columns, squeeze=False).ravel()
    limits = limits_of([method.predictions for method in methods])
    for number, (axes, method) in enumerate(zip(panels, methods, strict=False)):
        draw_predictions(axes, method.predictions, limits, colour(number), small=True)
        axes.set_title(textwrap.fill(short(method.name, 48), int(14 * size)), loc="left", size=7)
        axes.tick_params(
            labelleft=number % columns == 0, labelbottom=number + columns >= len(methods)
        )
    for axes in panels[len(methods) :]:
        axes.remove()
    name = labels.column(target)
    figure.supxlabel(axis_label(f"{name}, observed", target, labels.units, 70), size=7.5)
    figure.supylabel(axis_label(f"{name}, predicted", target, labels.units, 36 * bands), size=7.5)
    return figure


def error_boxes(methods: list[Method], target: str, labels: Labels) -> Figure:
    figure, axes = panel(max(1.6, 0.6 + 0.28 * len(methods)))
    for number, method in enumerate(methods):
        errors = method.predictions.predicted - method.predictions.observed
        axes.boxplot(
            errors,
            positions=[number],
            orientation="horizontal",
            whis=(5, 95),
            widths=0.6,
            patch_artist=True,
            boxprops={"facecolor": (colour(number), 0.55), "linewidth": 0.6},
            medianprops={"color": COLOURS[6], "linewidth": 0.9},
            whiskerprops={"linewidth": 0.6},
            capprops={"linewidth": 0.6},
            flierprops=dots(colour(number), len(errors) // 10) | {"markersize": 2},
        )
    axes.axvline(0, color=GREY, lw=0.6, zorder=0)
    axes.set_yticks(range(len(methods)), [short(method.name, 24) for method in methods])
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.locator_params(axis="x", nbins=5)
    axes.set_xlabel(axis_label("Predicted − observed", target, labels.units, 34))
    return figure


def error_shares(methods: list[Method], target: str, labels: Labels) -> Figure:
    """The cumulative distribution of the absolute errors."""
    figure, axes = panel(2.6)
    shares = np.linspace(0, 1, _CURVE_POINTS)
    lines, reach = [], 0.0
    for number, method in enumerate(methods):
        sizes = np.abs(method.predictions.predicted - method.predictions.observed)
        look = {"color": colour(number), "linestyle": DASHES[number % len(DASHES)], "lw": 1}
        lines += axes.plot(np.quantile(sizes, shares), 100 * shares, **look)
        reach = max(reach, np.quantile(sizes, 0.98))
    axes.set(xlim=(0, reach or 1), ylim=(0, 101), ylabel="Rows within that error (%)")
    axes.locator_params(axis="x", nbins=5)
    axes.set_xlabel(axis_label("Absolute error", target, labels.units))
    legend_below(figure, lines, [short(method.name, 44) for method in methods])
    return figure

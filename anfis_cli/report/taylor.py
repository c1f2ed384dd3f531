"""Taylor's (2001) diagram, in units of the observed standard deviation.

A method lies at its predictions' standard deviation from the origin, at the angle whose cosine is
their correlation with the observations. Its distance from (1, 0) is then its centred RMSE.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from anfis_cli.arrays import Floats
from anfis_cli.report.drawing import GREY, MARKERS, colour, legend_below, panel, short
from anfis_cli.report.held_out import Method
from anfis_cli.runs.run import Predictions

_CORRELATIONS = (0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99)
_CROWDED = 0.35
_FAINT, _GREEN = "#bbbbbb", "#5a8f6a"
_ARC = np.linspace(0, np.pi, 361)


def position(predictions: Predictions) -> tuple[float, float]:
    observed, predicted = predictions.observed, predictions.predicted
    along = np.mean((observed - observed.mean()) * (predicted - predicted.mean())) / observed.var()
    return float(along), float(np.sqrt(max(0, predicted.var() / observed.var() - along**2)))


def taylor_panels(methods: list[Method]) -> dict[str, Figure]:
    """The whole diagram, and an enlargement if the methods crowd around the observations."""
    if not all(np.ptp(method.predictions.observed) for method in methods):
        return {}
    points = np.array([position(method.predictions) for method in methods])
    farthest = np.hypot(*(points - (1, 0)).T).max()
    panels = {"taylor": _whole(points)}
    if 1e-6 < farthest < _CROWDED:
        panels["taylor-enlarged"] = _enlarged(points, 1.15 * farthest)
    for figure in panels.values():
        axes = figure.axes[0]
        lines = axes.plot(1, 0, "o", mfc="white", mec="black", ms=5, clip_on=False, zorder=5)
        for number, point in enumerate(points):
            marker = MARKERS[number % len(MARKERS)]
            lines += axes.plot(
                *point, marker, color=colour(number), ms=5, mew=0.3, mec="white", zorder=4
            )
        legend_below(figure, lines, ["Observed", *(short(each.name, 44) for each in methods)])
    return panels


def _whole(points: Floats) -> Figure:
    figure, axes = panel(3.3)
    radius = max(1.25, 1.1 * np.hypot(*points.T).max())
    signs = (1, -1) if points[:, 0].min() < -0.01 else (1,)
    left = -radius * (len(signs) - 1)
    axes.plot(radius * np.cos(_ARC), radius * np.sin(_ARC), color="black", lw=0.6)
    axes.plot(np.cos(_ARC), np.sin(_ARC), color=GREY, lw=0.5, ls="--")
    for r in sorted({sign * each for sign in signs for each in _CORRELATIONS}):
        end = radius * np.array([r, np.sqrt(1 - r**2)])
        axes.plot([0, end[0]], [0, end[1]], color=_FAINT, lw=0.4)
        side = "left" if r > 0 else "right"
        axes.text(1.02 * end[0], 1.02 * end[1], f"{r:g}", size=6.5, ha=side, va="baseline")
    axes.text(0.85 * radius, 0.85 * radius, "Correlation", rotation=-45, ha="center", va="center")
    ticks = [
        tick for tick in MaxNLocator(5, steps=[1, 2.5, 5]).tick_values(0, radius) if tick <= radius
    ]
    _error_arcs(axes, ticks[1:-1], radius, 2.2)
    axes.set(xticks=ticks, yticks=[] if left else ticks, aspect="equal")
    axes.set(xlim=(1.1 * left, 1.12 * radius), ylim=(0, 1.1 * radius))
    axes.spines["left"].set(bounds=(0, radius), visible=not left)
    axes.spines["bottom"].set_bounds(left, radius)
    axes.set_xlabel("Standard deviation / observed")
    return figure


def _enlarged(points: Floats, reach: float) -> Figure:
    figure, axes = panel(3.3)
    left, right = (
        min(1 - reach / 2, points[:, 0].min() - reach / 10),
        max(1 + reach / 2, points[:, 0].max() + reach / 10),
    )
    steps = [
        each for each in MaxNLocator(5, steps=[1, 2, 5]).tick_values(0, reach) if 0 < each < reach
    ]
    _error_arcs(axes, steps, np.inf, 1.15, (left, right))
    axes.plot(np.cos(_ARC), np.sin(_ARC), color=GREY, lw=0.5, ls="--")
    for height in steps:
        # One digit of 1 − r tells the rays apart.
        r = 1 - float(f"{1 - right / np.hypot(right, height):.1g}")
        if (end := right * np.sqrt(1 - r**2) / r) < reach:
            axes.plot([0, right], [0, end], color=_FAINT, lw=0.4)
            axes.annotate(
                f"{r:.14g}", (right, end), (2, 0), textcoords="offset points", size=6.5, va="center"
            )
    axes.set_title("Correlation", loc="right", x=1.15, size=7.5)
    axes.set(xlim=(left, right), ylim=(0, reach), yticks=[], aspect="equal")
    axes.locator_params(axis="x", nbins=4)
    axes.spines["left"].set_visible(False)
    axes.set_xlabel("Standard deviation / observed")
    return figure


def _error_arcs(
    axes: Axes,
    sizes: list[float],
    radius: float,
    angle: float,
    span: tuple[float, float] = (0, np.inf),
) -> None:
    """Half circles of equal centred RMSE, within `radius` of the origin, labelled near `angle`."""
    for size in sizes:
        x, y = 1 + size * np.cos(_ARC), size * np.sin(_ARC)
        inside = (np.hypot(x, y) <= radius) & (x > span[0] + size / 8) & (x < span[1] - size / 8)
        axes.plot(x, np.where(np.hypot(x, y) <= radius, y, np.nan), color=_GREEN, lw=0.6, ls=":")
        at = np.where(inside, np.abs(_ARC - angle), np.inf).argmin()
        axes.text(x[at], y[at], f"{size:g}", color=_GREEN, size=6, ha="center", va="bottom")

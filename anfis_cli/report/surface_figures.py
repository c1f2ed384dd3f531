"""The prediction over two inputs: from above, and in relief."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from anfis_cli.explain.surface import Surface
from anfis_cli.report.drawing import COLUMN_WIDTH, axis_label, panel, short
from anfis_cli.report.model_figures import input_axis
from anfis_cli.runs.run import Run
from anfis_cli.text.labels import Labels

_HEIGHT, _MOST_DOTS, _MOST_NAMES = 2.8, 300, 16
_COLOUR_MAP = "viridis"


def has_relief(run: Run, surface: Surface) -> bool:
    """Whether both inputs are numbers."""
    return not any(run.model.inputs[j].levels for j in surface.positions)


def surface_map(run: Run, surface: Surface, labels: Labels) -> Figure:
    figure, axes = panel(_HEIGHT)
    across, up = (run.model.inputs[j] for j in surface.positions)
    colours: Any
    if has_relief(run, surface):
        colours = axes.contourf(*surface.values, surface.predicted, 12, cmap=_COLOUR_MAP)
        dots = np.unique(run.sample[:, surface.positions], axis=0)
        dots = np.random.default_rng(0).permutation(dots)[:_MOST_DOTS]
        axes.plot(
            *dots.T, ".", ms=2.5, color="white", mec="black", mew=0.2, scalex=False, scaley=False
        )
    else:
        colours = axes.pcolormesh(*surface.values, surface.predicted, cmap=_COLOUR_MAP)
        colours.set_edgecolor("face")
    input_axis(axes, across, labels)
    axes.set_ylabel(_title(up.name, labels))
    if up.levels:
        step = -(-len(up.levels) // _MOST_NAMES)
        axes.set_yticks(range(0, len(up.levels), step), [short(x, 16) for x in up.levels[::step]])
    bar = figure.colorbar(colours, label=_title(run.model.target.name, labels))
    # As an image inside the drawing, it would not scale.
    if bar.solids:
        bar.solids.set_rasterized(False)
        bar.solids.set_edgecolor("face")
    return figure


def surface_relief(run: Run, surface: Surface, labels: Labels) -> Figure:
    figure = Figure((COLUMN_WIDTH, _HEIGHT))
    axes: Any = figure.add_subplot(projection="3d")
    grid = np.meshgrid(*surface.values)
    axes.plot_surface(*grid, surface.predicted, cmap=_COLOUR_MAP, lw=0.1, edgecolor="black")
    # Seen from its lowest corner, the surface hides least of itself.
    corners = surface.predicted[[0, 0, -1, -1], [0, -1, -1, 0]]
    axes.view_init(25, -125 + 90 * int(corners.argmin()))
    axes.set_box_aspect(None, zoom=0.85)
    axes.locator_params(nbins=4)
    axes.zaxis.set_major_formatter("{x:,.12g}")
    names = [*(run.model.inputs[j].name for j in surface.positions), run.model.target.name]
    for axis, name in zip((axes.xaxis, axes.yaxis, axes.zaxis), names, strict=True):
        axis.set_label_text(_title(name, labels))
        longest = max(len(f"{tick:,.6g}") for tick in axis.get_majorticklocs())
        axis.set_tick_params(pad=longest - 3 if axis is axes.zaxis else -1)
        axis.labelpad = -2 if axis is axes.xaxis else 2 * longest - 6
    return figure


def _title(name: str, labels: Labels) -> str:
    return axis_label(labels.column(name), name, labels.units, 30)

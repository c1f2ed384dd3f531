"""What one model has learnt: its own sets, and each input's importance and effect."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from anfis_cli.explain.effects import Effect, effect, linked_effect, typical_row
from anfis_cli.explain.links import Link, linked_groups
from anfis_cli.explain.sets import set_grades
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Variable
from anfis_cli.report.drawing import (
    COLOURS,
    DASHES,
    MARKERS,
    PAGE_WIDTH,
    axis_label,
    legend_below,
    name_ticks,
    panel,
    short,
)
from anfis_cli.runs.run import Run
from anfis_cli.text.labels import Labels

NAMED_RULES = 6
MOST_SETS = 40
_FEW_VALUES = 15
_COLUMNS = 4


def sets(run: Run, positions: list[int], rules: list[int], labels: Labels) -> Figure:
    """Each input's sets before training, above those after it. `rules` are in order of coverage."""
    columns = min(_COLUMNS, len(positions))
    bands = -(-len(positions) // columns)
    figure = Figure((PAGE_WIDTH * max(columns, 2) / _COLUMNS, 2.3 * bands))
    grid = figure.subplots(2 * bands, columns, squeeze=False)
    same_rules = len(run.start.members[0]) == len(rules)
    for place in range(bands * columns):
        band, column = divmod(place, columns)
        before, after = grid[2 * band : 2 * band + 2, column]
        if place >= len(positions):
            before.remove()
            after.remove()
            continue
        position = positions[place]
        _draw_sets(before, run.start, position, rules if same_rules else None)
        _draw_sets(after, run.model, position, rules)
        input_axis(before, run.model.inputs[position], labels)
        input_axis(after, run.model.inputs[position], labels)
        before.set_xlabel("")
        before.tick_params(labelbottom=False)
        for axes, when in ((before, "before"), (after, "after")):
            axes.set(ylim=(-0.03, 1.05), yticks=[0, 1])
            axes.set_ylabel(f"membership\n{when}" if column == 0 else "")
    named = rules[:NAMED_RULES]
    lines = [
        Line2D([], [], **_rule_look(place)) for place in range(min(len(rules), NAMED_RULES + 1))
    ]
    names = [f"rule {rule + 1}" for rule in named] + ["others"]
    legend_below(figure, lines, names[: len(lines)])
    return figure


def importances(run: Run, bars: list[tuple[str, float]], labels: Labels) -> Figure:
    figure, axes = panel(0.75 + 0.19 * len(bars))
    names, sizes = zip(*bars, strict=True)
    axes.barh(range(len(bars)), sizes, height=0.62, color=COLOURS[0])
    axes.set_yticks(range(len(bars)), [short(name, 26) for name in names])
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.locator_params(axis="x", nbins=4)
    axes.set_xlabel(axis_label("RMS change", run.model.target.name, labels.units, 30))
    return figure


def effects(run: Run, positions: list[int], links: list[Link], labels: Labels) -> Figure:
    model, sample = run.model, run.sample
    row = typical_row(model, sample, links)
    groups = {position: group for group in linked_groups(links) for position in group}
    columns = min(_COLUMNS, len(positions))
    bands = -(-len(positions) // columns)
    figure = Figure((PAGE_WIDTH * max(columns, 2) / _COLUMNS, 0.4 + 1.6 * bands))
    panels = figure.subplots(bands, columns, sharey=True, squeeze=False).ravel()
    for axes, position in zip(panels, positions, strict=False):
        variable = model.inputs[position]
        curve = effect(model, row, position, variable.steps(41, sample[:, position]))
        _draw_effect(axes, variable, curve, 0)
        if position in groups:
            curve = linked_effect(model, sample, row, position, groups[position], _FEW_VALUES)
            _draw_effect(axes, variable, curve, 1)
        axes.grid(axis="y", lw=0.4, color="#dddddd")
        axes.locator_params(axis="y", nbins=5)
        input_axis(axes, variable, labels)
    for axes in panels[len(positions) :]:
        axes.remove()
    target = model.target.name
    title = f"{labels.column(target)}, predicted"
    figure.supylabel(axis_label(title, target, labels.units, 30 * bands), size=7.5)
    if not groups.keys().isdisjoint(positions):
        lines = [Line2D([], [], color=COLOURS[kind], linestyle=DASHES[kind]) for kind in (0, 1)]
        legend_below(figure, lines, ["this input alone", "linked inputs follow"])
    return figure


def _draw_effect(axes: Axes, variable: Variable, curve: Effect, kind: int) -> None:
    category = bool(variable.levels)
    marker = MARKERS[kind] if category or len(curve.values) <= _FEW_VALUES else ""
    dashes = "" if category else DASHES[kind]
    axes.plot(curve.values, curve.predicted, color=COLOURS[kind], marker=marker, ls=dashes, ms=3)


def _draw_sets(axes: Axes, model: Model, position: int, rules: list[int] | None) -> None:
    variable = model.inputs[position]
    # Matplotlib drops a line's needless points only if it has at least 128.
    values, marker = variable.steps(129), "." if variable.levels else ""
    grades = set_grades(model, position, values)
    if variable.levels:
        # A product over one set per level is small everywhere, and only its ratios matter.
        grades = grades / np.maximum(grades.max(axis=1, keepdims=True), np.finfo(float).tiny)
    # A grid's rules share their sets, so each outline is drawn once.
    outlines: dict[bytes, tuple[int, int]] = {}
    for place, rule in enumerate(rules or range(len(grades))):
        outlines.setdefault(grades[rule].tobytes(), (place if rules else NAMED_RULES, rule))
    for place, rule in reversed(list(outlines.values())[:MOST_SETS]):
        axes.plot(values, grades[rule], marker=marker, **_rule_look(place))


def _rule_look(place: int) -> dict:
    if place >= NAMED_RULES:
        return {"color": "#c4c4c4", "linewidth": 0.6}
    return {"color": COLOURS[place], "linestyle": DASHES[place], "linewidth": 1.0}


def input_axis(axes: Axes, variable: Variable, labels: Labels) -> None:
    if variable.levels:
        name_ticks(axes, variable.levels, room=22)
    else:
        axes.locator_params(axis="x", nbins=3)
    axes.set_xlabel(axis_label(labels.column(variable.name), variable.name, labels.units, 26))

"""The readable rules as a tree, and its sets."""

import re
import textwrap

import numpy as np
from matplotlib.figure import Figure

from anfis_cli.explain.branches import Branch
from anfis_cli.explain.premises import Span
from anfis_cli.report.drawing import COLOURS, DASHES, GREY, PAGE_WIDTH, short
from anfis_cli.report.model_figures import input_axis
from anfis_cli.text.labels import Labels

_LEAF_WIDTH, _LEAF_HEIGHT, _LETTER_WIDTH = 2.3, 0.46, 0.052
"""In inches."""
_COLUMNS = 3


def tree(root: Branch, target: str, labels: Labels) -> Figure:
    """From left to right, ending in a bar for each rule's typical prediction."""
    count = len(root.rules)
    figure = Figure((PAGE_WIDTH, 0.5 + _LEAF_HEIGHT * count))
    room = PAGE_WIDTH - _LEAF_WIDTH - 0.2
    forks, bars = figure.subplots(1, 2, width_ratios=[room, _LEAF_WIDTH - 0.7])
    letters = int(room / root.depth / _LETTER_WIDTH) - 1
    places = {rule.number: place for place, rule in enumerate(root.rules)}

    def draw(branch: Branch, depth: int) -> float:
        """Returns the height at which the branch is drawn."""
        heights = [draw(child, depth + 1) for child in branch.children]
        height = float(np.mean(heights or [places[rule.number] for rule in branch.rules]))
        if heights:
            forks.plot([depth, depth], heights, color=GREY, lw=0.8)
        if condition := branch.condition:
            end = depth if heights else root.depth
            forks.plot([depth - 1, end], [height, height], color=GREY, lw=0.8)
            name = short(labels.column(condition.variable.name), 24)
            width = max(8, letters * (end - depth + 1))
            text = short(condition.text(labels.units, name), 3 * width - 6)
            text = re.sub("[≤>] .*", lambda limit: limit[0].replace(" ", "\u00a0"), text)
            lines = textwrap.wrap(text, width, break_long_words=False)
            # A long text straddles its line, so that it stays clear of the next one.
            for part, offset, align in ((lines[:2], 1.5, "bottom"), (lines[2:], -1.5, "top")):
                forks.annotate(
                    "\n".join(part),
                    (depth - 1, height),
                    (3, offset),
                    textcoords="offset points",
                    va=align,
                    size=6.5,
                )
        return height

    draw(root, 0)
    forks.set(xlim=(-0.02, root.depth), ylim=(count - 0.5, -0.8))
    forks.axis("off")
    typical = [rule.typical or 0.0 for rule in root.rules]
    bars.barh(range(count), typical, height=0.45, color=COLOURS[0])
    names = [f"Rule {rule.number}\n{rule.share_text}" for rule in root.rules]
    bars.set_yticks(range(count), names)
    bars.tick_params(axis="y", length=0)
    bars.locator_params(axis="x", nbins=3)
    bars.set_ylim(forks.get_ylim())
    bars.set_xlabel(textwrap.fill(f"{short(labels.titled(target), 44)}, typical", 26))
    return figure


def tree_sets(sets: dict[int, list[tuple[str, Span]]], labels: Labels) -> Figure:
    """A panel for each number, with its sets' names above it."""
    columns = min(_COLUMNS, len(sets))
    bands = -(-len(sets) // columns)
    most = max(map(len, sets.values()))
    figure = Figure((PAGE_WIDTH * max(columns, 1.4) / _COLUMNS, (1.25 + 0.14 * most) * bands))
    panels = figure.subplots(bands, columns, sharey=True, squeeze=False).ravel()
    for axes, named in zip(panels, sets.values(), strict=False):
        variable = named[0][1].variable
        values = np.linspace(variable.low, variable.high, 241)
        for place, (name, span) in enumerate(named):
            look = {"color": COLOURS[place % len(COLOURS)], "ls": DASHES[place % len(DASHES)]}
            label = short(f"{name}: {span.text({}, 'x')}", 48)
            axes.plot(values, span.grade(values), label=label, **look)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0, labelspacing=0.3)
        axes.set(ylim=(-0.03, 1.05), yticks=[0, 1])
        input_axis(axes, variable, labels)
    for axes in panels[::columns]:
        axes.set_ylabel("membership")
    for axes in panels[len(sets) :]:
        axes.remove()
    return figure

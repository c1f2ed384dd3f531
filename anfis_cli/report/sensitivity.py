"""The figure of one model's Sobol indices."""

import numpy as np

from anfis_cli import steps
from anfis_cli.explain.links import find_links, linked_groups
from anfis_cli.explain.sensitivity import POINTS, sobol_indices, strongest_correlation
from anfis_cli.report.drawing import COLOURS, Plate, legend_below, panel, short
from anfis_cli.runs.run import Run
from anfis_cli.text.labels import Labels

MOST_BARS = 15
_CORRELATED = 0.5


@steps.step("estimating the Sobol indices")
def sensitivity_plate(run: Run, labels: Labels) -> Plate | None:
    model, sample = run.model, run.sample
    if len(model.inputs) == 1:
        return None
    indices = sobol_indices(model.predict, sample, linked_groups(find_links(model, sample)))
    caption = (
        "Sobol indices: each input's share of the predictions' variance, alone (first order) and "
        f"with its interactions (total). They are estimated at {POINTS:,} points, with each input "
        "drawn independently from its training values."
    )
    shown, names = indices[:MOST_BARS], []
    groups = [index for index in shown if index.positions[1:]]
    for index in shown:
        name = ", ".join(labels.column(model.inputs[j].name) for j in index.positions)
        if index in groups:
            members, name = (
                name,
                "Linked inputs" + f" {groups.index(index) + 1}" * (len(groups) > 1),
            )
            caption += f" {name}: {members}, which are drawn together from real rows."
        names.append(short(name, 26))
    numbers = [j for j, variable in enumerate(model.inputs) if not variable.levels]
    if (correlation := strongest_correlation(sample, indices, numbers)) > _CORRELATED:
        caption += (
            f" In the table some of these are correlated (|r| up to {correlation:.2f}), so the "
            "draws include combinations that it lacks."
        )
    if len(shown) < len(indices):
        caption += f" The largest {len(shown)} of {len(indices)} are drawn."

    figure, axes = panel(0.7 + 0.28 * len(shown))
    places = np.arange(len(shown))
    first, total = zip(*((index.first_order, index.total) for index in shown), strict=True)
    bars = [
        axes.barh(places - 0.19, first, 0.38, color=COLOURS[0]),
        axes.barh(places + 0.19, total, 0.38, color=COLOURS[4]),
    ]
    for each in bars:
        axes.bar_label(each, fmt="%.3f", padding=2, size=6)
    axes.set_yticks(places, names)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.16)
    axes.set_xlim(left=0)
    axes.invert_yaxis()
    axes.set_xlabel("Share of the variance")
    legend_below(figure, bars, ["first order", "total"])
    return Plate({"sobol": figure}, caption)

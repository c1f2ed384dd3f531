"""A Pareto front beside the table's own rows."""

from matplotlib.figure import Figure

from anfis_cli.design.answer import Answer
from anfis_cli.report.drawing import (
    COLOURS,
    COLUMN_WIDTH,
    axis_label,
    journal_style,
    legend_below,
    render,
)
from anfis_cli.text.wording import Units


def front_figure(answer: Answer, units: Units, kind: str) -> bytes:
    """The first objective against each other one. The designs shown have their numbers."""
    first, *others = answer.question.objectives
    layers = {
        "Rows of the data": (answer.observed.outcomes, {"color": "#BBBBBB", "s": 6}),
        "Pareto front, predicted": (answer.front, {"color": COLOURS[0], "s": 8}),
        "Designs shown": (answer.outcomes, {"color": COLOURS[1], "s": 18, "marker": "D"}),
    }
    with journal_style():
        figure = Figure((COLUMN_WIDTH * len(others), 3))
        for axes, other in zip(
            figure.subplots(1, len(others), squeeze=False)[0], others, strict=True
        ):
            marks = [
                axes.scatter(first.sum.of(outcomes), other.sum.of(outcomes), **style)
                for outcomes, style in layers.values()
            ]
            places = zip(first.sum.of(answer.outcomes), other.sum.of(answer.outcomes), strict=True)
            for number, place in enumerate(places, 1):
                axes.annotate(str(number), place, (3, 3), textcoords="offset points")
            axes.set_xlabel(axis_label(first.text, first.text, units))
            axes.set_ylabel(axis_label(other.text, other.text, units))
        legend_below(figure, marks, list(layers))
        return render(figure, kind)

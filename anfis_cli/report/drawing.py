"""The figures' common look, and how a figure becomes a file."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatter, MaxNLocator, ScalarFormatter

from anfis_cli.text.wording import Units, one_line

COLUMN_WIDTH, PAGE_WIDTH = 3.5, 7.2
"""A journal's, in inches."""
# Okabe and Ito's colours for colour-blind readers. Dashes and markers repeat them for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
DASHES: tuple[Any, ...] = ("-", "--", "-.", ":", (0, (8, 1.5)), (0, (4, 1, 1, 1, 1, 1)))
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
GREY = "#555555"
# For a ninth method and more, from Tol's muted scheme.
_MORE_COLOURS = ("#882255", "#999933", "#332288", "#44AA99")

_MOST_TICK_LABELS = 12
_MOST_VECTOR_POINTS = 1500
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "legend.fontsize": 6.5,
    "legend.title_fontsize": 6.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "figure.constrained_layout.use": True,
    "svg.fonttype": "none",
    "svg.hashsalt": "anfis",
    "pdf.fonttype": 42,
}
_NO_DATE: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Plate:
    """A numbered figure of the page: panels that sit side by side where there is room."""

    panels: dict[str, Figure]
    """By the name of their files."""
    caption: str


@contextmanager
def journal_style() -> Iterator[None]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # The page's text is drawn by the browser, which has the glyphs that this font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def render(figure: Figure, kind: str) -> bytes:
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            _spell_out_thousands(axis)
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=300, metadata=_NO_DATE.get(kind))
    return content.getvalue()


def panel(height: float = 2.8) -> tuple[Figure, Axes]:
    figure = Figure((COLUMN_WIDTH, height))
    return figure, figure.subplots()


def colour(number: int) -> str:
    return (*COLOURS, *_MORE_COLOURS)[number]


def dots(colour: str, count: int) -> dict[str, Any]:
    """Every row is drawn, so that no outlier is lost. Many rows become one embedded image."""
    many = count > _MOST_VECTOR_POINTS
    return {
        "linestyle": "",
        "marker": "o",
        "markerfacecolor": colour,
        "markeredgewidth": 0,
        "markersize": 1.7 if many else 3,
        "alpha": 0.45 if many else 0.6,
        "rasterized": many,
    }


def short(text: str, most: int = 32) -> str:
    """A user's text as a label: one line of bounded length, in characters that XML allows."""
    text = "".join(each if each.isprintable() else "\ufffd" for each in one_line(text))
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def axis_label(text: str, name: str, units: Units, width: int = 44) -> str:
    """`text` with the unit of the column called `name`, over two lines if need be."""
    unit = f" ({short(units[name], 16)})" if units.get(name) else ""
    unit = "" if unit in text else unit
    return textwrap.fill(short(text, 2 * width - 12) + unit, width)


def legend_below(figure: Figure, lines: Sequence[Any], labels: list[str], title: str = "") -> None:
    """Grow the figure to hold the legend, so that it covers no data and squeezes no axes."""
    width, height = figure.get_size_inches()
    columns = max(1, min(len(labels), int(width * 17 / (max(map(len, labels)) + 7))))
    rows = -(-len(labels) // columns)
    columns = -(-len(labels) // rows)
    figure.set_size_inches(width, height + 0.14 * (rows + bool(title)))
    figure.legend(lines, labels, title=title or None, loc="outside lower center", ncols=columns)


def name_ticks(axes: Axes, names: Sequence[str], room: int = 45) -> None:
    """Label the positions 0, 1, … of the x axis, slanted if they need over `room` characters."""
    step = -(-len(names) // _MOST_TICK_LABELS)
    labels = [short(name, 16) for name in names[::step]]
    crowded = len(labels) * (max(map(len, labels)) + 1) > room
    slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(0, len(names), step), labels, **(slant if crowded else {}))
    axes.set_xlim(-0.5, len(names) - 0.5)


def log_if_wide(axes: Axes, direction: str, values: Sequence[float], ratio: float = 8) -> None:
    axis: Axis = getattr(axes, f"{direction}axis")
    values = list(filter(math.isfinite, values)) or [0]
    if min(values) <= 0 or max(values) < ratio * min(values):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        return
    axes.set(**{f"{direction}scale": "log"})
    # The default labels are mathematical text, which is switched off to keep names as text.
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.12g}"))
    axis.set_minor_formatter(_SomeMinorTicks())


def _spell_out_thousands(axis: Axis) -> None:
    """1,500,000 at the tick, and not 1.5 with 1e6 in a corner."""
    size = max(map(abs, axis.get_view_interval()))
    if type(axis.get_major_formatter()) is ScalarFormatter and 1e4 <= size < 1e10:
        axis.set_major_formatter("{x:,.12g}")


class _SomeMinorTicks(LogFormatter):
    """Labels 2 and 5 on a log axis that spans too little to show many powers of ten."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        assert self.axis is not None
        low, high = self.axis.get_view_interval()
        return f"{x:,.12g}" if high < 200 * low and f"{x:e}"[0] in "25" else ""

"""Numbers, names and tables that pdflatex sets within the margins."""

import textwrap
import unicodedata
from collections.abc import Iterable, Sequence

from anfis_cli.text.latex import escape

_LONGEST_WORD, _LONGEST_PHRASE = 20, 32


def words(text: str) -> str:
    """Users' text. A long name may break, as it has no hyphenation."""
    return " ".join(
        r"\allowbreak{}".join(map(escape, textwrap.wrap(word, _LONGEST_WORD)))
        for word in unicodedata.normalize("NFC", text).split()
    )


def phrase(text: str) -> str:
    """A condition or a term, which stays on one line if it is short."""
    typed = words(text)
    for sign in "<>":
        typed = typed.replace(f" {escape(sign)} ", f" ${sign}$ ")
    return rf"\mbox{{{typed}}}" if len(text) <= _LONGEST_PHRASE else typed


def number(value: float, digits: int = 15) -> str:
    return typeset(f"{value + 0.0:.{digits}g}")


def signed(value: float, digits: int = 15) -> str:
    return f"{'-' if value < 0 else '+'} {number(abs(value), digits)}"


def divisor(value: float, digits: int = 15) -> str:
    text = number(value, digits)
    return f"({text})" if "times" in text else text


def typeset(figure: str) -> str:
    mantissa, _, exponent = figure.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def equation(name: str, formula: str) -> str:
    return rf"\longequation{{{name} = {formula}}}"


def table(columns: dict[str, float], rows: Iterable[Sequence[str]], gap: int = 0) -> list[str]:
    """Each title with its share of the width, so that one run of LaTeX aligns the table.

    `gap` is in points, between the rows.
    """
    widths = "".join(rf"p{{\dimexpr{share}\linewidth-2\tabcolsep}}" for share in columns.values())
    lines = [rf"\begin{{longtable}}{{{widths}}}", r"\hline"]
    lines.append(rf"{' & '.join(columns)} \\ \hline \endhead")
    for row in rows:
        lines += [rf"\noalign{{\vskip {gap}pt}}"] * bool(gap)
        lines.append(" &\n  ".join(rf"\raggedright {cell}" for cell in row) + r" \tabularnewline")
    return [*lines, r"\hline", r"\end{longtable}"]

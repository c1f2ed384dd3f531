"""The explicit formula, as a LaTeX document."""

import numpy as np

from anfis_cli.export.handover import Handover
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.variables import Variable
from anfis_cli.text.latex import PREAMBLE, escape

_ROUNDING = 1e-8
"""Of the target's range: how far rounding the coefficients may move a training row."""

_HEAD = r"""\documentclass{article}
\usepackage{amsmath}
\usepackage{longtable}
\usepackage[margin=25mm]{geometry}
\DeclareMathOperator{\asinh}{asinh}
% An equation that breaks over as many lines as it needs.
\newcommand{\longequation}[1]{{\par\raggedright\hangindent=2.4em $#1$\par}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}"""


def render(handover: Handover) -> bytes:
    digits = _digits_needed(handover)
    symbols = [
        f"{'u' if column.variable.warp else 'x'}_{{{j}}}"
        for j, column in enumerate(handover.columns, 1)
    ]
    lines = [_HEAD, PREAMBLE, r"\begin{document}"]
    lines.append(rf"\section*{{{escape(handover.name)}: the model as a formula}}")
    lines += _variables(handover) + _formula(handover)
    for m, member in enumerate(handover.members, 1):
        title = "Rules" if len(handover.members) == 1 else f"Rules of member {m}"
        lines.append(rf"\subsection*{{{title} ($K = {len(member.centres)}$)}}")
        lines += _rules(member, symbols, digits)
    return "\n".join([*lines, r"\end{document}", ""]).encode()


def _variables(handover: Handover) -> list[str]:
    rows: list[tuple[str, Variable, str | None]] = [("y", handover.model.target, None)]
    for j, column in enumerate(handover.columns, 1):
        rows.append((f"x_{{{j}}}", column.variable, column.level))
    # Fixed widths, so that one run of LaTeX aligns the table.
    widths = "".join(rf"p{{{share}\linewidth}}" for share in (0.08, 0.42, 0.12, 0.26))
    lines = [rf"\begin{{longtable}}{{{widths}}}", r"\hline"]
    lines.append(r"Symbol & Meaning & Unit & Training range \\ \hline \endhead")
    for symbol, variable, level in rows:
        meaning, span = escape(variable.name), "0 or 1"
        if level is None:
            ends = (variable.text(end) for end in (variable.low, variable.high))
            span = " to ".join(f"${_typeset(end)}$" for end in ends)
        else:
            meaning = f"1 if {meaning} is {escape(level or '')}, else 0"
        unit = escape(handover.units.get(variable.name, ""))
        lines.append(rf"${symbol}$ & \raggedright {meaning} & {unit} & {span} \\")
    return [*lines, r"\hline", r"\end{longtable}"]


def _formula(handover: Handover) -> list[str]:
    model, shape = handover.model, handover.shape
    count = len(model.members)
    mean = "v" if model.target.warp else "y"
    weight = OUTLINES[shape.name].strength.latex.format(fallback=_number(shape.fallback))
    lines = [
        "Rule $k$ of $K$ fires with strength $w_k$ and proposes $f_k$. "
        + ("The model gives" if count == 1 else f"Each of the {count} members gives"),
        rf"\[ {mean if count == 1 else 'g'} = "
        rf"\frac{{\sum_{{k=1}}^{{K}} {weight} f_k}}{{\sum_{{k=1}}^{{K}} {weight}}} \]",
        "where the sets have the outline",
        rf"\[ \mu(z) = {OUTLINES[shape.name].latex} \]",
    ]
    if count > 1:
        first, last = model.ensembles[0].trim + 1, count - model.ensembles[0].trim
        share = rf"\frac{{1}}{{{last - first + 1}}}"
        lines += [
            r"With the members' values in rising order, $g_{(1)} \le g_{(2)} \le \dots$,",
            rf"\[ {mean} = {share} \sum_{{m={first}}}^{{{last}}} g_{{(m)}} \]",
        ]
    if warp := model.target.warp:
        stretched = rf"{_number(warp.scale)} \cdot \sinh(v) {_signed(warp.shift)}"
        lines += ["The prediction is", rf"\[ y = {stretched} \]"]
    warps = [
        rf"\longequation{{u_{{{j}}} = "
        rf"\asinh((x_{{{j}}} {_signed(-warp.shift)}) / {_divisor(warp.scale)})}}"
        for j, column in enumerate(handover.columns, 1)
        if (warp := column.variable.warp)
    ]
    return lines + (["Skewed inputs enter the rules as", *warps] if warps else [])


def _rules(member: RuleBase, symbols: list[str], digits: int) -> list[str]:
    lines = []
    rules = zip(member.centres, member.inverse_widths, member.consequents, strict=True)
    for k, (centres, inverse_widths, line) in enumerate(rules, 1):
        grades = [
            rf"{{\mu({_number(inverse, digits)} \, ({symbol} {_signed(-centre, digits)}))}}"
            for symbol, centre, inverse in zip(symbols, centres, inverse_widths, strict=True)
            if inverse
        ]
        terms = [
            rf"{'-' if slope < 0 else '+'} {{{_number(abs(slope), digits)} \, {symbol}}}"
            for symbol, slope in zip(symbols, line[:-1], strict=True)
            if slope
        ]
        # A line for each factor or term, as TeX cannot read very long ones.
        strength = "\n  \\cdot ".join(grades) or "1"
        proposal = "\n  ".join([_number(line[-1], digits), *terms])
        lines.append(rf"\longequation{{w_{{{k}}} = {strength}}}")
        lines += [rf"\longequation{{f_{{{k}}} = {proposal}}}", r"\medskip"]
    return lines


def _digits_needed(handover: Handover) -> int:
    """The fewest significant figures that leave the members' outputs as they are."""
    columns = handover.column_values(handover.sample[:200])
    tolerance = _ROUNDING * 2 / handover.model.target.gain
    digits = 6
    for member in handover.members:
        exact = member.predict(columns)
        while (
            digits < 17
            and np.abs(_rounded(member, digits).predict(columns) - exact).max() > tolerance
        ):
            digits += 1
    return digits


def _rounded(member: RuleBase, digits: int) -> RuleBase:
    parts = (member.centres, member.inverse_widths, member.consequents)
    return RuleBase(
        member.shape, *(np.char.mod(f"%.{digits}g", part).astype(float) for part in parts)
    )


def _number(value: float, digits: int = 15) -> str:
    return _typeset(f"{value:.{digits}g}")


def _signed(value: float, digits: int = 15) -> str:
    return f"{'-' if value < 0 else '+'} {_number(abs(value), digits)}"


def _divisor(value: float) -> str:
    text = _number(value)
    return f"({text})" if "times" in text else text


def _typeset(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

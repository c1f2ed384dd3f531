"""A LaTeX document: a tree's rules as a table, and any model's explicit formula."""

from anfis_cli.export.handover import Handover
from anfis_cli.export.inference import is_sum
from anfis_cli.export.latex import rules
from anfis_cli.export.latex.notation import (
    divisor,
    equation,
    number,
    phrase,
    signed,
    table,
    typeset,
    words,
)
from anfis_cli.export.unscaled import EncodedColumn, Unscaled
from anfis_cli.model.model import Model
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.variables import Number
from anfis_cli.text.latex import PREAMBLE

_HEAD = r"""\documentclass{article}
\usepackage{amsmath}
\usepackage{longtable}
\usepackage[margin=25mm]{geometry}
\DeclareMathOperator{\asinh}{asinh}
% An equation that breaks over as many lines as it needs, and one that shares its line.
\newcommand{\longequation}[1]{{\par\raggedright\hangindent=2.4em $#1$\par}}
\newcommand{\shortequation}[1]{$\relpenalty=10000 \binoppenalty=5000 #1$\hspace{1.5em}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}"""


def render(handover: Handover) -> bytes:
    model = handover.model
    if len(model.ensembles) > 1:
        raise handover.refusal("A LaTeX document holds rules of one kind")
    unscaled = Unscaled(model)
    digits = rules.digits_needed(unscaled, handover.sample)
    prepared = [_prepared(column, f"x_{{{j}}}") for j, column in enumerate(unscaled.columns, 1)]
    symbols = [f"{'u' if formula else 'x'}_{{{j}}}" for j, formula in enumerate(prepared, 1)]

    lines = [_HEAD, PREAMBLE, r"\begin{document}", r"\raggedright"]
    lines.append(rf"\section*{{{words(handover.name)}: the model as a formula}}")
    lines.append(words(f"{model.target.name}: {model.description}. {handover.accuracy}"))
    lines += _readable_table(handover) + _variables(handover, unscaled)
    if any(prepared):
        lines.append("These inputs enter the rules clipped to limits, or on a transformed scale:")
        lines += [equation(*pair) for pair in zip(symbols, prepared, strict=True) if pair[1]]
    lines += _formula(model)
    for m, member in enumerate(unscaled.members, 1):
        title = "Rules" if len(model.members) == 1 else f"Rules of member {m}"
        lines.append(rf"\subsection*{{{title} ($K = {len(member)}$)}}")
        lines += [
            r"{\footnotesize\parskip=1pt",
            *rules.equations(member, symbols, digits),
            r"\par}",
        ]
    return "\n".join([*lines, r"\end{document}", ""]).encode()


def _readable_table(handover: Handover) -> list[str]:
    """Only for a tree, whose own rules can be read."""
    model, (tree, *others) = handover.model, handover.model.members
    if others or not isinstance(tree, TreeRules) or is_sum(tree):
        return []
    readable = handover.readable(most=len(tree))
    rows = [
        (
            str(rule.number),
            r"\newline and ".join(map(phrase, rule.conditions(handover.units))) or "always",
            " ".join(map(phrase, rule.printed.terms())),
            rf"{rule.share:.0%}".replace("%", r"\%"),
        )
        for rule in readable.rules
    ]
    then = f"then {words(model.target.name)} $=$"
    notes = [readable.introduction(), *readable.notes(handover.sample, handover.units)]
    return [
        r"{\small",
        *table({"Rule": 0.07, "If": 0.39, rf"\raggedright {then}": 0.45, "Rows": 0.08}, rows, 4),
        "}",
        words(" ".join(notes)),
        r"\section*{The exact formula}",
    ]


def _variables(handover: Handover, unscaled: Unscaled) -> list[str]:
    target, takes_gaps = handover.model.target, handover.model.takes_gaps
    rows = [["$y$", words(target.name), words(handover.unit(target)), _range(target), ""]]
    for j, column in enumerate(unscaled.columns, 1):
        variable, fill = column.number, column.fill
        unit, span = (handover.unit(variable), _range(variable)) if variable else ("", "0 or 1")
        gap = "" if fill is None else f"${number(fill, 12)}$"
        rows.append([f"$x_{{{j}}}$", words(column.meaning), words(unit), span, gap])
    columns = {"Symbol": 0.1, "Meaning": 0.38, "Unit": 0.12, "Training range": 0.19}
    columns |= {"If missing": 0.2} if takes_gaps else {"Training range": 0.39}
    return [r"{\small", *table(columns, (row[: len(columns)] for row in rows)), "}"]


def _range(variable: Number) -> str:
    return " to ".join(f"${typeset(variable.text(end))}$" for end in (variable.low, variable.high))


def _prepared(column: EncodedColumn, symbol: str) -> str:
    """Empty if the rules take the input as it is."""
    if not (variable := column.number) or not (variable.limits or variable.warp):
        return ""
    formula = _held(symbol, *variable.limits or (None, None))
    if warp := variable.warp:
        return rf"\asinh(({formula} {signed(-warp.shift, 12)}) / {divisor(warp.scale, 12)})"
    return formula


def _formula(model: Model) -> list[str]:
    count, trim = len(model.members), model.ensembles[0].trim
    prediction = "v"
    if warp := model.target.warp:
        prediction = rf"{number(warp.scale)} \cdot \sinh(v) {signed(warp.shift)}"
    prediction = _held(prediction, *model.bounds)
    mean = "y" if prediction == "v" else "v"
    lines = ["", *rules.inference(model.members[0], mean if count == 1 else "g")]
    if count > 1:
        share = rf"\frac{{1}}{{{count - 2 * trim}}}"
        lines += [
            f"With the {count} members' values in rising order,",
            r"$g_{(1)} \le g_{(2)} \le \dots$,",
            rf"\[ {mean} = {share} \sum_{{m={trim + 1}}}^{{{count - trim}}} g_{{(m)}} \]",
        ]
    return lines + ["The prediction is", equation("y", prediction)] * (mean == "v")


def _held(formula: str, low: float | None, high: float | None) -> str:
    formula = formula if low is None else rf"\max({formula}, {number(low, 12)})"
    return formula if high is None else rf"\min({formula}, {number(high, 12)})"

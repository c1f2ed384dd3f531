"""One rule base as equations, with no more digits than it needs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.export.inference import fallback_of, is_sum
from anfis_cli.export.latex.notation import divisor, equation, number, signed
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.export.unscaled import Unscaled
from anfis_cli.model.conditions import Condition, Edge
from anfis_cli.model.model import Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.tree_rules import TreeRules

_ROUNDING = 5e-8
"""Of the target's range: how far rounding the coefficients may move a training row."""
_PER_PARAGRAPH = 200
"""TeX holds a whole paragraph in memory."""


def inference(rules: Rules, symbol: str) -> list[str]:
    """How the rules give one value."""
    outline = [
        "where the sets have the outline",
        rf"\[ \mu(z) = {OUTLINES[rules.shape.name].latex} \]",
    ]
    if is_sum(rules):
        how = "Each rule is a constant times the grades $a_i$ of its conditions. The rules add up,"
        lines = [f"{how} in partial sums $s_j$, to", rf"\[ {symbol} = \sum_j s_j \]"]
    else:
        fallback = fallback_of(rules)
        weight = f"(w_k + {number(fallback)} / K)" if fallback else "w_k"
        total = rf"\sum_{{k=1}}^{{K}} {weight}"
        lines = [
            "Rule $k$ of $K$ fires with strength $w_k$ and proposes $f_k$. The rules give",
            rf"\[ {symbol} = \frac{{{total} f_k}}{{{total}}} \]",
        ]
    opposite = [r"The opposite of a condition has the grade $\bar a_i = 1 - a_i$."]
    return lines + outline + opposite * isinstance(rules, TreeRules)


def equations(rules: Rules, symbols: Sequence[str], digits: int) -> list[str]:
    if isinstance(rules, RuleBase):
        lines: list[str] = []
        factors = _set_factors(rules, symbols, digits)
    else:
        lines, factors = _condition_factors(rules, symbols, digits)
    if is_sum(rules):
        terms = [
            r" \, ".join([signed(constant, digits), *own])
            for constant, own in zip(rules.consequents[:, -1].tolist(), factors, strict=True)
        ]
        for j, first in enumerate(range(0, len(terms), _PER_PARAGRAPH), 1):
            partial_sum = "\n  ".join(terms[first : first + _PER_PARAGRAPH])
            lines.append(equation(f"s_{{{j}}}", partial_sum.removeprefix("+ ")))
        return lines
    proposals = [_line(line, symbols, digits) for line in rules.consequents.tolist()]
    for k, (own, proposal) in enumerate(zip(factors, proposals, strict=True), 1):
        # A line for each factor or term, as TeX cannot read very long ones.
        strength = "\n  \\cdot ".join(own) or "1"
        lines += [equation(f"w_{{{k}}}", strength), equation(f"f_{{{k}}}", proposal), r"\smallskip"]
    return lines


def digits_needed(unscaled: Unscaled, sample: Floats) -> int:
    """The fewest significant figures that leave the members' outputs as they are."""
    columns, target, digits = unscaled.values(sample[:200]), unscaled.model.target, 6
    # A warp stretches an error most at the end of the range that is further from its shift.
    stretch = 1.0
    if warp := target.warp:
        stretch = math.hypot(warp.scale, max(target.high - warp.shift, warp.shift - target.low))
    tolerance = _ROUNDING * (target.high - target.low or 1) / stretch
    for member in unscaled.members:
        exact = member.predict(columns)
        while (
            digits < 17
            and (abs(_rounded(member, digits).predict(columns) - exact) > tolerance).any()
        ):
            digits += 1
    return digits


def _set_factors(rules: RuleBase, symbols: Sequence[str], digits: int) -> list[list[str]]:
    return [
        [
            rf"{{\mu({number(inverse, digits)} \, ({symbol} {signed(-centre, digits)}))}}"
            for symbol, centre, inverse in zip(symbols, centres, inverse_widths, strict=True)
            if inverse
        ]
        for centres, inverse_widths in zip(rules.centres, rules.inverse_widths, strict=True)
    ]


def _condition_factors(
    rules: TreeRules, symbols: Sequence[str], digits: int
) -> tuple[list[str], list[list[str]]]:
    """The definitions of the grades, and each rule's. A condition and its opposite share one."""
    grades: dict[str, int] = {}

    def factor(each: Condition) -> str:
        if isinstance(each, Edge):
            offset = signed(-each.threshold, _threshold_digits(each, digits))
            grade = rf"\mu(({symbols[each.column]} {offset}) / {divisor(each.width, digits)})"
        else:
            grade = " + ".join(symbols[j] for j in each.columns) or "0"
        is_opposite = not (each.above if isinstance(each, Edge) else each.among)
        return r"\bar " * is_opposite + f"a_{{{grades.setdefault(grade, len(grades) + 1)}}}"

    factors = [list(map(factor, premise)) for premise in rules.premises]
    lines = [
        rf"\shortequation{{a_{{{i}}} = {grade}}}" + r"\par" * (i % _PER_PARAGRAPH == 0)
        for grade, i in grades.items()
    ]
    return [r"{\raggedright", *lines, r"\par}"], factors


def _threshold_digits(edge: Edge, digits: int) -> int:
    """A threshold needs the decimal places of its width."""
    return min(17, digits + math.floor(math.log10(max(1, abs(edge.threshold) / edge.width))))


def _line(line: list[float], symbols: Sequence[str], digits: int) -> str:
    terms = [
        rf"{'-' if slope < 0 else '+'} {{{number(abs(slope), digits)} \, {symbol}}}"
        for symbol, slope in zip(symbols, line[:-1], strict=True)
        if slope
    ]
    return "\n  ".join([number(line[-1], digits), *terms])


def _rounded(member: Rules, digits: int) -> Rules:
    def cut(values: Floats) -> Floats:
        result, used = values.copy(), values != 0
        result[used] = np.char.mod(f"%.{digits}g", values[used]).astype(float)
        return result

    def cut_edge(each: Condition) -> Condition:
        if not isinstance(each, Edge):
            return each
        threshold = float(f"{each.threshold:.{_threshold_digits(each, digits)}g}")
        return Edge(each.column, each.above, threshold, float(f"{each.width:.{digits}g}"))

    if isinstance(member, RuleBase):
        parts = (member.centres, member.inverse_widths, member.consequents)
        return RuleBase(member.shape, *map(cut, parts))
    premises = tuple(tuple(map(cut_edge, premise)) for premise in member.premises)
    return replace(member, premises=premises, consequents=cut(member.consequents))

"""The check for unusual rows, as formulas."""

from collections.abc import Sequence

from anfis_cli.export.excel.sheets import Parameters, Step, constant, widened
from anfis_cli.model.familiarity import Combinations, Equation, Pattern, Range, Span


def is_broken(pattern: Pattern, values: Sequence[Step], parameters: Parameters) -> str:
    """An array formula that gives 1 or 0. `values` are the variables', with "" for a gap."""
    own = [values[j] for j in pattern.positions]
    if isinstance(pattern, Combinations):
        heads = [f"Row {each.row} in Steps" for each in own]
        known = parameters.add("Combinations that occur", heads, pattern.known)
        matches = (
            f'(({cell}="")+(ABS({known.part(j)}-N({cell}))<={constant(tolerance)}))'
            for j, (cell, tolerance) in enumerate(zip(own, pattern.tolerances, strict=True))
        )
        return f"1*(SUM({'*'.join(matches)})=0)"
    if isinstance(pattern, Range):
        low, high = widened(pattern.low, pattern.high)
        test = f"OR({own[0]}<{constant(low)},{own[0]}>{constant(high)})"
    elif isinstance(pattern, Equation):
        subject, *partners = (f"LN(MAX({x},1E-300))" if pattern.in_logarithms else x for x in own)
        terms = (f"{constant(k)}*{x}" for k, x in zip(pattern.factors, partners, strict=True))
        residual = "-".join([str(subject), *terms, constant(pattern.constant)])
        test = f"ABS({residual})>{constant(pattern.tolerance)}"
    else:
        test = f"AND({','.join(map(_is_within, own, pattern.spans))})"
    return f"IF(COUNT({','.join(map(str, own))})={len(own)},1*({test}),0)"


def _is_within(cell: Step, span: Span) -> str:
    if span.levels:
        return f"OR({cell}={{{','.join(map(str, span.levels))}}})"
    # A training value at the edge of a hole stays outside it, however it is rounded.
    tests = []
    if span.above is not None:
        tests.append(f"{cell}>{constant(widened(span.above, span.above)[1])}")
    if span.below is not None:
        tests.append(f"{cell}<{constant(widened(span.below, span.below)[0])}")
    return ",".join(tests) or "TRUE"

"""Readable rules as the tree that they form, and names for its sets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.explain.premises import Clause, Span
from anfis_cli.explain.readable import ReadableRule


@dataclass(frozen=True)
class Branch:
    condition: Clause | None
    """What parts it from its sibling. The root has none."""
    rules: Sequence[ReadableRule]
    children: tuple["Branch", ...]

    @property
    def depth(self) -> int:
        return max((1 + child.depth for child in self.children), default=0)


def branches(rules: Sequence[ReadableRule], condition: Clause | None = None) -> Branch:
    """Rules are in the tree's order, so a split parts the earlier ones from the later ones."""
    for count in sorted(range(1, len(rules)), key=lambda count: abs(2 * count - len(rules))):
        sides = rules[:count], rules[count:]
        for each in rules[0].premise:
            first, second = (_hull(side, each) for side in sides)
            if first and second and not first.overlaps(second):
                if isinstance(first, Span):
                    # Their outer ends come from earlier splits.
                    first, second = replace(first, above=-np.inf), replace(second, at_most=np.inf)
                return Branch(condition, rules, tuple(map(branches, sides, (first, second))))
    return Branch(condition, rules, ())


def named_sets(rules: Sequence[ReadableRule], sample: Floats) -> dict[int, list[tuple[str, Span]]]:
    """For each number in the conditions, its distinct sets from low to high."""
    spans = {
        (each.position, each.above, each.at_most): each
        for rule in rules
        for each in rule.premise
        if isinstance(each, Span)
    }
    named: dict[int, list[tuple[str, Span]]] = {}
    for _, span in sorted(spans.items()):
        named.setdefault(span.position, []).append((_name(span, sample[:, span.position]), span))
    return named


def _hull(rules: Sequence[ReadableRule], like: Clause) -> Any:
    """The narrowest condition of this kind, on this input, that all the rules imply."""
    found: list[Any] = [
        each
        for rule in rules
        for each in rule.premise
        if (type(each), each.position) == (type(like), like.position)
    ]
    if len(found) < len(rules):
        return None
    return reduce(lambda hull, each: hull and hull.joined(each), found)


def _name(span: Span, values: Floats) -> str:
    """By where the set lies among the rows."""
    values = values[~np.isnan(values)]
    start, end = (np.sum(values <= x) / max(len(values), 1) for x in (span.above, span.at_most))
    if np.isfinite([span.above, span.at_most]).all():
        return ("fairly low", "medium", "fairly high")[np.digitize((start + end) / 2, [0.35, 0.65])]
    own, other = ("low", "high") if span.above == -np.inf else ("high", "low")
    names = f"very {own}", own, f"not {other}", f"not very {other}"
    return names[np.digitize(end - start, [0.2, 0.6, 0.8])]

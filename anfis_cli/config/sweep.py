"""The `sweep:` section: lists and ranges that make a grid, and single cases beside it."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from anfis_cli.config.document import Key, Node
from anfis_cli.config.keys import OPEN, SECTIONS, Assignments, covers, dotted, parse_key
from anfis_cli.config.spelling import decimal

MAX_RUNS = 100_000
_RANGE_KEYS = {"from", "to", "step"}
ACROSS = "across"

Axes = dict[Key, list[Node]]


@dataclass(frozen=True)
class Sweep:
    axes: Axes
    cases: list[Assignments]
    across: Axes
    """Crossed with the grid and with each case."""

    def swept(self) -> set[Key]:
        return set(self.axes).union(self.across, *self.cases)

    def without(self, fixed: list[Key]) -> "Sweep":
        def free(values: dict[Key, Any]) -> dict[Key, Any]:
            return {
                key: value
                for key, value in values.items()
                if not any(covers(outer, key) for outer in fixed)
            }

        return Sweep(free(self.axes), list(map(free, self.cases)), free(self.across))

    def size(self) -> int:
        grid = math.prod(map(len, self.axes.values())) if self._has_grid else 0
        return (grid + len(self.cases)) * math.prod(map(len, self.across.values()))

    def points(self) -> Iterator[Assignments]:
        for point in itertools.chain(_grid(self.axes) if self._has_grid else [], self.cases):
            # A case that sets a key itself keeps its own value.
            others = {key: values for key, values in self.across.items() if key not in point}
            yield from (point | each for each in _grid(others))

    @property
    def _has_grid(self) -> bool:
        return bool(self.axes) or not self.cases


def read_sweep(section: Node | None) -> Sweep:
    if section is None or section.value is None:
        return Sweep({}, [], {})
    if not isinstance(section.value, dict):
        raise section.error("sweep must map keys to their values, as in  seed: [0, 1, 2]")
    entries = dict(section.value)
    cases = entries.pop("cases", Node([], section.place))
    if not isinstance(cases.value, list) or not all(isinstance(c.value, dict) for c in cases.value):
        raise cases.error("sweep.cases must be a list of mappings, as in  - {model.rules: 5}")
    across = entries.pop(ACROSS, Node({}, section.place))
    if not isinstance(across.value, dict):
        raise across.error("sweep.across must map keys to their values, as in  seed: [0, 1, 2]")
    grid = Node(entries, section.place)
    return Sweep(_axes(grid), [_flatten(case) for case in cases.value], _axes(across))


def _axes(mapping: Node) -> Axes:
    axes = _flatten(mapping)
    # Ranges are counted before any is written out.
    check_size(math.prod(_length(key, node) for key, node in axes.items()), mapping)
    return {key: _values(key, node) for key, node in axes.items()}


def _grid(axes: Axes) -> Iterator[Assignments]:
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))


def check_size(runs: int, node: Node) -> None:
    if runs > MAX_RUNS:
        raise node.error(
            f"this sweep has {runs:,} runs, and the limit is {MAX_RUNS:,}. Sweep fewer values."
        )


def _flatten(mapping: Node, prefix: str = "") -> Assignments:
    """Keys may be dotted, or nested as in the rest of the config."""
    assert isinstance(mapping.value, dict)
    flat: Assignments = {}
    for name, node in mapping.value.items():
        key = parse_key(prefix + name, node)
        nested = isinstance(node.value, dict) and (dotted(key) in SECTIONS or key in OPEN)
        for inner, value in (_flatten(node, dotted(key) + ".") if nested else {key: node}).items():
            if inner in flat:
                raise value.error(f"the key '{dotted(inner)}' is repeated in the sweep")
            flat[inner] = value
    return flat


def _length(key: Key, node: Node) -> int:
    return _range(key, node)[2] if isinstance(node.value, dict) else len(_values(key, node))


def _values(key: Key, node: Node) -> list[Node]:
    if isinstance(node.value, dict):
        first, step, count = _range(key, node)
        numbers = (first + step * position for position in range(count))
        return [Node(int(n) if n == int(n) else f"{n.normalize():f}", node.place) for n in numbers]
    if node.value is None or node.value == []:
        raise node.error(f"the sweep over {dotted(key)} has no values")
    return node.value if isinstance(node.value, list) else [node]


def _range(key: Key, node: Node) -> tuple:
    """The first value, the step and the count. Decimals keep 0.1 + 0.2 from missing 0.3."""
    spec = {"step": 1} | node.plain()
    first, last, step = (decimal(spec.get(name)) for name in ("from", "to", "step"))
    if set(spec) != _RANGE_KEYS or first is None or last is None or step is None:
        raise node.error(
            f"the sweep over {dotted(key)} must be a list, or a range of numbers such as "
            "{from: 50, to: 500, step: 50}"
        )
    if step == 0 or (last - first) / step < 0:
        raise node.error(f"the range for {dotted(key)} never gets from {first} to {last}")
    return first, step, int((last - first) / step) + 1

"""A rule base as tables of parameters, and one array formula per design that evaluates them all."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.export.excel.sheets import Block, Parameters, Step, Steps, constant, span
from anfis_cli.export.inference import distinct_conditions, is_sum
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.model.conditions import RAMP, Condition, Edge
from anfis_cli.model.model import Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import GAUSSIAN
from anfis_cli.model.tree_rules import TreeRules

_MASK_LABEL = "Levels "


class RuleWriter:
    """For rule bases that see the same `columns`, which are consecutive steps."""

    def __init__(
        self, columns: Sequence[Step], labels: Sequence[str], steps: Steps, parameters: Parameters
    ) -> None:
        self._columns, self._labels = columns, labels
        self._steps, self._parameters = steps, parameters
        self._x = f"TRANSPOSE({span(columns)})"
        self._shares: dict[tuple[int, ...], Step] = {}

    def formula(self, name: str, rules: Rules, example: Floats) -> str:
        """Write what the rules' output needs, and give it. `example` is one row of the columns."""
        if isinstance(rules, RuleBase):
            return self._output(name, rules, self._set_strengths(name, rules))
        for levels in distinct_conditions(rules)[1]:
            if levels.columns not in self._shares:
                self._shares[levels.columns] = self._add_share(levels.columns, example)
        if not is_sum(rules):
            return self._output(name, rules, self._tree_strengths(name, rules))
        # Rules that add up are grouped by their length, so that no time is spent on padding.
        lengths, sums = np.array(list(map(len, rules.premises))), []
        for length in np.unique(lengths):
            own = lengths == length
            part = TreeRules(
                rules.shape, tuple(compress(rules.premises, own)), rules.consequents[own]
            )
            label = f"{name}, rules of length {length}"
            formula = self._output(label, part, self._tree_strengths(label, part))
            sums.append(self._steps.add(label, formula, part.predict(example)[0], array=True))
        return f"SUM({span(sums)})"

    def _output(self, name: str, rules: Rules, w: str) -> str:
        """`w` is the array of the rules' strengths."""
        slopes, constants = rules.consequents[:, :-1], rules.consequents[:, -1:]
        f = str(self._parameters.add(f"{name}: constants", ["Constant"], constants.tolist()))
        if slopes.any():
            table = self._table(f"{name}: slopes", slopes)
            f = f"({f}+{table.row_sums(f'{table}*{self._x}')})"
        return f"SUM({w}*{f})" if is_sum(rules) else f"SUM({w}*{f})/SUM({w})"

    def _table(self, title: str, values: Floats) -> Block:
        # A spreadsheet has no subnormal numbers.
        rows = np.where(np.abs(values) > 1e-100, values, np.array(None)).tolist()
        return self._parameters.add(title, self._labels, rows)

    def _set_strengths(self, name: str, rules: RuleBase) -> str:
        centres = self._table(f"{name}: centres", rules.centres)
        inverse_widths = self._table(f"{name}: inverse widths", rules.inverse_widths)
        z = f"(({centres}-{self._x})*{inverse_widths})"
        outline = OUTLINES[rules.shape.name].excel.format(z=z)
        if rules.shape is GAUSSIAN:
            # Relative to the nearest rule, so that a far row does not give 0 / 0.
            squares = centres.row_sums(outline)
            return f"EXP((MIN({squares})-{squares})/2)"
        faint = constant(rules.shape.fallback / len(rules))
        return f"(EXP({centres.row_sums(_logarithm(outline))})+{faint})"

    def _tree_strengths(self, name: str, rules: TreeRules) -> str:
        """Each condition looks its value up by the step's row. Empty cells pad the short rules."""
        shares, depth = self._shares, max(1, *map(len, rules.premises))

        def cells(each: Condition) -> tuple[float, float, float]:
            if isinstance(each, Edge):
                return self._columns[each.column].row, each.threshold, each.slope
            return shares[each.columns].row, 0.5, 1 if each.among else -1

        def padded_row(premise: tuple[Condition, ...]) -> list[float | None]:
            own = [*map(cells, premise), *[(None, None, None)] * (depth - len(premise))]
            return [each[part] for part in range(3) for each in own]

        parts = ("Row in Steps", "Threshold", "Slope")
        table = self._parameters.add(
            f"{name}: conditions",
            [f"{part} {place}" for part in parts for place in range(1, depth + 1)],
            map(padded_row, rules.premises),
        )
        rows, thresholds, slopes = (table.part(part * depth, depth) for part in range(3))
        known = span([self._columns[0], self._columns[-1], *shares.values()])
        first, last = self._columns[0].row, self._columns[-1].row
        z = f"((LOOKUP({rows}+({rows}=0)*{first},ROW({known}),{known})-{thresholds})*{slopes})"
        grade = OUTLINES[rules.shape.name].excel.format(z=z)
        if shares and rules.shape is not RAMP:
            grade = f"({rows}>{last})*({z}+0.5)+({rows}<={last})*({grade})"
        return f"EXP({table.row_sums(f'({slopes}<>0)*{_logarithm(grade)}', depth)})"

    def _add_share(self, columns: tuple[int, ...], example: Floats) -> Step:
        """The sum of some 0/1 columns. The label marks which, so the formula is always short."""
        own = range(min(columns, default=0), max(columns, default=0) + 1)
        mask = "".join(str(int(j in columns)) for j in own)
        cells = span(self._columns[own.start : own.stop])
        place = f"ROW({cells})-ROW({self._columns[own.start]})+{len(_MASK_LABEL) + 1}"
        formula = f'SUMPRODUCT((MID($A{self._steps.next_row},{place},1)="1")*{cells})'
        label = f"{_MASK_LABEL}{mask} from {self._labels[own.start]} on"
        return self._steps.add(label, formula, example[0, columns].sum(), array=True)


def _logarithm(grade: str) -> str:
    """A row's product is the exponential of its logarithms' sum, which MMULT can take."""
    return f"LN(ABS({grade})+1E-300)"

"""A model with its scaling folded into the rules, for the formats whose parameters people read."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.conditions import Condition, Edge
from anfis_cli.model.model import Model, Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.variables import GAP_LEVEL, Number, Variable, encode, marked_inputs

_SWITCHED_OFF = 1e-12
"""A scaled inverse width below this changes no prediction, and its width could overflow."""
_CALENDAR_PARTS = {
    "hour": "the hour of {} (14:30 is 14.5)",
    "weekday": "the weekday of {}",
    "day of year": "the day of the year of {} (1 January is 1)",
}


@dataclass(frozen=True)
class EncodedColumn:
    """What rules see: a number, or 1 or 0 for a level or for the mark of a gap."""

    variable: Variable
    level: str | None = None
    is_mark: bool = False
    factor: float = 1.0
    """What a number is multiplied by, after its limits and its warp."""

    @property
    def number(self) -> Number | None:
        return self.variable if isinstance(self.variable, Number) and not self.is_mark else None

    @property
    def label(self) -> str:
        if self.is_mark:
            return f"{self.variable.name} is missing"
        return self.variable.name if self.level is None else f"{self.variable.name} = {self.level}"

    @property
    def subject(self) -> str:
        """The variable, with how it follows from a timestamp."""
        origin = self.variable.origin
        return _CALENDAR_PARTS[origin.part].format(origin.column) if origin else self.variable.name

    @property
    def meaning(self) -> str:
        if self.number:
            return self.subject
        return f"1 if {self.subject} is {'missing' if self.is_mark else self.level}, else 0"

    @property
    def fill(self) -> float | None:
        """Its value where the variable is missing; a number's before its limits and its warp."""
        if self.number:
            return self.number.fill
        levels = self.variable.levels
        if self.is_mark or levels[-1] == GAP_LEVEL:
            return float(self.is_mark or self.level == GAP_LEVEL)
        return 1 / len(levels)


@dataclass(frozen=True)
class Unscaled:
    model: Model
    least_span: float = 0.0
    """A number with a shorter range is multiplied by a power of ten, to a range of at least 1."""

    @cached_property
    def columns(self) -> list[EncodedColumn]:
        inputs = self.model.inputs
        return [
            EncodedColumn(variable, level, factor=self._factor(variable))
            for variable in inputs
            for level in variable.levels or [None]
        ] + [EncodedColumn(inputs[j], is_mark=True) for j in marked_inputs(inputs)]

    @cached_property
    def members(self) -> list[Rules]:
        """Rule bases from `columns` to the target's units (or their asinh, if it is warped)."""
        return [self._unscale(member) for member in self.model.members]

    def values(self, inputs: Floats) -> Floats:
        """Rows × inputs, as `Model.predict` takes them, to rows × `columns`."""
        gains, middles = self._scaling
        return encode(self.model.inputs, inputs) / gains + middles

    def _unscale(self, member: Rules) -> Rules:
        (gains, middles), target = self._scaling, self.model.target
        slopes = member.consequents[:, :-1] * gains / target.gain
        constants = member.consequents[:, -1] / target.gain - slopes @ middles
        consequents = np.column_stack([slopes, constants])
        if isinstance(member, RuleBase):
            in_use = member.inverse_widths >= _SWITCHED_OFF
            centres = np.where(in_use, member.centres / gains + middles, 0.0)
            inverse_widths = np.where(in_use, member.inverse_widths * gains, 0.0)
            member = RuleBase(member.shape, centres, inverse_widths, consequents)
            return member.shifted(target.middle)

        def moved(each: Condition) -> Condition:
            if not isinstance(each, Edge):
                return each
            gain, middle = gains[each.column], middles[each.column]
            return Edge(each.column, each.above, each.threshold / gain + middle, each.width / gain)

        premises = tuple(tuple(map(moved, premise)) for premise in member.premises)
        return replace(member, premises=premises, consequents=consequents).shifted(target.middle)

    def _factor(self, variable: Variable) -> float:
        span = 2 / variable.gain
        return 10.0 ** -math.floor(math.log10(span)) if span < self.least_span else 1.0

    @cached_property
    def _scaling(self) -> Floats:
        return np.array(
            [
                (each.number.gain / each.factor, each.number.middle * each.factor)
                if each.number
                else (1.0, 0.0)
                for each in self.columns
            ]
        ).T

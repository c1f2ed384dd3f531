"""A model with its scaling folded into the rules, which is what every format writes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.model import Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import Shape
from anfis_cli.model.variables import Variable, encode
from anfis_cli.text.wording import Units

_SWITCHED_OFF = 1e-12
"""A scaled inverse width below this changes no prediction, and its width could overflow."""


@dataclass(frozen=True)
class EncodedColumn:
    """What rules see: a number as typed, its asinh if it is warped, or 1 or 0 for a level."""

    position: int
    variable: Variable
    level: str | None = None

    @property
    def label(self) -> str:
        return self.variable.name if self.level is None else f"{self.variable.name} = {self.level}"


@dataclass(frozen=True)
class Handover:
    name: str
    model: Model
    sample: Floats
    units: Units
    notify: Callable[[str], None]
    """Tells the user what they must know to use the file."""

    @property
    def shape(self) -> Shape:
        return self.model.members[0].shape

    @cached_property
    def columns(self) -> list[EncodedColumn]:
        return [
            EncodedColumn(position, variable, level)
            for position, variable in enumerate(self.model.inputs)
            for level in variable.levels or [None]
        ]

    @cached_property
    def members(self) -> list[RuleBase]:
        """Rule bases from `columns` to the target's units (or their asinh, if it is warped)."""
        gains, middles = self._scaling
        target = self.model.target
        members = []
        for member in self.model.members:
            slopes = member.consequents[:, :-1] * gains / target.gain
            constants = member.consequents[:, -1] / target.gain + target.middle - slopes @ middles
            in_use = member.inverse_widths >= _SWITCHED_OFF
            members.append(
                RuleBase(
                    member.shape,
                    np.where(in_use, member.centres / gains + middles, 0.0),
                    np.where(in_use, member.inverse_widths * gains, 0.0),
                    np.column_stack([slopes, constants]),
                )
            )
        return members

    def column_values(self, inputs: Floats) -> Floats:
        """Rows × inputs, as `Model.predict` takes them, to rows × `columns`."""
        gains, middles = self._scaling
        return encode(self.model.inputs, inputs) / gains + middles

    @cached_property
    def _scaling(self) -> Floats:
        return np.array([(each.variable.gain, each.variable.middle) for each in self.columns]).T

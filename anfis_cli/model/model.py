"""A trained model in the user's units, and its stored form."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Number, Variable, encode, variable_from_json

_BLOCK_ROWS = 16_384
_ARRAYS = ("centres", "inverse_widths", "consequents")


@dataclass(frozen=True)
class Model:
    inputs: tuple[Variable, ...]
    target: Number
    members: tuple[RuleBase, ...]
    """One rule base, or an ensemble's several. They share a shape but not always a rule count."""
    trim: int = 0
    """The members' outputs are averaged after dropping this many from each end of their order."""
    takes_gaps: bool = False
    """Whether a row with a missing input, which is NaN, may be predicted."""

    def predict(self, inputs: Floats) -> Floats:
        """Rows × inputs, with a category as its position in `levels`, to the target's units."""
        scaled = np.empty(len(inputs))
        for first in range(0, len(inputs), _BLOCK_ROWS):
            columns = encode(self.inputs, inputs[first : first + _BLOCK_ROWS])
            outputs = np.sort([member.predict(columns) for member in self.members], axis=0)
            kept = outputs[self.trim : len(outputs) - self.trim]
            scaled[first : first + _BLOCK_ROWS] = kept.mean(axis=0)
        return self.target.decode(scaled)

    def to_json(self) -> dict[str, Any]:
        return {
            "inputs": [asdict(variable) for variable in self.inputs],
            "target": asdict(self.target),
            "membership": self.members[0].shape.name,
            "trim": self.trim,
            "takes_gaps": self.takes_gaps,
            "members": [
                {name: getattr(member, name).tolist() for name in _ARRAYS}
                for member in self.members
            ],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        shape = SHAPES[stored["membership"]]
        return cls(
            inputs=tuple(map(variable_from_json, stored["inputs"])),
            target=variable_from_json(stored["target"]),
            members=tuple(
                RuleBase(shape, *(np.array(member[name], dtype=float) for name in _ARRAYS))
                for member in stored["members"]
            ),
            trim=stored["trim"],
            takes_gaps=stored.get("takes_gaps", False),
        )

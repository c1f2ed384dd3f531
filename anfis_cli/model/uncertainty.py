"""How far off a model's predictions are likely to be (normalised conformal prediction)."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.tree_rules import TreeRules

DEFAULT_LEVEL = 0.9


@dataclass(frozen=True)
class Uncertainty:
    log_spread: TreeRules
    """From the encoded columns and then the scaled prediction, to the logarithm of the typical
    error there, in the target's units."""
    scores: tuple[float, ...]
    """Evenly spaced quantiles of (observed − predicted) / typical error, on out-of-fold rows."""
    cases: int
    """How many independent rows, or groups of rows, those were."""

    def spread(self, columns: Floats, scaled: Floats) -> Floats:
        return np.exp(self.log_spread.predict(np.column_stack([columns, scaled])))

    def factors(self, level: float) -> tuple[float, float]:
        """The multiples of the typical error between which this share of new rows will lie."""
        tail = max(0.0, 1 - level * (self.cases + 1) / self.cases) / 2
        last = len(self.scores) - 1
        low, high = self.scores[math.floor(tail * last)], self.scores[math.ceil((1 - tail) * last)]
        return min(low, 0.0), max(high, 0.0)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"log_spread": self.log_spread.to_json()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        rules = TreeRules.from_json(stored["log_spread"])
        return cls(rules, tuple(stored["scores"]), stored["cases"])

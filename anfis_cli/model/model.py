"""A trained model in the user's units, and its stored form."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.model.familiarity import Familiarity
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.uncertainty import Uncertainty
from anfis_cli.model.variables import Encoder, Number, Variable, variable_from_json

_BLOCK_CELLS = 1 << 16
"""A block of encoded rows should fit in the processor's cache."""
_WORTH_LOADING = 30_000_000
"""Rows × rules that take NumPy as long as the compiled loops take to load."""

Rules = RuleBase | TreeRules
INTERVAL_COLUMNS = ("predicted", "low", "high", "unusual")
"""The fields of `Intervals`, which follow the target's name in a table's new columns."""


@dataclass(frozen=True)
class Ensemble:
    """One rule base, or several of one kind."""

    members: tuple[Rules, ...]
    trim: int = 0
    """The members' outputs are averaged after dropping this many from each end of their order."""
    weight: float = 1.0

    @property
    def description(self) -> str:
        first, count = self.members[0], len(self.members)
        if len(first) == 1:
            return "a straight line"
        return first.description if count == 1 else f"{count} × {first.description}"

    def predict(self, columns: Floats) -> Floats:
        if len(self.members) == 1:
            return self.members[0].predict(columns)
        outputs = np.sort([member.predict(columns) for member in self.members], axis=0)
        return outputs[self.trim : len(outputs) - self.trim].mean(axis=0)


@dataclass(frozen=True)
class Intervals:
    """Row by row, in the target's units."""

    predicted: Floats
    low: Floats
    high: Floats
    unusual: np.ndarray

    def columns(self, target: str) -> dict[str, np.ndarray]:
        return {f"{target}_{name}": getattr(self, name) for name in INTERVAL_COLUMNS}


@dataclass(frozen=True)
class Model:
    inputs: tuple[Variable, ...]
    target: Number
    ensembles: tuple[Ensemble, ...]
    """Their outputs are weighted and added. Only a blend has more than one."""
    bounds: tuple[float | None, float | None] = (None, None)
    """Predictions are held within these, in the target's units."""
    takes_gaps: bool = False
    """Whether a row with a missing input, which is NaN, may be predicted."""
    uncertainty: Uncertainty | None = None
    familiarity: Familiarity | None = None
    """The check for unusual rows. None in format 1."""

    @property
    def members(self) -> tuple[Rules, ...]:
        return tuple(member for ensemble in self.ensembles for member in ensemble.members)

    @property
    def description(self) -> str:
        """What kind of model it is, in a few words."""
        if len(self.ensembles) == 1:
            is_bent = self.target.warp or any(each.warp for each in self.inputs)
            scales = " on transformed scales" * bool(is_bent and len(self.members[0]) == 1)
            return self.ensembles[0].description + scales
        parts = (f"{each.description} ({each.weight:.0%})" for each in self.ensembles)
        return f"a blend of {', '.join(parts)}"

    def predict(self, inputs: Floats) -> Floats:
        """Rows × inputs, with a category as its position in `levels`, to the target's units."""
        ensembles, predicted = self.for_rows(len(inputs)).ensembles, np.empty(len(inputs))
        for block in self._blocks(len(inputs)):
            columns = self._encoder(inputs[block])
            scaled: Any = sum(each.weight * each.predict(columns) for each in ensembles)
            predicted[block] = self.bounded(self.target.decode(scaled))
        return predicted

    def for_rows(self, count: int) -> Self:
        """Compiled, if so many predictions repay the time to load the loops."""
        return self.compiled if count * sum(map(len, self.members)) > _WORTH_LOADING else self

    @cached_property
    def compiled(self) -> Self:
        """The same model but for rounding, which predicts with compiled loops."""
        ensembles = tuple(
            replace(each, members=tuple(member.compiled() for member in each.members))
            for each in self.ensembles
        )
        if uncertainty := self.uncertainty:
            uncertainty = replace(uncertainty, log_spread=uncertainty.log_spread.compiled())
        twin = replace(self, ensembles=ensembles, uncertainty=uncertainty)
        vars(twin)["compiled"] = twin
        return twin

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.inputs)

    def _blocks(self, rows: int) -> list[slice]:
        step = max(256, _BLOCK_CELLS // (1 + self._encoder.width) // 64 * 64)
        return [slice(first, first + step) for first in range(0, rows, step)]

    def spread(self, inputs: Floats, predicted: Floats) -> Floats:
        """The typical error of each of these predictions, for a model that has `uncertainty`."""
        assert self.uncertainty
        return self.uncertainty.spread(self._encoder(inputs), self.target.encode(predicted))

    def intervals(self, inputs: Floats, level: float) -> Intervals:
        """Predictions, with the ends between which this share of new rows' targets should lie."""
        low, high = self.interval_factors(level)
        assert self.familiarity
        predicted, unusual = self.predict(inputs), self.familiarity.unusual(inputs)
        spread = np.where(unusual, self.familiarity.widening, 1.0)
        model = self.for_rows(len(inputs))
        for block in self._blocks(len(inputs)):
            spread[block] *= model.spread(inputs[block], predicted[block])
        # No training row shows how well the model does beyond the training targets.
        beyond = np.abs(predicted - np.clip(predicted, self.target.low, self.target.high))
        spread = np.maximum(spread, beyond / 2)
        lows, highs = self.bounded(predicted + np.outer([low, high], spread))
        return Intervals(predicted, lows, highs, unusual)

    def interval_factors(self, level: float) -> tuple[float, float]:
        """The multiples of `spread` at an interval's ends. Refuses what cannot be given."""
        check_level(level)
        if not self.uncertainty:
            raise InputError(self.interval_caveat(level))
        return self.uncertainty.factors(level)

    def interval_caveat(self, level: float) -> str:
        """Why there are no intervals, or none at this level. Otherwise nothing."""
        if not self.uncertainty:
            return (
                f"The model of '{self.target.name}' has no intervals. Train it again with "
                "`intervals: true` in its config, or --set intervals=true."
            )
        if level <= (cases := self.uncertainty.cases) / (cases + 1):
            return ""
        return (
            f"The intervals of '{self.target.name}' rest on {cases:,} independent rows, groups or "
            f"periods, which support a level of {100 * cases / (cases + 1):.4g}% at most, not "
            f"{100 * level:.6g}%. They reach to the largest errors seen."
        )

    def bounded(self, values: Floats) -> Floats:
        return values if self.bounds == (None, None) else np.clip(values, *self.bounds)

    def to_json(self) -> dict[str, Any]:
        return {
            "inputs": [asdict(variable) for variable in self.inputs],
            "target": asdict(self.target),
            "bounds": self.bounds,
            "takes_gaps": self.takes_gaps,
            "uncertainty": self.uncertainty and self.uncertainty.to_json(),
            "familiarity": self.familiarity and self.familiarity.to_json(),
            "ensembles": [
                vars(each) | {"members": [member.to_json() for member in each.members]}
                for each in self.ensembles
            ],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        if "ensembles" not in stored:
            stored = _from_format_1(stored)
        return cls(
            inputs=tuple(map(variable_from_json, stored["inputs"])),
            target=variable_from_json(stored["target"]),
            ensembles=tuple(
                Ensemble(tuple(map(rules_from_json, each["members"])), each["trim"], each["weight"])
                for each in stored["ensembles"]
            ),
            bounds=tuple(stored["bounds"]),
            takes_gaps=stored["takes_gaps"],
            uncertainty=(known := stored.get("uncertainty")) and Uncertainty.from_json(known),
            familiarity=(known := stored.get("familiarity")) and Familiarity.from_json(known),
        )


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"an interval's level lies between 0 and 1, such as 0.9, not {level:g}.")


def rules_from_json(stored: dict[str, Any]) -> Rules:
    return (TreeRules if "edges" in stored else RuleBase).from_json(stored)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    members = [each | {"membership": stored["membership"]} for each in stored["members"]]
    ensemble = {"members": members, "trim": stored["trim"], "weight": 1.0}
    return stored | {"ensembles": [ensemble], "bounds": [None, None], "takes_gaps": False}

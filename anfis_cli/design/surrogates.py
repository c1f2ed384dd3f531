"""Several runs' models as one function of all their inputs.

A design is a row with every input, a category as its position in the shared levels. An outcome is
a design followed by each target.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.datasets.catalogue import BUILT_IN
from anfis_cli.errors import InputError
from anfis_cli.model.model import Intervals, Model
from anfis_cli.model.variables import GAP_LEVEL, Category, ColumnSpec, Number, Variable, recode
from anfis_cli.runs.run import Run
from anfis_cli.training.familiarity import with_familiarity


@dataclass(frozen=True)
class Surrogate:
    """One run's model, and where its inputs lie in a design."""

    run: Run
    model: Model
    positions: list[int]
    shared: list[Variable]

    def own(self, designs: Floats) -> Floats:
        """As the model takes them."""
        return recode(self.model.inputs, _specs(self.shared), designs[:, self.positions])

    def as_shared(self, values: Floats, own_positions: Sequence[int]) -> Floats:
        """Some of the model's own columns, with the levels that designs have."""
        own = [self.model.inputs[j] for j in own_positions]
        return recode([self.shared[j] for j in own_positions], _specs(own), values)

    def intervals(self, designs: Floats, level: float) -> Intervals:
        """Their ends are NaN if the model has none."""
        inputs, model = self.own(designs), self.model
        if model.uncertainty:
            return model.intervals(inputs, level)
        assert model.familiarity
        unknown = np.full(len(inputs), np.nan)
        return Intervals(model.predict(inputs), unknown, unknown, model.familiarity.unusual(inputs))


class Surrogates:
    def __init__(self, runs: Sequence[Run]) -> None:
        shared: dict[str, Variable] = {}
        for variable in (each for run in runs for each in run.model.inputs):
            shared[variable.name] = _common(shared.get(variable.name, variable), variable)
        self.inputs = list(shared.values())
        self.targets = [run.model.target for run in runs]
        self.columns: list[Variable] = [*self.inputs, *self.targets]
        self.names = [each.name for each in self.columns]
        for name in shared.keys() & {target.name for target in self.targets}:
            raise InputError(
                f"'{name}' is one run's target and another's input, so it cannot be chosen. "
                "Train that run without it."
            )
        self.units = {name: unit for run in runs for name, unit in run.record.units.items()}
        built_in = BUILT_IN.get(runs[0].record.config.data.source)
        self.aliases = built_in.aliases if built_in else {}
        self._members = []
        for run in runs:
            positions = [self.names.index(each.name) for each in run.model.inputs]
            model = with_familiarity(run.model, run.sample)
            self._members.append(
                Surrogate(run, model, positions, [self.inputs[j] for j in positions])
            )

    def __iter__(self) -> Iterator[Surrogate]:
        return iter(self._members)

    def outcomes(self, designs: Floats) -> Floats:
        predictions = [each.model.predict(each.own(designs)) for each in self]
        return np.column_stack([designs, *predictions])


def _specs(variables: Sequence[Variable]) -> list[ColumnSpec]:
    return [ColumnSpec(each.name, each.levels) for each in variables]


def _common(first: Variable, second: Variable) -> Variable:
    """The values that both models know."""
    if isinstance(first, Category) and isinstance(second, Category):
        levels = tuple(each for each in first.levels if each in second.levels and each != GAP_LEVEL)
        if levels:
            return replace(first, levels=levels)
    elif isinstance(first, Number) and isinstance(second, Number):
        low, high = max(first.low, second.low), min(first.high, second.high)
        if low <= high and len({first.unit, second.unit} - {None}) < 2:
            return replace(first, low=low, high=high)
    raise InputError(
        f"the runs have no value of '{first.name}' in common: one has {_values(first)}, "
        f"and another {_values(second)}."
    )


def _values(variable: Variable) -> str:
    kind = "the categories" if variable.levels else "the numbers"
    return f"{kind} {variable.range_text} {variable.unit or ''}".rstrip()

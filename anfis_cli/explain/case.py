"""One case: its prediction, and what each input adds to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anfis_cli import steps
from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.explain import effects
from anfis_cli.explain.influence import input_groups
from anfis_cli.explain.links import Link
from anfis_cli.model.model import Model
from anfis_cli.model.uncertainty import DEFAULT_LEVEL
from anfis_cli.model.variables import within_limits
from anfis_cli.text.wording import figure
from anfis_cli.training.familiarity import with_familiarity


@dataclass(frozen=True)
class Case:
    model: Model
    sample: Floats
    links: Sequence[Link]
    given: Mapping[int, float]
    """By position. The other inputs take typical values."""

    @cached_property
    def row(self) -> Floats:
        with np.errstate(all="ignore"):
            return effects.typical_row(self.model, self.sample, self.links, self.given)

    @cached_property
    def predicted(self) -> float:
        with np.errstate(all="ignore"):
            predicted = float(self.model.predict(self.row[None])[0])
        if not np.isfinite(predicted):
            raise InputError(
                "--at: these values lie too far outside the training range to predict."
            )
        return predicted

    @property
    def interval(self) -> tuple[float, float] | None:
        """At DEFAULT_LEVEL. None for a model without intervals."""
        if not self.model.uncertainty:
            return None
        found = self._with_check.intervals(self.row[None], DEFAULT_LEVEL)
        return float(found.low[0]), float(found.high[0])

    @property
    def unusual(self) -> list[str]:
        """The reasons, if there are any."""
        assert self._with_check.familiarity
        return self._with_check.familiarity.reasons(self.model.inputs, self.row)

    @cached_property
    def _with_check(self) -> Model:
        """A run in format 1 has no check for unusual rows."""
        return with_familiarity(self.model, self.sample)

    @cached_property
    @steps.step("working out what each input adds")
    def contributions(self) -> tuple[float, list[tuple[list[int], float]]]:
        """The average prediction, and what each input or linked group adds, the largest first."""
        groups = input_groups(self.model, self.links)
        average, added = effects.contributions(self.model, self.sample, self.row, groups)
        pairs = zip(groups, added.tolist(), strict=True)
        return average, sorted(pairs, key=lambda pair: -abs(pair[1]))

    def warnings(self) -> Iterator[str]:
        for j, value in self.given.items():
            each = self.model.inputs[j]
            if value < each.low or value > each.high:
                held = float(within_limits(each, value))
                yield (
                    f"{each.name} = {figure(value, 15)} is outside the training range, "
                    f"{each.range_text}." + f" It counts as {each.text(held)}." * (held != value)
                )
        for link in self.links:
            subject = self.model.inputs[link.subject]
            residual = link.equation.residuals(self.row[None])[0] if link.equation else 0.0
            if abs(residual) > 0.005 * (subject.high - subject.low):
                yield (
                    f"In every training row {link.sentence(self.model)}, and these values break "
                    "that. Give all of those inputs with --at."
                )

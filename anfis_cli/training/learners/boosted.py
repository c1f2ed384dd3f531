"""Boosted fuzzy trees, for schedules, steps and heavy tails."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from anfis_cli.errors import InputError
from anfis_cli.model.conditions import Condition, Edge, Levels
from anfis_cli.model.metrics import rmse
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.learners.learner import Candidate, Learner, Trial
from anfis_cli.training.rows import EncodedRows

if TYPE_CHECKING:
    from anfis_cli.training.trees.boosting import Booster

MOST_RULES = 200_000
_RULES_PER_EFFORT = 2000
"""At an effort of 1, other programs can still read the exported rule base."""
_FEW_ROWS, _GROWTH = 3000, 0.35
"""Beyond these rows, the rules grow with this power of them."""
_BLEND_EFFORT = 3
"""A blend is for accuracy alone."""
_TRIED_ROWS, _TRAINED_ROWS = 60_000, 2**18
"""More rows than these hardly improve so few rules."""
_CHECKS = 24
_PATIENCE = 4
"""A trial ends after this many checks without a gain."""


class Boosted(NamedTuple):
    rules: TreeRules


class BoostedLearner(Learner):
    reach = 1.0

    def given(self, size: Dimensions) -> Candidate:
        return Candidate("boosted", 0, self._budget(size.rows))

    def check(self, size: Dimensions) -> None:
        if (rules := self._budget(size.rows)) > MOST_RULES:
            raise InputError(f"{rules:,} boosted rules are above the limit of {MOST_RULES:,}.")
        if self.recipe.optimizer.searches or self.recipe.refine in ("hybrid", "adam"):
            raise InputError("model.partition: boosted takes no optimizer and no refinement.")

    def start(self, candidate: Candidate, rows: EncodedRows, rng: np.random.Generator) -> Boosted:
        booster = self._booster(rows, rows.subset(slice(0)), _TRAINED_ROWS, rng)
        booster.grow_to(candidate.rules)
        return Boosted(booster.rules())

    def trial(
        self,
        candidate: Candidate,
        rows: EncodedRows,
        held_out: EncodedRows,
        rng: np.random.Generator,
    ) -> Trial:
        booster = self._booster(rows, held_out, _TRIED_ROWS, rng)
        outputs, errors = {}, [np.inf]
        for count in np.unique(
            np.geomspace(min(60, candidate.rules), candidate.rules, _CHECKS).round()
        ):
            if len(errors) - np.argmin(errors) <= _PATIENCE:
                booster.grow_to(int(count))
                errors.append(rmse(held_out.targets, booster.held_out_outputs))
            outputs[int(count)] = booster.held_out_outputs
        return Trial(outputs, input_gains=booster.input_gains(rows))

    def mixed(self, rules: TreeRules, rows: EncodedRows, share: float) -> TreeRules:
        """Each of the line's slopes becomes a rule, with a ramp as wide as the inputs reach."""
        from anfis_cli.training.trees.boosting import sum_of_rules

        width, line = 2 + 4 * self.reach, share * rows.line
        constants = dict(zip(rules.premises, (1 - share) * rules.consequents[:, -1], strict=True))
        constants[()] += line[-1]
        for j in np.flatnonzero(line[:-1]).tolist():
            if rows.indicators[j]:
                premise: tuple[Condition, ...] = (Levels((j,), among=True),)
                constants[premise] = constants.get(premise, 0) + line[j]
            else:
                constants[(Edge(j, True, 0.0, width),)] = width * line[j]
                constants[()] -= width * line[j] / 2
        return sum_of_rules(constants, len(line) - 1)

    def _budget(self, rows: int) -> int:
        model = self.recipe.model
        if model.rules != "auto":
            return model.rules
        growth = np.clip(rows, _FEW_ROWS, _TRAINED_ROWS) / _FEW_ROWS
        effort = model.effort * (_BLEND_EFFORT if model.blend else 1) * growth**_GROWTH
        return min(MOST_RULES, max(16, round(_RULES_PER_EFFORT * effort)))

    def _booster(
        self, rows: EncodedRows, held_out: EncodedRows, most_rows: int, rng: np.random.Generator
    ) -> "Booster":
        from anfis_cli.training.trees.boosting import Booster, Pace

        # More rows bear longer steps and larger trees. A larger budget affords shorter steps.
        count = len(rows.targets)
        effort = (budget := self._budget(count)) / _RULES_PER_EFFORT
        rate = min(0.13 * (count / 500) ** 0.32 / effort**0.45, 0.5)
        leaves = round(np.clip(12 * (max(effort, 1) * count / 8000) ** 0.17, 6, 24))
        pace = Pace(rate, max(2, min(leaves, budget - 1)))
        return Booster(rows.subset(slice(most_rows)), held_out.columns, pace, rng, self.threads)

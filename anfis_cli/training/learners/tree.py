"""One fuzzy tree, whose few rules can be read."""

from dataclasses import replace
from itertools import islice

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.model.metrics import rmse
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.history import OnStep, Trace
from anfis_cli.training.learners.learner import Candidate, Learner, Trial
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.search import search_points
from anfis_cli.training.trees.cost import TreeCost
from anfis_cli.training.trees.descent import descend, descend_faithfully, solve_lines
from anfis_cli.training.trees.growing import grow, pruned
from anfis_cli.training.trees.tree import Tree

READABLE_RULES, MOST_RULES = 8, 128
_GROWN_CELLS, _GROWN_ROWS, _REFINED_ROWS = 150_000, (1500, 5000), 40_000
"""A tree has so few parameters that a sample of a large table settles them."""
_TRIED_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96)
_STEPS, _TRIAL_STEPS = 20, 3


class TreeLearner(Learner):
    reach = 0.5

    def given(self, size: Dimensions) -> Candidate:
        rules = self.recipe.model.rules
        trainers = () if self.recipe.refine == "none" else ("lm",)
        return Candidate("tree", 0, READABLE_RULES if rules == "auto" else rules, trainers)

    def check(self, size: Dimensions) -> None:
        if (rules := self.given(size).rules) > MOST_RULES:
            raise InputError(
                f"model.rules is {rules:,}, and one tree has at most {MOST_RULES}. "
                "For more, use model.partition: boosted."
            )
        if self.recipe.refine in ("hybrid", "adam"):
            raise InputError("model.partition: tree takes refine: lm or none.")
        if self.recipe.optimizer.searches and self.recipe.optimizer.search == "all":
            raise InputError("model.partition: tree takes optimizer.search: premise.")

    def start(self, candidate: Candidate, rows: EncodedRows, rng: np.random.Generator) -> Tree:
        *_, largest = islice(grow(self._sample(rows, rng)), candidate.rules)
        return pruned(*largest)

    def search(
        self, rows: EncodedRows, member: Tree, rng: np.random.Generator, on_step: OnStep
    ) -> tuple[Tree, Trace]:
        """A point moves each threshold, then the log₂ of each slope. The lines are solved for."""
        settings, cost = self.recipe.optimizer, self._cost(rows, member)

        def decode(point: Floats) -> Tree:
            shifts, octaves = point[1:].reshape(2, -1)
            slopes = np.clip(member.log_slopes + np.log(2) * octaves, *cost.slope_limits(member))
            moved = replace(member, thresholds=member.thresholds + shifts, log_slopes=slopes)
            return (
                solve_lines(moved, cost) if moved.has_rows_for_every_leaf(cost.design) else member
            )

        def errors(points: Floats, cutoffs: Floats) -> Floats:
            return np.array([rmse(cost.targets, decode(x).predict(cost.design)) for x in points])

        # The first entry is idle, so that a tree without edges has a point too.
        reach = np.repeat(
            [settings.centre_bound, np.log2(settings.width_bound)], len(member.thresholds)
        )
        best, trace = search_points(
            settings, self.optimizer, errors, np.append(0.0, reach), rng, on_step
        )
        return decode(best), trace

    def refine(
        self,
        candidate: Candidate,
        trainer: str,
        rows: EncodedRows,
        member: Tree,
        rng: np.random.Generator,
        on_step: OnStep,
    ) -> Tree:
        steps = _STEPS if self.recipe.refine_steps == "auto" else self.recipe.refine_steps
        return descend_faithfully(member, self._cost(rows, member), steps)

    def trial(
        self,
        candidate: Candidate,
        rows: EncodedRows,
        held_out: EncodedRows,
        rng: np.random.Generator,
    ) -> Trial:
        counts, whole = {*_TRIED_COUNTS, candidate.rules}, self._sample(rows, rng)
        sample = whole.subset(slice(_GROWN_ROWS[0] if candidate.is_brief else None))
        grown, outputs = list(islice(grow(sample), candidate.rules)), {}
        for count in sorted(count for count in counts if count <= candidate.rules):
            tree, cost = grown[min(count, len(grown)) - 1]
            tree = descend(pruned(tree, cost), cost, _TRIAL_STEPS)
            outputs[count] = rows.unbiased(tree.rules).predict(held_out.columns)
        trial = Trial(outputs)
        is_whole = len(sample.targets) == len(whole.targets)
        return trial._replace(finish=lambda: trial) if is_whole else trial

    def _sample(self, rows: EncodedRows, rng: np.random.Generator) -> EncodedRows:
        count = int(np.clip(_GROWN_CELLS // rows.columns.shape[1], *_GROWN_ROWS))
        if self.recipe.ensemble > 1:
            # Growing draws nothing at random, so members would be the same on the same rows.
            count = min(count, max(2, round(0.8 * len(rows.targets))))
        return rows.subset(np.sort(rng.permutation(len(rows.targets))[:count]))

    @staticmethod
    def _cost(rows: EncodedRows, tree: Tree) -> TreeCost:
        step = -(-len(rows.targets) // _REFINED_ROWS)
        return TreeCost.of(rows.subset(slice(0, None, step))).with_noise_of(tree)

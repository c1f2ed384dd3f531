"""Rule bases with a set for each rule and input: placed by a partition, searched, and refined."""

import math
from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.model.metrics import rmse
from anfis_cli.model.shapes import SHAPES
from anfis_cli.training.dimensions import (
    MOST_CONSEQUENTS_PER_ROW,
    MOST_PARAMETERS,
    Dimensions,
    step_work,
)
from anfis_cli.training.history import OnStep, Trace
from anfis_cli.training.learners.learner import Candidate, Learner, Trial
from anfis_cli.training.member import Member, make_member
from anfis_cli.training.partitions import PARTITIONS
from anfis_cli.training.partitions.partition import affordable_rules
from anfis_cli.training.ridge import with_constant
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.search import search_points
from anfis_cli.training.trainers import TRAINERS
from anfis_cli.training.trainers.lm import SAMPLED_ROWS, LevenbergMarquardt

MOST_POPULATION_CELLS = 100_000_000
_CLUSTERED_ROWS = 3000
_POLISHING_STEPS = 3
"""Of Levenberg–Marquardt after Adam."""
_TRIED_MEMBERS = 3
"""So many show most of what an ensemble gains."""
_TRIAL_SHARES = (0.24, 0.42)
"""Of its steps. Levenberg–Marquardt has done most of its work by then, and shown its pace."""
_PACES = (0.75, 1.25)
_GROWTH, _MOST_LEARNT = 0.12, 0.1
"""The further a trial's error lies below the line's, the more it gains from the rows that it
lacked: this power of that share, which counts as no less than the second."""


class ClusteredLearner(Learner):
    def given(self, size: Dimensions) -> Candidate:
        recipe = self.recipe
        trainers = {"auto": ("lm",), "none": ()}.get(recipe.refine, (recipe.refine,))
        return Candidate(
            recipe.partition, 0, PARTITIONS[recipe.partition].rule_count(recipe, size), trainers
        )

    def check(self, size: Dimensions, rules: int | None = None) -> None:
        """`rules` is the count, once clustering has found it."""
        recipe, partition, given = self.recipe, PARTITIONS[self.recipe.partition], self.given(size)
        if "adam" in given.trainers and (recipe.model.membership, given.partition) != (
            "gaussian",
            "fcm",
        ):
            raise InputError(
                "refine: adam needs model.membership: gaussian and model.partition: fcm."
            )
        rules = rules or (1 if partition.count_is_a_cap else given.rules)
        consequents = rules * (size.columns + 1)
        parameters = consequents + 2 * partition.set_count(recipe.model, size, rules)
        counts = (
            f"{rules:,} rules on {size.columns:,} input columns have {consequents:,} consequents"
        )
        if rules > 1 and consequents > MOST_CONSEQUENTS_PER_ROW * size.rows:
            raise InputError(
                f"{counts}, more than {MOST_CONSEQUENTS_PER_ROW} for each of the {size.rows:,} "
                f"training rows. {partition.how_to_shrink}"
            )
        solves_for_sets = any(TRAINERS[name].solves_for_sets for name in given.trainers)
        if rules > 1 and (parameters if solves_for_sets else consequents) > MOST_PARAMETERS:
            raise InputError(
                f"{counts} and {parameters:,} parameters in all. Solving for more than "
                f"{MOST_PARAMETERS:,} at once takes too much memory. {partition.how_to_shrink}"
            )
        population = recipe.optimizer.population
        if recipe.optimizer.searches and population * parameters > MOST_POPULATION_CELLS:
            raise InputError(
                f"a population of {population:,} with {parameters:,} parameters each is above the "
                f"limit of {MOST_POPULATION_CELLS:,} numbers. Lower optimizer.population."
            )

    def cost(self, size: Dimensions) -> float:
        given, rows, optimizer = self.given(size), size.rows, self.recipe.optimizer
        consequents = given.rules * (size.columns + 1)
        steps = sum(TRAINERS[name].steps(self.recipe) for name in given.trainers)
        work = steps * step_work(given.rules, size.columns, rows)
        if optimizer.searches:
            per_iteration = optimizer.population * {"tlbo": 2, "hho": 1.35}.get(optimizer.name, 1)
            evaluations = min(
                per_iteration * (optimizer.iterations or math.inf),
                optimizer.evaluations or math.inf,
            )
            solving = consequents * (rows + 4 * consequents) / 5 * (optimizer.search == "premise")
            work += evaluations * consequents * (4 * rows + solving)
        return work

    def start(self, candidate: Candidate, rows: EncodedRows, rng: np.random.Generator) -> Member:
        model, partition = self.recipe.model, PARTITIONS[candidate.partition]
        # Adam moves the centres so far that rough ones will do.
        count = 2 * candidate.rules if "adam" in candidate.trainers else _CLUSTERED_ROWS
        sample = rows.subset(rng.permutation(len(rows.targets))[:count])
        centres, deviations, sets = partition.place(model, rows, sample, candidate.rules, rng)
        if partition.count_is_a_cap:
            self.check(rows.dimensions, len(centres))
        shape, local = SHAPES[model.membership], model.start == "local"
        return make_member(rows, shape, centres, model.start_width * deviations, local, sets)

    def search(
        self, rows: EncodedRows, member: Member, rng: np.random.Generator, on_step: OnStep
    ) -> tuple[Member, Trace]:
        from anfis_cli.training.compiled.objective import CompiledObjective

        objective = CompiledObjective(member, rows, self.recipe.optimizer, self.threads)
        best, trace = search_points(
            self.recipe.optimizer, self.optimizer, objective, objective.upper, rng, on_step
        )
        return replace(member, rules=objective.decode(best)), trace

    def refine(
        self,
        candidate: Candidate,
        trainer: str,
        rows: EncodedRows,
        member: Member,
        rng: np.random.Generator,
        on_step: OnStep,
    ) -> Member:
        steps = self._steps(candidate, trainer)
        done = iter(range(1, steps + 1))
        rules = TRAINERS[trainer].refine(
            member, rows, steps, rng, self.threads, lambda error: on_step(next(done) / steps, error)
        )
        return replace(member, rules=rules)

    def trial(
        self,
        candidate: Candidate,
        rows: EncodedRows,
        held_out: EncodedRows,
        rng: np.random.Generator,
    ) -> Trial:
        members = (
            1 if self.optimizer or candidate.is_brief else min(self.recipe.ensemble, _TRIED_MEMBERS)
        )
        if candidate.trainers != ("lm",) or candidate.rules == 1 or self.optimizer:
            return Trial({candidate.rules: self._outputs(candidate, rows, held_out, rng, members)})
        most = max(2, affordable_rules(1, rows.dimensions))
        tried = candidate._replace(rules=min(candidate.rules, most))
        straight = rmse(held_out.targets, with_constant(held_out.columns) @ rows.line) + 1e-100

        def trial_of(outputs: Floats, pace: float = 1.0) -> Trial:
            learnt = np.clip(rmse(held_out.targets, outputs) / straight, _MOST_LEARNT, 1)
            return Trial({candidate.rules: outputs}, pace * learnt**_GROWTH)

        if not candidate.is_brief:
            return trial_of(self._outputs(tried, rows, held_out, rng, members))
        fit = LevenbergMarquardt(self.start(tried, rows, rng), rows, rng, self.threads)

        def outputs_after(share: float) -> Floats:
            rules = fit.run(math.ceil(share * self._steps(tried, "lm")))
            return rows.unbiased(rules).predict(held_out.columns)

        early, outputs = map(outputs_after, _TRIAL_SHARES)
        # Rules that are only finding their way back to the straight line promise nothing more.
        before = min(rmse(held_out.targets, early) + 1e-100, straight)
        trial = trial_of(outputs, float(np.clip(rmse(held_out.targets, outputs) / before, *_PACES)))
        if self.recipe.ensemble > 1 or len(rows.targets) > SAMPLED_ROWS:
            return trial
        return trial._replace(finish=lambda: trial_of(outputs_after(1)))

    def _outputs(
        self,
        candidate: Candidate,
        rows: EncodedRows,
        held_out: EncodedRows,
        rng: np.random.Generator,
        members: int,
    ) -> Floats:
        outputs = []
        for _ in range(members):
            member = self.start(candidate, rows, rng)
            if self.optimizer and candidate.rules > 1:
                member = self.search(rows, member, rng, lambda *_: None)[0]
            for trainer in candidate.trainers:
                member = self.refine(candidate, trainer, rows, member, rng, lambda *_: None)
            outputs.append(rows.unbiased(member.rules).predict(held_out.columns))
        return np.mean(outputs, axis=0)

    def _steps(self, candidate: Candidate, trainer: str) -> int:
        steps = TRAINERS[trainer].steps(self.recipe)
        return steps if trainer == candidate.trainers[0] else min(steps, _POLISHING_STEPS)

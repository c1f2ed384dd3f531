"""Candidates trained on folds, and compared on the rows that they did not see."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import Recipe
from anfis_cli.optimizers.loop import MakeOptimizer
from anfis_cli.training.folds import Folds
from anfis_cli.training.holes import with_bridges
from anfis_cli.training.learners import LEARNERS
from anfis_cli.training.learners.learner import Candidate, Learner, Trial
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads

_MOST_ROWS = 60_000
_HARDEST_ROWS = 12


def tamed(errors: Floats) -> Floats:
    """Rows × candidates, with the few hardest rows scaled down so that they do not decide alone."""
    sizes = np.abs(errors).mean(axis=1, keepdims=True) + 1e-100
    limit = np.sort(sizes, axis=None)[-1 - min(_HARDEST_ROWS, len(sizes) // 10)]
    return errors * np.minimum(1, limit / sizes)


class Trials:
    def __init__(
        self,
        recipe: Recipe,
        encodings: Sequence[EncodedRows],
        folds: Folds,
        threads: Threads,
        optimizer: MakeOptimizer | None,
        on_trial: Callable[[], None],
    ) -> None:
        self.recipe, self.encodings, self.folds = recipe, encodings, folds
        self._threads, self._optimizer, self._on_trial = threads, optimizer, on_trial
        self._observed = encodings[0].target.decode(encodings[0].targets)
        self._predicted: dict[Candidate, dict[int, Floats]] = {}
        """In the target's units, by fold."""
        self._trials: dict[tuple[Candidate, int], Trial] = {}

    def learner(self, partition: str) -> Learner:
        return LEARNERS[partition](self.recipe, self._threads, self._optimizer)

    def rows(self, candidate: Candidate) -> EncodedRows:
        return self.encodings[candidate.encoding].with_inputs(candidate.inputs)

    def run(self, candidates: Iterable[Candidate], folds: Iterable[int]) -> None:
        new = [
            each for each in product(dict.fromkeys(candidates), folds) if each not in self._trials
        ]
        for (candidate, fold), trial in zip(new, self._threads.map(self._try, new), strict=True):
            self._trials[candidate, fold] = trial
            target = self.encodings[candidate.encoding].target
            for rules, outputs in trial.outputs.items():
                # As the model will hold them, more or less, so that one wild row decides nothing.
                values = target.decode(outputs.clip(-1.5, 1.5))
                self._predicted.setdefault(candidate._replace(rules=rules), {})[fold] = values

    def sizes(self, candidate: Candidate) -> list[Candidate]:
        """The candidate at each rule count that its trials have passed, the smallest first."""
        first = next(trial for (each, _), trial in self._trials.items() if each == candidate)
        return [candidate._replace(rules=rules) for rules in first.outputs]

    def shared_folds(self, *candidates: Candidate) -> list[int]:
        return sorted(set.intersection(*(set(self._predicted[each]) for each in candidates)))

    def held_out(self, folds: Sequence[int]) -> Indices:
        return np.concatenate([self.folds.held_out(fold) for fold in folds])

    def errors(self, candidate: Candidate, folds: Sequence[int]) -> Floats:
        """Observed less predicted."""
        predicted = np.concatenate([self._predicted[candidate][fold] for fold in folds])
        return self._observed[self.held_out(folds)] - predicted

    def outlook(self, candidate: Candidate) -> float:
        own = [trial.outlook for (each, _), trial in self._trials.items() if each == candidate]
        return min(float(np.mean(own or [1.0])), 1.0)

    def ratio(self, candidate: Candidate, other: Candidate) -> float:
        """Of the RMSEs that they can be expected to reach, on the folds that both have had."""
        ours, theirs = self._squared_errors(candidate, other)
        return float(np.sqrt((ours.sum() + 1e-100) / (theirs.sum() + 1e-100)))

    def behind(self, candidate: Candidate, other: Candidate) -> float:
        """By how many standard errors `candidate` is the worse."""
        cases = self.folds.cases[self.held_out(self.shared_folds(candidate, other))]
        differences = np.subtract(*self._squared_errors(candidate, other))
        totals = np.bincount(np.unique(cases, return_inverse=True)[1], differences)
        return float(totals.mean() * len(totals) ** 0.5 / (totals.std() + 1e-100))

    def best(self, candidates: Sequence[Candidate]) -> Candidate:
        best = candidates[0]
        for candidate in candidates[1:]:
            if self.ratio(candidate, best) < 1:
                best = candidate
        return best

    def first_trial(self, candidate: Candidate) -> Trial | None:
        return self._trials.get((candidate, 0))

    def _squared_errors(self, *pair: Candidate) -> Floats:
        folds = self.shared_folds(*pair)
        errors = np.column_stack([self.outlook(each) * self.errors(each, folds) for each in pair])
        return tamed(errors).T ** 2

    def _try(self, job: tuple[Candidate, int]) -> Trial:
        candidate, fold = job
        rows = self.rows(candidate)
        kept = with_bridges(rows.subset(self.folds.kept(fold)[:_MOST_ROWS]))
        rng = np.random.default_rng([self.recipe.seed, candidate.rules, fold])
        held_out = rows.subset(self.folds.held_out(fold))
        trial = self.learner(candidate.partition).trial(candidate, kept, held_out, rng)
        self._on_trial()
        return trial

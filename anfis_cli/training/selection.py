"""What `auto` stands for, by cross-validation within the training rows."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import Recipe
from anfis_cli.training.history import OnStep
from anfis_cli.training.partitions import PARTITIONS
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.start import start_member
from anfis_cli.training.threads import Threads
from anfis_cli.training.trainers.lm import refine_lm

_FOLDS, _STEPS, _MOST_ROWS = 6, 16, 4000
# In standard errors of the difference between two candidates' errors:
_CLEAR = 2.5
_BEATS_A_LINE = 1.5
_AS_GOOD = 1.0


class Candidate(NamedTuple):
    encoding: int
    """A position among the encodings on offer, of which the first is the plainest."""
    rules: int


def choose_candidate(
    recipe: Recipe,
    encodings: list[EncodedRows],
    groups: Indices | None,
    threads: Threads,
    on_step: OnStep,
) -> Candidate:
    *fewer, most = PARTITIONS[recipe.model.partition].rule_counts(recipe, encodings[0].dimensions)
    if not fewer:
        return Candidate(0, most)
    race = _Race(recipe, encodings, groups, threads, on_step)
    best = race.run([Candidate(*each) for each in product(range(len(encodings)), fewer)])
    line, largest = Candidate(0, 1), best._replace(rules=most)
    # Cross-validating the largest model is slow, so skip it if each smaller step lowered the error.
    rungs = [best._replace(rules=count) for count in fewer]
    paying = len(rungs) > 2 and all(race.behind(a, b) > _AS_GOOD for a, b in pairwise(rungs))
    if paying and race.behind(line, best) > _CLEAR:
        return largest
    best = race.run([line, best, largest])
    if race.behind(line, best) < _BEATS_A_LINE:
        return line
    # Many rules gain the most from the steps and the rows that a trial lacks.
    return largest if best.rules > 1 and race.behind(largest, best) < _AS_GOOD else best


class _Race:
    """Short fits, two folds at a time, until one candidate is clearly best or the folds run out."""

    def __init__(
        self,
        recipe: Recipe,
        encodings: list[EncodedRows],
        groups: Indices | None,
        threads: Threads,
        on_step: OnStep,
    ) -> None:
        self._recipe, self._threads, self._on_step = recipe, threads, on_step
        rows = len(encodings[0].targets)
        used = np.arange(0, rows, -(-rows // _MOST_ROWS))
        self._encodings = [training.subset(used) for training in encodings]
        # As the split holds rows out: in runs of their order, which it has shuffled, or by group.
        self._folds, self._grouped = np.arange(len(used)) * _FOLDS // len(used), False
        if groups is not None and np.ptp(groups[used]) > 0:
            self._folds = np.unique(groups[used], return_inverse=True)[1] % _FOLDS
            self._grouped = True
        self._errors: dict[tuple[Candidate, int], Floats] = {}

    def run(self, candidates: list[Candidate]) -> Candidate:
        candidates = sorted(
            set(candidates), key=lambda candidate: (-candidate.rules, candidate.encoding)
        )
        folds = np.unique(self._folds).tolist()
        # The rows of a group err together, so a few folds of them prove little.
        for end in [_FOLDS] if self._grouped else range(2, _FOLDS + 1, 2):
            trials = [each for each in product(candidates, folds[:end]) if each not in self._errors]
            self._errors.update(zip(trials, self._threads.map(self._trial, trials), strict=True))
            means = {
                candidate: self._pooled(candidate, folds[:end]).mean() for candidate in candidates
            }
            best = min(means, key=means.__getitem__)
            self._on_step(end / _FOLDS, float(means[best]) ** 0.5)
            candidates = [
                candidate for candidate in candidates if self.behind(candidate, best) < _CLEAR
            ]
            if len(candidates) == 1:
                break
        return best

    def behind(self, candidate: Candidate, other: Candidate) -> float:
        """By how many standard errors `candidate` is the worse, on the folds that both have had."""
        folds = [f for each, f in self._errors if each == candidate and (other, f) in self._errors]
        differences = self._pooled(candidate, folds) - self._pooled(other, folds)
        return float(differences.mean() * len(differences) ** 0.5 / (differences.std() + 1e-100))

    def _pooled(self, candidate: Candidate, folds: list[int]) -> Floats:
        return np.concatenate([self._errors[candidate, fold] for fold in folds])

    def _trial(self, trial: tuple[Candidate, int]) -> Floats:
        """A candidate's squared errors on one fold. For groups only their mean is evidence."""
        candidate, fold = trial
        rng = np.random.default_rng([self._recipe.seed, candidate.rules, fold])
        training = self._encodings[candidate.encoding]
        inner = training.subset(np.flatnonzero(self._folds != fold))
        held_out = training.subset(np.flatnonzero(self._folds == fold))
        start = start_member(self._recipe, inner, candidate.rules, rng)
        rules = refine_lm(start, inner, _STEPS, rng, self._threads)
        errors = (rules.predict(held_out.columns) - held_out.targets) ** 2
        return errors.mean(keepdims=True) if self._grouped else errors

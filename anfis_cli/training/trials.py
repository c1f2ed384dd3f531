"""Candidates trained on folds, and compared on the rows that they did not see."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import Recipe
from anfis_cli.optimizers.loop import MakeOptimizer
from anfis_cli.training.folds import Folds
from anfis_cli.training.holes import with_bridges
from anfis_cli.training.learners import LEARNERS
from anfis_cli.training.learners.learner import Candidate, Learner, Trial, straight_line
from anfis_cli.training.mixing import capped, mixing_weights
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads

EVIDENCE_ROWS = 2000
"""So many held-out rows settle a comparison, and calibrate the intervals."""
SLOW_EVIDENCE_ROWS = 400
"""Slow candidates make do with these."""
PROMISING = 1.06
"""Trials go on within this factor of the best so far."""
_MOST_ROWS = 60_000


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

    def run(self, plan: Mapping[Candidate, int]) -> None:
        """Try each candidate on enough folds to hold out so many rows."""
        jobs = ((each, fold) for each, rows in plan.items() for fold in self.folds.enough(rows))
        # The longest first, so that the threads end together.
        new = sorted(
            (job for job in jobs if job not in self._trials), key=lambda job: -job[0].rules
        )
        for (candidate, fold), trial in zip(new, self._threads.map(self._try, new), strict=True):
            self._trials[candidate, fold] = trial
            target = self.encodings[candidate.encoding].target
            for rules, outputs in trial.outputs.items():
                # As the model will hold them, more or less, so that one outlier decides nothing.
                values = target.decode(outputs.clip(-1.5, 1.5))
                self._predicted.setdefault(candidate._replace(rules=rules), {})[fold] = values

    def sizes(self, candidate: Candidate) -> list[Candidate]:
        """The candidate at each rule count that its trials have passed, the smallest first."""
        first = next(trial for (each, _), trial in self._trials.items() if each == candidate)
        return [candidate._replace(rules=rules) for rules in first.outputs]

    def shared_folds(self, *candidates: Candidate) -> list[int]:
        tried = (set(self._predicted.get(each.unmixed, ())) for each in candidates)
        return sorted(set.intersection(*tried))

    def held_out(self, folds: Sequence[int]) -> Indices:
        return np.concatenate([self.folds.held_out(fold) for fold in folds])

    def errors(self, candidate: Candidate, folds: Sequence[int]) -> Floats:
        """Observed less predicted, as they can be expected after the whole training."""
        if share := candidate.line_share:
            line = self.errors(straight_line(candidate.encoding), folds)
            return (1 - share) * self.errors(candidate.unmixed, folds) + share * line
        predicted = np.concatenate([self._predicted[candidate][fold] for fold in folds])
        outlooks = [trial.outlook for (each, _), trial in self._trials.items() if each == candidate]
        outlook = min(sum(outlooks) / len(outlooks), 1) if outlooks else 1
        return outlook * (self._observed[self.held_out(folds)] - predicted)

    def mixed_with_line(self, candidate: Candidate) -> Candidate:
        """As far as that lowers its error. A tree is left alone, to keep its rules short."""
        if candidate.rules == 1 or candidate.partition == "tree":
            return candidate
        pair = candidate, straight_line(candidate.encoding)
        return candidate._replace(line_share=float(mixing_weights(self._paired(*pair))[1]))

    def ratio(self, candidate: Candidate, other: Candidate, standard_errors: float = 0) -> float:
        """Of their RMSEs on the folds that both have had, with so many standard errors added."""
        ours, theirs = capped(self._paired(candidate, other)).T ** 2
        margin = 0.0
        if standard_errors:
            cases = self.folds.cases[self.held_out(self.shared_folds(candidate, other))]
            differences = np.bincount(np.unique(cases, return_inverse=True)[1], ours - theirs)
            margin = standard_errors * differences.std() * len(differences) ** 0.5
        return float(np.sqrt((max(ours.sum() + margin, 0) + 1e-100) / (theirs.sum() + 1e-100)))

    def best(self, candidates: Sequence[Candidate], standard_errors: float = 0) -> Candidate:
        """A later candidate must lead by so many standard errors."""
        best = candidates[0]
        for candidate in candidates[1:]:
            if self.ratio(candidate, best, standard_errors) < 1:
                best = candidate
        return best

    def input_gains(self, candidate: Candidate) -> Floats:
        gains = self._trials[candidate, 0].input_gains
        assert gains is not None
        return gains

    def _paired(self, *pair: Candidate) -> Floats:
        folds = self.shared_folds(*pair)
        return np.column_stack([self.errors(each, folds) for each in pair])

    def _try(self, job: tuple[Candidate, int]) -> Trial:
        candidate, fold = job
        brief = self._trials.get((candidate._replace(is_brief=True), fold))
        trial = brief.finish() if brief and brief.finish else self._new_trial(candidate, fold)
        self._on_trial()
        return trial

    def _new_trial(self, candidate: Candidate, fold: int) -> Trial:
        rows = self.rows(candidate)
        kept = with_bridges(rows.subset(self.folds.kept(fold)[:_MOST_ROWS]))
        rng = np.random.default_rng([self.recipe.seed, candidate.rules, fold])
        held_out = rows.subset(self.folds.held_out(fold))
        return self.learner(candidate.partition).trial(candidate, kept, held_out, rng)

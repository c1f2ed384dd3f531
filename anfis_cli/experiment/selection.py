"""What `auto` stands for, by cross-validation within the training rows."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.schema import Settings
from anfis_cli.experiment import sizing
from anfis_cli.experiment.member import Report, start_stage
from anfis_cli.model.refinement.lm import refine_lm
from anfis_cli.model.threads import Threads
from anfis_cli.model.training import Training

_FOLDS, _STEPS, _MOST_ROWS = 6, 16, 4000
# In standard errors of the difference between two designs' errors:
_CLEAR = 2.5
_BEATS_A_LINE = 1.5
_AS_GOOD = 1.0


class Design(NamedTuple):
    encoding: int
    """A position among the encodings on offer, of which the first is the plainest."""
    rules: int


def choose_design(
    settings: Settings,
    encodings: list[Training],
    groups: Indices | None,
    threads: Threads,
    report: Report,
) -> Design:
    rows, columns = encodings[0].columns.shape
    *fewer, most = sizing.rule_counts(settings, columns, rows)
    if not fewer:
        return Design(0, most)
    race = _Race(settings, encodings, groups, threads, report)
    leader = race.run([Design(*each) for each in product(range(len(encodings)), fewer)])
    line, largest = Design(0, 1), leader._replace(rules=most)
    # The largest is dear to try. If more rules have paid at every rung, it is taken untried.
    rungs = [leader._replace(rules=count) for count in fewer]
    paying = len(rungs) > 2 and all(race.behind(a, b) > _AS_GOOD for a, b in pairwise(rungs))
    if paying and race.behind(line, leader) > _CLEAR:
        return largest
    leader = race.run([line, leader, largest])
    if race.behind(line, leader) < _BEATS_A_LINE:
        return line
    # Many rules gain the most from the steps and the rows that a trial lacks.
    return largest if leader.rules > 1 and race.behind(largest, leader) < _AS_GOOD else leader


class _Race:
    """Short fits, two folds at a time, until one design is clearly best or the folds run out."""

    def __init__(
        self,
        settings: Settings,
        encodings: list[Training],
        groups: Indices | None,
        threads: Threads,
        report: Report,
    ) -> None:
        self._settings, self._threads, self._report = settings, threads, report
        rows = len(encodings[0].targets)
        used = np.arange(0, rows, -(-rows // _MOST_ROWS))
        self._encodings = [training.subset(used) for training in encodings]
        # As the split holds rows out: in runs of their order, which it has shuffled, or by group.
        self._folds, self._grouped = np.arange(len(used)) * _FOLDS // len(used), False
        if groups is not None and np.ptp(groups[used]) > 0:
            self._folds = np.unique(groups[used], return_inverse=True)[1] % _FOLDS
            self._grouped = True
        self._errors: dict[tuple[Design, int], Floats] = {}

    def run(self, designs: list[Design]) -> Design:
        designs = sorted(set(designs), key=lambda design: (-design.rules, design.encoding))
        folds = np.unique(self._folds).tolist()
        # The rows of a group err together, so a few folds of them prove little.
        for end in [_FOLDS] if self._grouped else range(2, _FOLDS + 1, 2):
            trials = [each for each in product(designs, folds[:end]) if each not in self._errors]
            self._errors.update(zip(trials, self._threads.map(self._trial, trials), strict=True))
            means = {design: self._pooled(design, folds[:end]).mean() for design in designs}
            leader = min(means, key=means.__getitem__)
            self._report(end / _FOLDS, float(means[leader]) ** 0.5)
            designs = [design for design in designs if self.behind(design, leader) < _CLEAR]
            if len(designs) == 1:
                break
        return leader

    def behind(self, design: Design, other: Design) -> float:
        """By how many standard errors `design` is the worse, on the folds that both have had."""
        folds = [f for each, f in self._errors if each == design and (other, f) in self._errors]
        differences = self._pooled(design, folds) - self._pooled(other, folds)
        return float(differences.mean() * len(differences) ** 0.5 / (differences.std() + 1e-100))

    def _pooled(self, design: Design, folds: list[int]) -> Floats:
        return np.concatenate([self._errors[design, fold] for fold in folds])

    def _trial(self, trial: tuple[Design, int]) -> Floats:
        """A design's squared errors on one fold. For groups only their mean is evidence."""
        design, fold = trial
        rng = np.random.default_rng([self._settings.seed, design.rules, fold])
        training = self._encodings[design.encoding]
        inner = training.subset(np.flatnonzero(self._folds != fold))
        held_out = training.subset(np.flatnonzero(self._folds == fold))
        start = start_stage(self._settings, inner, design.rules, rng)
        rules = refine_lm(start, inner, _STEPS, rng, self._threads)
        errors = (rules.predict(held_out.columns) - held_out.targets) ** 2
        return errors.mean(keepdims=True) if self._grouped else errors

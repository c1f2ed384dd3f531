"""What `auto` stands for, by cross-validation within the training rows."""

from dataclasses import dataclass

from anfis_cli.training.gaussian_trials import (
    PILOT_ROWS,
    best_pilot,
    gaussian_finalists,
    make_pilots,
    useful_inputs,
)
from anfis_cli.training.learners.learner import Candidate, straight_line
from anfis_cli.training.trials import EVIDENCE_ROWS, PROMISING, Trials

_FIRST_LOOK_ROWS = 60
"""Enough to tell a hopeless tree."""
_AS_GOOD = 1.03
"""A simpler model wins if its RMSE, and a standard error more, is within this factor."""
_SAME, _SAME_BY_CHANCE = 1.005, 1.03
"""A smaller tree wins within the first factor, or within the second and a standard error."""
_MORE_BOOSTING = 2
"""Boosting goes so many checks past its trials' best, as the last fit has more rows."""
_FEW_GROUPS = 30
_MOST_UNSCREENED = 100
"""Gaussian rules on all of more inputs are slow, and seldom good."""


@dataclass(frozen=True)
class Contest:
    trials: Trials
    finalists: list[Candidate]
    """The best of each kind, the simplest kind first."""

    @property
    def winner(self) -> Candidate:
        """On few rows the lowest error is often luck. So the steadiest kind comes first:
        boosted rules mixed with the line. Another must beat it by a standard error.
        """
        trials, line = self.trials, self.finalists[0]
        mixed = [trials.mixed_with_line(each) for each in self.finalists]
        steadiest = next((each for each in mixed if each.partition == "boosted"), line)
        best = trials.best([steadiest, *mixed], standard_errors=1)
        # A few groups are weak evidence, however large the lead.
        few_groups = trials.folds.are_unlike and trials.folds.cases.max() < _FEW_GROUPS
        is_chance = trials.ratio(best, line, standard_errors=2) >= 1
        if is_chance and (few_groups or trials.ratio(line, best) <= _AS_GOOD):
            return line
        return next(
            each for each in mixed if trials.ratio(each, best, standard_errors=1) <= _AS_GOOD
        )


def best_size(trials: Trials, largest: Candidate) -> Candidate:
    """Of a tree or boosted trees whose trials have run."""
    sizes = trials.sizes(largest)
    best = trials.best(sizes)
    if largest.partition == "boosted":
        return sizes[min(sizes.index(best) + _MORE_BOOSTING, len(sizes) - 1)]
    return next(
        each
        for each in sizes
        if trials.ratio(each, best)
        <= (_SAME_BY_CHANCE if trials.ratio(each, best, standard_errors=-1) < 1 else _SAME)
    )


def hold_contest(trials: Trials) -> Contest:
    recipe, size = trials.recipe, trials.encodings[0].dimensions
    lines = [straight_line(encoding) for encoding in range(len(trials.encodings))]
    plan = dict.fromkeys(lines, EVIDENCE_ROWS)
    tree, boosted = (trials.learner(name).given(size) for name in ("tree", "boosted"))
    first_look = tree._replace(is_brief=not recipe.model.blend)
    if recipe.chooses_partition:
        plan |= {first_look: _FIRST_LOOK_ROWS, boosted: EVIDENCE_ROWS}
    only_screened = recipe.chooses_partition and len(size.levels) > _MOST_UNSCREENED
    pilots = [] if only_screened else make_pilots(trials, None)
    trials.run(plan | dict.fromkeys(pilots, PILOT_ROWS))
    finalists = [lines[0], trials.best(lines, standard_errors=1)]
    if not recipe.chooses_partition:
        finalists += gaussian_finalists(trials, pilots, finalists[-1])
        return Contest(trials, list(dict.fromkeys(finalists)))
    if screened := useful_inputs(trials, boosted):
        encodings = [best_pilot(trials, pilots).encoding] if pilots else range(len(lines))
        pilots += [each for each in make_pilots(trials, screened) if each.encoding in encodings]
    boosted = best_size(trials, boosted)
    rival = trials.mixed_with_line(boosted)
    if recipe.model.blend or trials.ratio(best_size(trials, first_look), rival) < PROMISING:
        trials.run({tree: EVIDENCE_ROWS})
        finalists.append(best_size(trials, tree))
    finalists += [*gaussian_finalists(trials, pilots, trials.best([rival, *finalists])), boosted]
    return Contest(trials, list(dict.fromkeys(finalists)))

"""Verdicts on really overlapping splits.

`python -m tests.ranking.simulation` prints the table in docs/ranking.md.
A trial draws one table, whose target is the sum of its inputs plus noise. Each setting is a learner
that sees one of the inputs, so by symmetry all are equally good unless one input counts for more.
"""

import numpy as np

from anfis_cli.ranking.pooling import Folds
from anfis_cli.ranking.significance import OVERLAP_FACTOR, Sample, compare
from anfis_cli.runs.run import Predictions

ROWS = 200
NOISE = 0.5


def line(inputs, targets, new):
    """A stable learner. The inputs are settings × splits × rows."""
    centre = inputs.mean(-1, keepdims=True)
    centred = inputs - centre
    slope = (centred * targets).sum(-1, keepdims=True) / (centred**2).sum(-1, keepdims=True)
    return targets.mean(-1, keepdims=True) + slope * (new - centre)


def nearest(inputs, targets, new):
    """An unstable learner: the target of the nearest training row."""
    order = inputs.argsort(-1)
    ordered = np.take_along_axis(inputs, order, -1)
    borders = (ordered[..., 1:] + ordered[..., :-1]) / 2
    places = (borders[..., None, :] < new[..., None]).sum(-1)
    return np.take_along_axis(targets[None], np.take_along_axis(order, places, -1), -1)


def splits(count):
    def draw(generator):
        orders = generator.random((count, ROWS)).argsort(1)
        return orders[:, ROWS // 5 :], orders[:, : ROWS // 5]

    return draw


def folds(count):
    def draw(generator):
        order, size = generator.permutation(ROWS), ROWS // count
        orders = np.array([np.roll(order, -fold * size) for fold in range(count)])
        return orders[:, size:], orders[:, :size]

    return draw


DESIGNS = {"10 splits": splits(10), "30 splits": splits(30), "10 folds": folds(10)}


def weights(settings, lead):
    """With them, the first input's best possible RMSE is lower than each other's by `lead`."""
    other = 1 / settings
    first = ((settings - 1) * other + NOISE**2) / (1 - lead) ** 2 - (settings - 2) * other
    return np.sqrt([first - NOISE**2, *[other] * (settings - 1)])


def trial(generator, learner, design, settings, lead=0.0, paired=True):
    """Each setting's sample, as `rank` makes it, and the setting with the best RMSE."""
    inputs = generator.normal(size=(settings, ROWS))
    targets = weights(settings, lead) @ inputs + NOISE * generator.normal(size=ROWS)
    samples, errors = [], []
    for team in [slice(None)] if paired else [slice(j, j + 1) for j in range(settings)]:
        train, test = DESIGNS[design](generator)
        for predicted in learner(inputs[team][:, train], targets[train], inputs[team][:, test]):
            if design.endswith("folds"):
                pooled = Folds(list(map(Predictions, test, targets[test], predicted)), 1)
                losses, error = pooled.contributions("rmse"), pooled.scores().rmse
            else:
                losses = np.sqrt(((predicted - targets[test]) ** 2).mean(1)).tolist()
                error = np.mean(losses)
            samples.append(Sample.of(list(enumerate(losses)), test.shape[1] / train.shape[1]))
            errors.append(error)
    return samples, int(np.argmin(errors))


def trials(count, *arguments, **options):
    generator = np.random.default_rng(1)
    return [trial(generator, *arguments, **options) for _ in range(count)]


def beaten(results, paired=True, overlap_factor=OVERLAP_FACTOR):
    """For each trial, how many settings the best one is said to beat."""
    scale = overlap_factor / OVERLAP_FACTOR
    return np.array(
        [
            len(compare(scaled, best, paired).behind)
            for samples, best in results
            for scaled in [[Sample(each.losses, each.held_out_ratio * scale) for each in samples]]
        ]
    )


def lead_found(results, paired=True):
    first_is_best = np.array([best == 0 for _, best in results])
    return np.mean(first_is_best & (beaten(results, paired) == len(results[0][0]) - 1))


def rates(learner, design, settings, paired):
    equal = trials(4000 if settings == 2 else 1000, learner, design, settings, paired=paired)
    counts = beaten(equal, paired)
    yield np.mean(counts == settings - 1)
    yield np.mean(counts > 0)
    yield np.mean(beaten(equal, paired, overlap_factor=1) > 0)
    for lead in (0.2, 0.4):
        yield lead_found(trials(200, learner, design, settings, lead, paired), paired)


if __name__ == "__main__":
    cases = [(design, settings, True) for settings in (2, 5, 10) for design in DESIGNS]
    for name, learner in (("stable", line), ("unstable", nearest)):
        for design, settings, paired in [*cases, ("10 splits", 2, False)]:
            shares = (f"{rate:.1%}" for rate in rates(learner, design, settings, paired))
            cells = [name, str(settings), design + ", unpaired" * (not paired), *shares]
            print("|", " | ".join(cells), "|", flush=True)

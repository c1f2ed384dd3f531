"""Jang's (1993) hybrid rule: least squares on the consequents, gradient descent on the sets."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.metrics import rmse
from anfis_cli.model.rules import RuleBase
from anfis_cli.training.consequents import choose_ridge, solve_consequents
from anfis_cli.training.member import Member
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads, row_blocks
from anfis_cli.training.trainers.derivatives import premise_derivatives

_FIRST_STEP = 0.05
_BLOCK_ROWS = 2048


def refine_hybrid(
    start: Member,
    training: EncodedRows,
    steps: int,
    rng: np.random.Generator,
    threads: Threads,
    on_step: Callable[[float], None],
) -> RuleBase:
    """Gives the epoch with the least training error, or the start if none is better."""
    rules = best = start.rules
    least = rmse(training.targets, rules.predict(training.columns))
    ridge = choose_ridge(rules, training, threads)
    length, errors = _FIRST_STEP, []
    for _ in range(steps):
        rules = replace(rules, consequents=solve_consequents(rules, training, ridge, threads))
        error, gradient = _error_and_gradient(rules, start.sets, training, threads)
        if error < least:
            best, least = rules, error
        on_step(least)
        errors.append(error)
        # Jang's step rule: longer after four falls, shorter after two rises and falls by turns.
        falls = (np.diff(errors[-5:]) < 0).tolist()
        if falls in ([True] * 4, [False, True] * 2):
            length *= 1.1 if all(falls) else 0.9
            errors = errors[-1:]
        if not (norm := np.linalg.norm(gradient)):
            break
        by_width, by_centre = (length / norm * gradient)[:, start.sets]
        rules = replace(
            rules,
            inverse_widths=np.abs(rules.inverse_widths - by_width),
            centres=rules.centres - by_centre,
        )
    return best


def _error_and_gradient(
    rules: RuleBase, sets: Indices, training: EncodedRows, threads: Threads
) -> tuple[float, Floats]:
    """The RMSE, and half the squared error's slope by each set's inverse width and centre."""

    def sums(rows: slice) -> list[Floats]:
        columns = training.columns[rows]
        weights, proposals = rules.weights(columns), rules.proposals(columns)
        outputs = (weights * proposals).sum(axis=0)
        errors = outputs - training.targets[rows]
        derivatives = premise_derivatives(rules, columns, weights, proposals, outputs)
        return [errors @ errors, *(each @ errors for each in derivatives)]

    rows = len(training.targets)
    squared_error, *slopes = threads.totals(sums, row_blocks(rows, _BLOCK_ROWS))
    gradient = np.array([np.bincount(sets.ravel(), each.ravel()) for each in slopes], float)
    return float(np.sqrt(squared_error / rows)), gradient

"""Ridge regression for the straight line and for the rules' lines."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import solve

from anfis_cli.arrays import Floats
from anfis_cli.model.rules import RuleBase

_BLOCK_ROWS = 4096
# Per row. A smaller ridge would drown in the rounding of the compiled objective's float32 sums.
SMALLEST_RIDGE = 2e-7


def with_constant(columns: Floats) -> Floats:
    return np.column_stack([columns, np.ones(len(columns))])


def _best_ridge(gram: Floats, moments: Floats, energy: float, rows: int, least: float) -> float:
    """The ridge with the highest marginal likelihood, from XᵀX, Xᵀy and yᵀy."""
    variances, directions = np.linalg.eigh(gram)
    ridges = rows * np.geomspace(least, 100, 60)
    shifted = variances.clip(0) + ridges[:, None]
    unexplained = energy - ((directions.T @ moments) ** 2 / shifted).sum(axis=1)
    cost = rows * np.log(unexplained.clip(1e-300)) + np.log(shifted / ridges[:, None]).sum(axis=1)
    return float(ridges[cost.argmin()])


def _ridge_solution(gram: Floats, moments: Floats, ridge: float) -> Floats:
    return solve(gram + ridge * np.eye(len(gram)), moments, assume_a="pos")


def straight_line(columns: Floats, targets: Floats) -> Floats:
    """The slopes and then the constant, with as much ridge as the rows call for."""
    means, spreads = columns.mean(axis=0), columns.std(axis=0)
    spreads[spreads < 1e-12] = 1.0
    standard, centred = (columns - means) / spreads, targets - targets.mean()
    gram, moments = standard.T @ standard, standard.T @ centred
    ridge = _best_ridge(gram, moments, float(centred @ centred), len(targets), least=1e-10)
    slopes = _ridge_solution(gram, moments, ridge) / spreads
    return np.append(slopes, targets.mean() - means @ slopes)


def local_lines(rules: RuleBase, columns: Floats, targets: Floats) -> Floats:
    """A line for each rule alone, fitted to the rows as that rule weighs them."""
    design, line = with_constant(columns), straight_line(columns, targets)
    residuals = targets - design @ line
    lines = []
    for weights in rules.weights(columns):
        weighted = design.T * weights
        lines.append(line + _ridge_solution(weighted @ design, weighted @ residuals, ridge=0.01))
    return np.array(lines)


def _regressors(rules: RuleBase, columns: Floats) -> Iterator[tuple[slice, Floats]]:
    """Each rule's weight times each column, as consequents × rows, a block of rows at a time."""
    for first in range(0, len(columns), _BLOCK_ROWS):
        rows = slice(first, first + _BLOCK_ROWS)
        products = rules.weights(columns[rows])[:, None, :] * with_constant(columns[rows]).T
        yield rows, products.reshape(rules.consequents.size, -1)


def _normal_equations(rules: RuleBase, columns: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    size = rules.consequents.size
    gram, moments = np.zeros((size, size)), np.zeros(size)
    for rows, regressors in _regressors(rules, columns):
        gram += regressors @ regressors.T
        moments += regressors @ residuals[rows]
    return gram, moments


def choose_ridge(rules: RuleBase, columns: Floats, targets: Floats) -> float:
    """How hard to draw these rules' lines towards the straight line."""
    residuals = targets - with_constant(columns) @ straight_line(columns, targets)
    gram, moments = _normal_equations(rules, columns, residuals)
    return _best_ridge(gram, moments, float(residuals @ residuals), len(targets), SMALLEST_RIDGE)


def solve_consequents(
    rules: RuleBase, columns: Floats, targets: Floats, line: Floats, ridge: float
) -> Floats:
    """All rules' lines together, for a fixed premise."""
    gram, moments = _normal_equations(rules, columns, targets - with_constant(columns) @ line)
    return line + _ridge_solution(gram, moments, ridge).reshape(rules.consequents.shape)

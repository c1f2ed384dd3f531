"""The rules' lines for a fixed premise, by least squares."""

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.ridge import best_ridge, ridge_solution, with_constant
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.training import Training

_BLOCK_ROWS = 4096
# Per row. A smaller ridge would drown in the rounding of the compiled objective's float32 sums.
SMALLEST_RIDGE = 2e-7


def local_lines(rules: RuleBase, training: Training) -> Floats:
    """A line for each rule alone, fitted to the rows as that rule weighs them."""
    design, residuals = with_constant(training.columns), training.line_residuals
    corrections = []
    for weights in rules.weights(training.columns):
        weighted = design.T * weights
        corrections.append(ridge_solution(weighted @ design, weighted @ residuals, ridge=0.01))
    return training.line + np.array(corrections)


def choose_ridge(rules: RuleBase, training: Training) -> float:
    """How hard to draw these rules' lines towards the straight line."""
    residuals = training.line_residuals
    gram, moments = _normal_equations(rules, training)
    return best_ridge(gram, moments, float(residuals @ residuals), len(residuals), SMALLEST_RIDGE)


def solve_consequents(rules: RuleBase, training: Training, ridge: float) -> Floats:
    """All rules' lines together."""
    corrections = ridge_solution(*_normal_equations(rules, training), ridge)
    return training.line + corrections.reshape(rules.consequents.shape)


def _normal_equations(rules: RuleBase, training: Training) -> tuple[Floats, Floats]:
    size = rules.consequents.size
    gram, moments = np.zeros((size, size)), np.zeros(size)
    for first in range(0, len(training.targets), _BLOCK_ROWS):
        columns = training.columns[first : first + _BLOCK_ROWS]
        regressors = (rules.weights(columns)[:, None] * with_constant(columns).T).reshape(size, -1)
        gram += regressors @ regressors.T
        moments += regressors @ training.line_residuals[first : first + _BLOCK_ROWS]
    return gram, moments

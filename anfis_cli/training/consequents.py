"""The rules' lines for a fixed premise, by least squares."""

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.rules import RuleBase
from anfis_cli.training.ridge import best_ridge, ridge_solution, with_constant
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads, row_blocks

_BLOCK_ROWS = 2048
# Per row. A smaller ridge would drown in the rounding of the compiled objective's float32 sums.
SMALLEST_RIDGE = 2e-7


def local_lines(rules: RuleBase, training: EncodedRows) -> Floats:
    """A line for each rule alone, fitted to the rows as that rule weighs them."""
    design, residuals = with_constant(training.columns), training.line_residuals
    corrections = []
    for weights in rules.weights(training.columns):
        weighted = design.T * weights
        corrections.append(ridge_solution(weighted @ design, weighted @ residuals, ridge=0.01))
    return training.line + np.array(corrections)


def choose_ridge(rules: RuleBase, training: EncodedRows, threads: Threads) -> float:
    """How hard to draw these rules' lines towards the straight line."""
    residuals = training.line_residuals
    gram, moments = _normal_equations(rules, training, threads)
    return best_ridge(gram, moments, float(residuals @ residuals), len(residuals), SMALLEST_RIDGE)


def solve_consequents(
    rules: RuleBase, training: EncodedRows, ridge: float, threads: Threads
) -> Floats:
    """All rules' lines together."""
    gram, moments = _normal_equations(rules, training, threads)
    corrections = ridge_solution(gram, moments, ridge)
    return training.line + corrections.reshape(rules.consequents.shape)


def _normal_equations(rules: RuleBase, training: EncodedRows, threads: Threads) -> list[Floats]:
    residuals = training.line_residuals

    def sums(rows: slice) -> tuple[Floats, Floats]:
        columns = training.columns[rows]
        products = rules.weights(columns)[:, None] * with_constant(columns).T.copy()
        regressors = products.reshape(-1, len(columns))
        return regressors @ regressors.T, regressors @ residuals[rows]

    return threads.totals(sums, row_blocks(len(residuals), _BLOCK_ROWS))

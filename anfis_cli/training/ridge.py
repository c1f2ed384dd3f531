"""Ridge regression, with as much ridge as the rows call for."""

import numpy as np

from anfis_cli.arrays import Floats


def with_constant(columns: Floats) -> Floats:
    return np.column_stack([columns, np.ones(len(columns))])


def best_ridge(gram: Floats, moments: Floats, energy: float, rows: int, least: float) -> float:
    """The ridge with the highest marginal likelihood, from XᵀX, Xᵀy and yᵀy."""
    variances, directions = np.linalg.eigh(gram)
    ridges = rows * np.geomspace(least, 100, 60)
    shifted = variances.clip(0) + ridges[:, None]
    unexplained = energy - ((directions.T @ moments) ** 2 / shifted).sum(axis=1)
    cost = rows * np.log(unexplained.clip(1e-300)) + np.log(shifted / ridges[:, None]).sum(axis=1)
    return float(ridges[cost.argmin()])


def ridge_solution(gram: Floats, moments: Floats, ridge: float) -> Floats:
    return np.linalg.solve(gram + ridge * np.eye(len(gram)), moments)


def straight_line(columns: Floats, targets: Floats) -> Floats:
    """The slopes and then the constant."""
    means, spreads = columns.mean(axis=0), columns.std(axis=0)
    spreads[spreads < 1e-12] = 1.0
    standard, centred = (columns - means) / spreads, targets - targets.mean()
    gram, moments = standard.T @ standard, standard.T @ centred
    ridge = best_ridge(gram, moments, float(centred @ centred), len(targets), least=1e-10)
    slopes = ridge_solution(gram, moments, ridge) / spreads
    return np.append(slopes, targets.mean() - means @ slopes)

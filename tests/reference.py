"""The model and its objectives as a textbook writes them: the oracle for the fast code."""

import numpy as np

from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Number, column_spans
from anfis_cli.training.member import make_member
from anfis_cli.training.partitions.fcm import fuzzy_c_means
from anfis_cli.training.partitions.grid import grid
from anfis_cli.training.rows import EncodedRows

OUTLINES = {
    "gaussian": lambda z: np.exp(-(z**2) / 2),
    "bell": lambda z: 1 / (1 + np.abs(z) ** 4),
    "triangular": lambda z: np.interp(z, [-1, 0, 1], [0, 1, 0]),
    "trapezoidal": lambda z: np.interp(z, [-1, -0.25, 0.25, 1], [0, 1, 1, 0]),
}


def weights(rules, columns):
    z = (columns[:, None, :] - rules.centres) * rules.inverse_widths
    if rules.shape.name == "gaussian":
        logs = -(z**2).sum(axis=2) / 2
        strengths = np.exp(logs - logs.max(axis=1, keepdims=True))
    else:
        strengths = OUTLINES[rules.shape.name](z).prod(axis=2) + rules.shape.fallback / z.shape[1]
    return strengths / strengths.sum(axis=1, keepdims=True)


def regressors(rules, columns):
    design = np.column_stack([columns, np.ones(len(columns))])
    return (weights(rules, columns)[:, :, None] * design[:, None, :]).reshape(len(columns), -1)


def predict(rules, columns):
    return regressors(rules, columns) @ rules.consequents.ravel()


def rmse(rules, training):
    return np.sqrt(np.mean((predict(rules, training.columns) - training.targets) ** 2))


def least_squares_rmse(rules, training, ridge):
    """With each rule's line drawn towards its own, solved by SVD and not by the Gram matrix."""
    design = regressors(rules, training.columns)
    residuals, size = training.targets - predict(rules, training.columns), design.shape[1]
    stacked = np.vstack([design, ridge**0.5 * np.eye(size)])
    solution = np.linalg.lstsq(stacked, np.append(residuals, np.zeros(size)))[0]
    return np.sqrt(np.mean((design @ solution - residuals) ** 2))


def made_training(rows=150, inputs=3, seed=0, noise=0.02):
    rng = np.random.default_rng(seed)
    columns = rng.uniform(-1, 1, (rows, inputs))
    targets = 0.5 * np.sin(3 * columns[:, 0]) + 0.4 * columns[:, -1] ** 2
    variables = [Number(f"x{j}", -1, 1) for j in range(inputs)]
    return EncodedRows(variables, columns, targets + rng.normal(0, noise, rows))


def made_start(training, shape="gaussian", rules=4, sets=None, local=True):
    if sets:
        centres, deviations, shared = grid(column_spans(training.variables), sets)
        return make_member(training, SHAPES[shape], centres, deviations, local, shared)
    centres, deviations = fuzzy_c_means(training, rules, np.random.default_rng(0))
    return make_member(training, SHAPES[shape], centres, deviations, local)

"""The weights with which several candidates' predictions err least together."""

from itertools import product

import numpy as np

from anfis_cli.arrays import Floats

_HARDEST_ROWS = 12
_RESAMPLES, _LEAST_WEIGHT = 30, 0.06


def capped(errors: Floats) -> Floats:
    """Rows × candidates, with the few hardest rows scaled down so that they do not decide alone."""
    sizes = np.abs(errors).mean(axis=1, keepdims=True) + 1e-100
    limit = np.sort(sizes, axis=None)[-1 - min(_HARDEST_ROWS, len(sizes) // 10)]
    return errors * np.minimum(1, limit / sizes)


def mixing_weights(errors: Floats) -> Floats:
    """For rows × candidates. They sum to 1, and are averaged over resampled rows."""
    rng, rows = np.random.default_rng(0), len(errors)
    errors = capped(errors)
    errors /= np.linalg.norm(errors, axis=0).min() + 1e-100
    drawn = errors[rng.integers(rows, size=(_RESAMPLES, rows))]
    weights = _best_mixes(drawn.mT @ drawn).mean(axis=0)
    weights[weights < min(_LEAST_WEIGHT, weights.max())] = 0
    return weights / weights.sum()


def _best_mixes(grams: Floats) -> Floats:
    """None may be negative. There are so few candidates that every set of them is tried."""
    count = grams.shape[-1]
    sets = np.array(list(product([0.0, 1.0], repeat=count))[1:])[:, :, None]
    grams = grams[:, None]
    weights = np.linalg.solve(grams * sets * sets.mT + 1e-9 * (1 + grams) * np.eye(count), sets)
    # A set's sum is the inverse of its squared error.
    chosen = np.argmax(weights.sum(axis=(2, 3)) * (weights >= 0).all(axis=(2, 3)), axis=1)
    best = weights[np.arange(len(weights)), chosen, :, 0]
    return best / best.sum(axis=1, keepdims=True)

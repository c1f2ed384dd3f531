import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from anfis_cli.model.variables import Number
from anfis_cli.training.partitions import fcm, grid, subtractive
from anfis_cli.training.rows import EncodedRows
from tests.reference import made_training

BLOBS = np.array([[-0.8, -0.8], [0.8, -0.5], [0.0, 0.8]])


def test_both_clusterings_find_three_blobs():
    rng = np.random.default_rng(0)
    columns = np.repeat(BLOBS, 60, axis=0) + rng.normal(0, 0.06, (180, 2))
    training = EncodedRows([Number("", -1, 1)] * 2, columns, columns[:, 0])
    for centres, _ in (
        fcm.fuzzy_c_means(training, 3, rng),
        subtractive.subtractive(columns, 0.5, most=50),
    ):
        assert len(centres) == 3
        assert cdist(BLOBS, centres).min(axis=1).max() < 0.06


def test_c_means_keeps_its_centres_apart_among_many_inputs():
    centres, _ = fcm.fuzzy_c_means(made_training(600, 12), 10, np.random.default_rng(0))
    assert pdist(centres).min() > 0.5


def test_a_grid_has_every_combination_and_its_neighbours_cross_at_one_half():
    centres, deviations, _ = grid.grid([slice(0, 1), slice(1, 2)], [2, 3])
    assert centres.tolist() == [[a, b] for a in (-1, 1) for b in (-1, 0, 1)]
    assert np.exp(-0.5 * (np.array([1, 0.5]) / deviations[0]) ** 2) == pytest.approx(0.5)

"""The best cut of a leaf, against a least-squares fit on each side of every cut."""

from itertools import combinations

import numpy as np
import pytest

from anfis_cli.training.trees.binning import bin_codes, make_axes
from anfis_cli.training.trees.lines import forward_selection
from anfis_cli.training.trees.splitting import best_cut
from tests.training.fits import mixed_rows

RIDGES = np.array([0.3, 0.1, 1e-9])


def squared_error(values, weights):
    stacked = np.vstack([(values * weights**0.5).T, np.diag(np.append(RIDGES, 0) ** 0.5)])
    return np.linalg.lstsq(stacked[:, :-1], stacked[:, -1])[1][0]


def every_left_side(axes, codes):
    for axis, own in zip(axes, codes.T, strict=True):
        present = np.unique(own)
        for count in range(1, len(present)):
            for bins in [present[:count]] if axis.is_number else combinations(present, count):
                yield np.isin(own, bins)


@pytest.mark.parametrize(
    "target",
    [
        lambda x: np.abs(x[:, 0] - 0.3),
        lambda x: x[:, 0] * np.sign(x[:, 1] + 0.4),
        lambda x: x[:, 0] + x[:, 2] + 1.2 * x[:, 4],
        lambda x: x[:, 0] * x[:, 6],
    ],
    ids=["kink", "other input", "levels", "gap"],
)
def test_the_best_cut_is_the_one_that_brute_force_finds(target):
    rows, rng = mixed_rows(240), np.random.default_rng(1)
    axes, weights = make_axes(rows, 12), rng.uniform(0.5, 1, 240)
    codes, targets = bin_codes(axes, rows.columns), target(rows.columns) + rng.normal(0, 0.05, 240)
    values = np.vstack([rows.columns[:, :2].T, np.ones(240), targets])

    def gain(left):
        sides = (squared_error(values[:, side], weights[side]) for side in (left, ~left))
        return squared_error(values, weights) - sum(sides)

    cut = best_cut(axes, codes, values, weights, RIDGES)
    if cut.axis.is_number:
        side = rows.columns[:, cut.axis.columns[0]] <= cut.threshold
    else:
        side = rows.columns[:, cut.levels].any(axis=1)
    most = max(map(gain, every_left_side(axes, codes)))
    assert (cut.gain, gain(side)) == pytest.approx((most, most), rel=1e-5)


def test_a_handful_of_rows_is_not_cut():
    rows = mixed_rows(3)
    axes, values = make_axes(rows, 12), np.vstack([rows.columns[:, :2].T, np.ones(3), rows.targets])
    assert best_cut(axes, bin_codes(axes, rows.columns), values, np.ones(3), RIDGES) is None


def test_a_pile_of_zeros_leaves_the_other_values_their_bins():
    rows = mixed_rows(1000)
    rows.columns[:, 0] = np.maximum(rows.columns[:, 0] - 0.8, 0)
    axis = make_axes(rows, 16)[0]
    codes, values = axis.codes(rows.columns), rows.columns[:, 0].round(7)
    assert 8 <= axis.bins <= 16  # By quantiles alone there would be 3.
    assert ((axis.lows[codes] <= values) & (values <= axis.highs[codes])).all()


def test_forward_selection_takes_the_real_terms_the_strongest_first():
    rng = np.random.default_rng(0)
    columns = rng.normal(3, 1, (8, 300))
    targets = 7 + columns[1] - 3 * columns[5] + rng.normal(0, 0.2, 300)
    values = np.vstack([columns, np.ones(300), targets])
    assert forward_selection(values @ values.T, 8, 12.0, 1e-6) == [5, 1]
    assert forward_selection(values @ values.T, 1, 12.0, 1e-6) == [5]

"""The fit's own folds keep together the rows that would give each other away."""

import numpy as np
import pytest

from anfis_cli.training.folds import make_folds, row_keys
from tests.training.fits import fit, kind


def are_together(labels, folds):
    return len(set(zip(labels, folds.numbers, strict=True))) == len(set(labels))


def test_only_equal_rows_have_equal_keys():
    rows = np.array([[0.0, np.nan], [-0.0, -np.nan], [np.nan, 0], [0, 0], [1, 2], [2, 1], [1, 1]])
    keys = row_keys(rows)
    assert keys[0] == keys[1]
    assert len(set(keys)) == 6


def test_every_row_is_held_out_once_and_a_few_repeats_stay_together():
    labels = np.arange(200) % 180
    folds = make_folds(row_keys(labels[:, None] / 7), None, None, 0)
    assert are_together(labels, folds)
    held_out = [folds.held_out(fold) for fold in range(folds.count)]
    assert sorted(np.concatenate(held_out)) == list(range(200))
    for fold, rows in enumerate(held_out):
        assert sorted([*rows, *folds.kept(fold)]) == list(range(200))
        assert len(rows) == pytest.approx(200 / folds.count, rel=0.25)


@pytest.mark.parametrize("count", [2, 7, 150])
def test_groups_stay_together(count):
    groups = np.random.default_rng(0).integers(count, size=600) * 3
    folds = make_folds(np.arange(600), groups, None, 0)
    assert are_together(groups, folds)
    assert all(len(folds.held_out(fold)) for fold in range(folds.count))
    assert folds.count > 1


def test_periods_are_unbroken_and_the_latest_comes_first():
    times = np.random.default_rng(0).integers(40, size=300).astype(float)
    folds = make_folds(np.arange(300), None, times, 0)
    assert are_together(times, folds)
    assert (np.diff(folds.numbers[np.argsort(times)]) <= 0).all()
    assert folds.enough(1) == list(range(folds.count)) != [0]


def test_a_few_distinct_inputs_are_in_every_fold_as_new_rows_will_repeat_them():
    settings = np.arange(200) % 4
    folds = make_folds(row_keys(settings[:, None] / 2), None, None, 0)
    assert all(len(set(settings[folds.kept(fold)])) == 4 for fold in range(folds.count))


def test_noise_that_groups_share_is_not_learnt():
    rng, groups = np.random.default_rng(0), np.arange(200) // 5
    inputs = rng.normal(size=(40, 2))[groups] + rng.normal(0, 0.001, (200, 2))
    targets = rng.normal(size=40)[groups]
    assert kind(fit(inputs, targets).model) != "line"
    assert kind(fit(inputs, targets, None, {"groups": groups}).model) == "line"


def test_a_drift_is_not_learnt_from_an_input_that_only_tells_the_time():
    rng, times = np.random.default_rng(0), np.arange(200.0)
    inputs = np.column_stack([times, rng.normal(size=200)])
    targets = np.repeat(rng.normal(size=25), 8) + inputs[:, 1]
    assert kind(fit(inputs, targets).model) != "line"
    assert kind(fit(inputs, targets, None, {"times": times}).model) == "line"

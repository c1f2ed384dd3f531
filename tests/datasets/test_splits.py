import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.config.schema import SplitSettings
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.splits import split_rows
from anfis_cli.errors import InputError


def split(rows, groups=None, **settings):
    return split_of(np.arange(rows, dtype=float)[:, None], np.zeros(rows), groups, **settings)


def split_of(inputs, targets, groups=None, times=None, **settings):
    names = tuple(map(str, range(inputs.shape[1])))
    dataset = Dataset(names, "y", {}, inputs, targets, "", groups=groups, times=times)
    return split_rows(dataset, SplitSettings(**settings))


def test_the_papers_split():
    parts, order = split(768, seed=3), np.random.default_rng(3).permutation(768)
    assert np.array_equal(parts.train, order[:614])
    assert np.array_equal(parts.test, order[614:])


def test_in_order_and_without_held_out_rows():
    assert split(1000, shuffle=False, test_fraction=0.5).train.tolist() == list(range(500))
    assert len(split(100, test_fraction=0.07).test) == 7
    assert len(split(100, test_fraction=0).train) == 100


def test_validation_rows_come_out_of_the_training_rows():
    parts = split(100, validation_fraction=0.1)
    assert np.array_equal(parts.test, split(100).test)
    assert (len(parts.train), len(parts.validation)) == (70, 10)


@given(st.lists(st.integers(2, 9), min_size=6, max_size=20), st.integers(2, 5), st.booleans())
def test_folds_test_each_row_once_and_never_part_a_group(sizes, folds, grouped):
    groups = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    tested = []
    for fold in range(1, folds + 1):
        given_groups = groups if grouped else None
        parts = split(len(groups), given_groups, folds=folds, fold=fold, validation_fraction=0.1)
        each = [parts.train, parts.validation, parts.test]
        assert sorted(np.concatenate(each)) == list(range(len(groups)))
        if grouped:
            assert sum(len(set(groups[part])) for part in each) == len(sizes)
        tested.append(parts.test)
    assert sorted(np.concatenate(tested)) == list(range(len(groups)))
    assert np.ptp([len(part) for part in tested]) <= (max(sizes) if grouped else 1)


def test_a_grouped_split_takes_the_nearest_whole_groups():
    groups = np.arange(768) // 64
    held = [frozenset(groups[split(768, groups, seed=seed).test]) for seed in range(4)]
    assert {len(each) for each in held} == {2}
    assert len(set(held)) > 1


def test_impossible_splits():
    with pytest.raises(InputError, match="only 3 groups"):
        split(9, np.arange(9) // 3, folds=4)
    with pytest.raises(InputError, match="1 group"):
        split(9, np.zeros(9, dtype=int))
    with pytest.raises(InputError, match="leaves 0 of 10"):
        split(10, test_fraction=0.6, validation_fraction=0.6)


@pytest.mark.parametrize("jitter", [0, 1e-9, 1e-3])
@pytest.mark.parametrize("settings", [{"validation_fraction": 0.2}, {"folds": 4, "fold": 2}])
def test_repeats_and_near_repeats_stay_in_one_part(jitter, settings):
    rng = np.random.default_rng(0)
    cases = rng.permutation(np.repeat(np.arange(100), 3))
    inputs = rng.random((100, 4))[cases] + rng.normal(0, jitter, (300, 4))
    inputs[cases < 10, 0] = np.nan
    parts = split_of(inputs, rng.random(300), **settings)
    assert parts.kind == "repeats"
    assert sum(len(set(cases[rows])) for rows in parts.parts.values()) == 100
    assert split_of(inputs, rng.random(300), repeats="apart").kind == "random"


@pytest.mark.parametrize("columns", [1, 2, 6])
@pytest.mark.parametrize("rows", [25, 100, 3000])
def test_a_table_without_repeats_is_split_by_the_plain_permutation(rows, columns):
    for seed in range(10):
        inputs = np.random.default_rng(seed).lognormal(size=(rows, columns))
        parts = split_of(inputs, inputs[:, 0])
        assert [*parts.train, *parts.test] == np.random.default_rng(0).permutation(rows).tolist()


def test_a_few_distinct_inputs_are_split_by_rows_but_pasted_rows_stay_together():
    rng = np.random.default_rng(0)
    inputs, targets = rng.integers(0, 4, (200, 2)).astype(float), rng.normal(size=200)
    assert split_of(inputs, targets).kind == "random"
    assert split_of(inputs, targets.round()).kind == "random"
    assert split_of(inputs, targets, repeats="together").kind == "repeats"
    pasted = split_of(np.tile(inputs, (2, 1)), np.tile(targets, 2))
    assert not set(pasted.train % 200) & set(pasted.test % 200)
    assert len(np.unique(inputs[pasted.train % 200], axis=0)) == 16


def test_a_table_in_time_order_is_never_trained_on_later_rows():
    times = np.tile(np.arange(60.0), 3)
    inputs = np.arange(180.0)[:, None]
    parts = split_of(inputs, times, times=times, validation_fraction=0.1)
    spans = [(times[rows].min(), times[rows].max()) for rows in parts.parts.values()]
    assert spans == [(0, 41), (42, 47), (48, 59)]
    for fold in (1, 2, 3):
        parts = split_of(inputs, times, times=times, folds=3, fold=fold)
        assert set(times[parts.train]) == set(range(15 * fold))
        assert set(times[parts.test]) == set(range(15 * fold, 15 * fold + 15))
    assert split_of(inputs, times, times=times, shuffle=True).kind == "random"
    assert split_of(inputs, times, times=times, shuffle=False).test.min() == 144
    with pytest.raises(InputError, match="60 dates allow for 59"):
        split_of(inputs, times, times=times, folds=60)

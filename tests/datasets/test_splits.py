import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.config.schema import SplitSettings
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.splits import split_rows
from anfis_cli.errors import InputError


def split(rows, groups=None, **settings):
    dataset = Dataset(("x",), "y", {}, np.zeros((rows, 1)), np.zeros(rows), "", groups=groups)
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

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from anfis_cli.baselines.columns import numeric_columns
from anfis_cli.baselines.families import FAMILIES, Family
from anfis_cli.baselines.fit import fit_baseline
from anfis_cli.baselines.folds import inner_folds
from anfis_cli.config.baselines import BUILT_IN
from anfis_cli.model.variables import ColumnSpec

NAN = np.nan


def test_the_config_names_every_family():
    assert tuple(FAMILIES) == BUILT_IN


def test_levels_and_medians_come_from_the_training_rows():
    inputs = np.array([[1, 0, 5], [NAN, 1, 6], [4, NAN, 7], [100, 2, NAN]])
    specs = [ColumnSpec("a"), ColumnSpec("side", ("n", "s", "w")), ColumnSpec("b")]
    assert numeric_columns(inputs, specs, np.arange(3)).tolist() == [
        [1, 0, 1, 0, 5],
        [2.5, 1, 0, 1, 6],
        [4, 0, 0, 0, 7],
        [100, 0, 0, 0, 6],
    ]


@pytest.mark.parametrize("rows", [40, 12_000])
def test_inner_folds_keep_groups_whole_and_go_forward_in_time(rows):
    values = np.random.default_rng(0).integers(0, 9, rows)
    by_group, by_time = inner_folds(rows, values, None), inner_folds(rows, None, values * 1.0)
    assert len(by_group.splits) == len(by_time.splits) == 3
    assert all(set(values[a]).isdisjoint(values[b]) for a, b in by_group.splits)
    assert all(values[a].max() < values[b].min() for a, b in by_time.splits)


def test_too_few_rows_groups_or_dates_give_no_folds():
    for groups, times in ((None, None), (np.zeros(4, int), None), (None, np.array([1.0, 1, 2, 3]))):
        assert inner_folds(4, groups, times).splits == []


def test_copies_of_a_row_do_not_reward_memorising():
    rng = np.random.default_rng(0)
    cases = rng.permutation(np.repeat(np.arange(60), 4))
    inputs, noise = rng.normal(size=(60, 2))[cases], rng.normal(size=60)[cases]
    family = Family("knn", {}, {"n_neighbors": [1, 80]})
    chosen = [
        fit_baseline(family, KNeighborsRegressor, inputs, noise, groups).parameters["n_neighbors"]
        for groups in (None, cases)
    ]
    assert chosen == [1, 80]

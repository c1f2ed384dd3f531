import numpy as np
import pytest

from anfis_cli.datasets.values import is_constant, likely_codes, outlying_values


@pytest.mark.parametrize("rows", [30, 300, 5000])
def test_skewed_columns_pass_and_slips_do_not(rows):
    rng = np.random.default_rng(rows)
    for _ in range(20):
        rare = rng.exponential(5, rows) * (rng.random(rows) < 0.04)
        for column in (rng.lognormal(0, 1.5, rows), rng.pareto(2, rows), rare, np.zeros(rows)):
            assert not outlying_values(column).any()
        column = rng.uniform(6, 43, rows)
        column[[3, 9]] = column[3] * 1000, -999
        assert np.flatnonzero(outlying_values(column)).tolist() == [3, 9]


def test_outlying_values_without_a_gap_between_them():
    column = np.random.default_rng(0).uniform(20, 25, 300)
    column[:10] = 40 * 2.2 ** np.arange(10)
    assert np.flatnonzero(outlying_values(column)).tolist() == list(range(10))


@pytest.mark.parametrize(
    ("others", "extra", "codes"),
    [
        (np.linspace(600, 2000, 50), [-200] * 30, [-200]),
        (np.linspace(-10, 35, 50), [-999] * 5 + [-9999] * 3 + [999.9] * 4, [-9999, -999, 999.9]),
        (np.linspace(0, 1, 50), [-999], [-999]),
        (np.linspace(0, 900, 50), [999] * 5, []),
        (np.linspace(-190, 100, 50), [-200] * 5, []),
        ([1, 9, 49], [99] * 20, []),
        (np.linspace(0, 1, 50), [500] * 20, []),
    ],
)
def test_codes_for_a_missing_value(others, extra, codes):
    assert likely_codes(np.array([*others, *extra, np.nan], dtype=float)) == codes


@pytest.mark.parametrize(
    ("values", "constant"),
    [
        ([0.3, 0.1 + 0.2], True),
        ([0.3, float(np.float32(0.3))], True),
        ([0, 0.1 + 0.2 - 0.3], True),
        ([1e-17, 2e-17], False),
        ([1_700_000_000, 1_700_000_001], False),
        ([0.3, 0.3001], False),
    ],
)
def test_constant_but_for_rounding(values, constant):
    assert is_constant(np.array(values * 5, dtype=float)) == constant

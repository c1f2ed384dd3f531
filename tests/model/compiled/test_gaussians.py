"""The compiled output of Gaussian rules, against the definition."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import BELL, GAUSSIAN


def random_rules(rng, count, width, shape=GAUSSIAN):
    """Some columns are in no premise, and some in no rule at all."""
    in_premises, in_lines = rng.random((2, width)) < 0.7
    inverse_widths = rng.uniform(0.1, 5, (count, width)) * in_premises
    consequents = rng.normal(size=(count, width + 1)) * [*in_lines, True]
    return RuleBase(shape, rng.uniform(-1, 1, (count, width)), inverse_widths, consequents)


@given(
    st.integers(0, 2**32),
    st.integers(1, 20),
    st.integers(1, 6),
    st.sampled_from([0, 1, 31, 32, 33, 100]),
    st.sampled_from([1.0, 30.0]),
)
def test_it_is_the_weighted_average_of_the_rules_lines(seed, count, width, rows, reach):
    rng = np.random.default_rng(seed)
    rules, columns = random_rules(rng, count, width), rng.uniform(-reach, reach, (rows, width))
    z = (columns[:, None] - rules.centres) * rules.inverse_widths
    lines = columns @ rules.consequents[:, :-1].T + rules.consequents[:, -1]
    expected = (softmax(-0.5 * (z * z).sum(axis=2), axis=1) * lines).sum(axis=1)
    columns.flags.writeable = False
    assert rules.compiled().predict(columns) == pytest.approx(expected, abs=1e-12 * reach**2, rel=0)


def test_a_row_with_no_number_spoils_no_other():
    rng = np.random.default_rng(0)
    rules, columns = random_rules(rng, 5, 4).compiled(), rng.normal(size=(40, 4))
    expected = rules.predict(columns)
    columns[7] = expected[7] = np.nan
    np.testing.assert_array_equal(rules.predict(columns), expected)


def test_other_shapes_predict_as_before():
    rng = np.random.default_rng(0)
    rules, columns = random_rules(rng, 5, 4, BELL), rng.normal(size=(40, 4))
    assert np.array_equal(rules.compiled().predict(columns), rules.predict(columns))

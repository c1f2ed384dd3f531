"""The check for unusual rows, on generated tables whose patterns are known."""

import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.model.familiarity import Familiarity
from anfis_cli.model.model import Model
from anfis_cli.model.variables import UNSEEN, Category, Number
from anfis_cli.training.familiarity import with_familiarity

NAN = np.nan


class Learnt:
    def __init__(self, rows, **levels):
        rows = np.array(rows, float)
        self.variables = tuple(
            Category(name, levels[name])
            if name in levels
            else Number(name, np.nanmin(column), np.nanmax(column))
            for name, column in zip("abcdefghijkl", rows.T, strict=False)
        )
        self.check = with_familiarity(
            Model(self.variables, Number("y", 0, 1), ()), rows
        ).familiarity

    def reasons(self, *row):
        return self.check.reasons(self.variables, np.array(row, float))


def uniform(rows, inputs, seed=0):
    return np.random.default_rng(seed).uniform(1, 2, (rows, inputs))


def test_a_total_must_be_the_sum_of_its_parts():
    a, b, d = uniform(200, 3).T
    learnt = Learnt(np.column_stack([a, b, a + 2 * b, d]))
    assert learnt.reasons(1.5, 1.5, 4.5, 1.5) == learnt.reasons(1.5, NAN, 4.3, 1.5) == []
    assert learnt.reasons(1.5, 1.5, 4.3, 1.5) == [
        "it breaks c = a + 2 × b, which the training rows follow"
    ]


def test_a_product_is_found_though_it_was_typed_to_two_decimals():
    a, b = uniform(200, 2).T
    learnt = Learnt(np.column_stack([a, b, (a * b).round(2)]))
    assert learnt.reasons(1.2, 1.5, 1.8) == []
    assert "it breaks c = " in learnt.reasons(1.2, 1.5, 1.9)[0]


def test_a_strong_correlation_has_a_wide_tolerance():
    a, b, c, noise = uniform(300, 4).T
    learnt = Learnt(np.column_stack([a, b, c, a + b + c + 0.5 * noise]))
    assert learnt.reasons(1.5, 1.5, 1.5, 5.5) == []
    assert learnt.reasons(1.5, 1.5, 1.5, 5.8)[0].startswith("it breaks d ≈ ")


def test_values_that_never_occur_together_are_unusual_but_those_between_levels_are_not():
    glazing = [(0, 0), *product([0.1, 0.25, 0.4], [1, 2])]
    rows = [(*each, other) for each, other in product(glazing, range(30))]
    learnt = Learnt(rows, b=("none", "north", "south"))
    assert learnt.reasons(0.25, 0, 7) == ["no training row has a above 0 with b none"]
    assert learnt.reasons(0, 1, 7) == ["no training row has a below 0.1 with b north or south"]
    assert learnt.reasons(0.3, 1, 7.5) == learnt.reasons(0, 0, 7) == []
    assert learnt.reasons(0.1, UNSEEN, 7) == ["no training row has this b"]


def test_an_input_that_fixes_others_allows_only_its_known_combinations():
    shapes = [(1, 30, 7), (2, 10, 7), (3, 50, 3), (4, 20, 3), (5, 25, 7)]
    learnt = Learnt([(*shape, other) for shape, other in product(shapes, range(20))])
    assert learnt.reasons(2, 10, 7, 3.5) == learnt.reasons(2, 10.01, NAN, 3) == []
    assert "no training row has this combination of a, b and c" in learnt.reasons(2, 30, 7, 3)


@pytest.mark.parametrize(
    ("is_empty", "inside"),
    [
        (lambda a, b: np.hypot(a - 1.5, b - 1.5) < 0.3, (1.5, 1.5)),
        (lambda a, b: a + b > 3.2, (1.9, 1.9)),
        (lambda a, b: abs(a - 1.5) < 0.2, (1.5, 1.1)),
    ],
    ids=["ring", "corner", "gap"],
)
def test_a_hole_is_found_and_few_ordinary_rows_lie_in_one(is_empty, inside):
    rows = uniform(4000, 4)
    rows = rows[~is_empty(*rows.T[:2])]
    learnt = Learnt(rows[:800])
    assert learnt.reasons(*inside, 1.5, 1.5)
    assert learnt.check.unusual(rows[800:]).mean() < 0.015


def test_independent_inputs_have_only_their_ranges():
    learnt = Learnt(uniform(500, 12))
    assert learnt.check.patterns == learnt.check.ranges
    assert not learnt.reasons(2.02, *[1.5] * 11)
    assert learnt.reasons(2.2, *[1.5] * 11)[0].startswith("a is outside the training range, 1")


@given(
    st.integers(0, 10**6), st.sampled_from([2, 7, 40, 400, 2500]), st.sampled_from([0, 0.1, 0.6])
)
def test_no_training_row_is_unusual_and_the_check_survives_storage(seed, count, gaps):
    rng = np.random.default_rng(seed)
    a, b = rng.lognormal(size=count) * 10.0 ** rng.integers(-9, 9), rng.integers(5, size=count)
    kind = (b + rng.integers(2, size=count)) % 3
    rows = np.column_stack([a, b, kind, b**2, 3 * a + b, a * (b + 1), np.ones(count), a > a.mean()])
    rows[1:][rng.random((count - 1, 8)) < gaps * rng.integers(2, size=8)] = NAN
    check = Learnt(rows, c=("p", "q", "r")).check
    assert not check.unusual(rows).any()
    assert Familiarity.from_json(json.loads(json.dumps(check.to_json(), allow_nan=False))) == check

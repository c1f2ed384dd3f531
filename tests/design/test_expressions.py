"""Typed objectives and constraints, against sums worked by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.design.expressions import parse_constraints, parse_freed, parse_objective
from anfis_cli.errors import InputError

OUTCOME = np.array([[2.0, 3, 5, 1, 7]])


@pytest.fixture(scope="module")
def columns(fitted):
    a, b, c = np.random.default_rng(0).uniform(0, 9, (3, 40))
    roof = ["flat", "a <b> = c"] * 20
    return fitted({"a": a, "a-b (m/s)": b, "2nd floor": c, "roof": roof, "load": a + b}, "load")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("load + 2*a", 11),
        ("-load - -2 a + 1e1", 7),
        ("a-b (m/s) - a/4", 2.5),
        ("2nd floor*50% + 2 * 2nd floor", 12.5),
        ("'2ND_FLOOR' − Load × 2", -9),
    ],
)
def test_a_sum(columns, text, value):
    assert parse_objective(text, False, columns).sum.of(OUTCOME) == pytest.approx([value])


@pytest.mark.parametrize(
    ("text", "is_met"),
    [
        ("a >= 2", True),
        ("a > 2", False),
        ("a != 2", False),
        ("1 < a <= load", True),
        ("3 <= a <= 9", False),
        ("load == 2*a + 3", True),
        ("roof = Flat", True),
        ("roof != 'flat'", False),
        ("roof = a <b> = c", False),
    ],
)
def test_a_constraint(columns, text, is_met):
    assert columns.inputs[3].levels[1] == "flat"
    assert all(each.violation(OUTCOME) == 0 for each in parse_constraints(text, columns)) == is_met


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lod < 3", "Did you mean 'load'?"),
        ("a * load < 3", "only be multiplied by a number"),
        ("1 / a < 3", "only be multiplied by a number"),
        ("a ** 2 < 3", "'*' is out of place"),
        ("a < 1,5", "',' has no meaning"),
        ("a / 0 < 1", "too large"),
        ("a <", "missing"),
        ("a + load", "compares nothing"),
        ("a - a < 1", "depends on no target or input"),
        ("roof > 1", "roof is a category"),
        ("roof = flatt", "Did you mean 'flat'?"),
        ("print(1) < 2", "no column 'print'"),
    ],
)
def test_anything_else_is_refused_with_its_cause(columns, text, cause):
    with pytest.raises(InputError) as refusal:
        parse_constraints(text, columns)
    assert text in str(refusal.value) and cause in str(refusal.value)


def test_a_freed_input_may_get_its_own_range(columns):
    assert parse_freed("2nd floor=-1:20", columns) == (2, (-1, 20))
    for text in ("load", "a=3", "a=2:1", "roof=0:1", ""):
        with pytest.raises(InputError, match="--free"):
            parse_freed(text, columns)


@given(st.lists(st.sampled_from([*"a+-*/<>=!0.2e% '(:", "load", "roof"]), max_size=8).map("".join))
def test_any_text_is_parsed_or_refused(columns, text):
    try:
        constraints = parse_constraints(text, columns)
    except InputError as refusal:
        assert str(refusal).startswith("--where")
    else:
        assert all(np.isfinite(each.violation(OUTCOME)).all() for each in constraints)

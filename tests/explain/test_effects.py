from dataclasses import replace

import numpy as np
import pytest

from anfis_cli.explain import effects
from anfis_cli.explain.links import find_links
from anfis_cli.explain.member_rules import describe_rules
from anfis_cli.model.variables import Number
from tests.made_models import building_inputs, random_model, random_rows, straight_line, tied_boxes


def test_importance_of_a_straight_line_is_its_slope_times_the_spread():
    model = straight_line({"a": (0, 10, 3), "b": (0, 100, -0.1), "c": (0, 1, 0)})
    sample = random_rows(model, 2000)
    # The difference of two independent values has twice their variance.
    expected = np.sqrt(2) * sample.std(axis=0) * [3, 0.1, 0]
    assert effects.importance(model, sample) == pytest.approx(expected, rel=0.08)


def test_inputs_that_cancel_matter_alone_but_not_together():
    model = straight_line({"a": (0, 1, 5), "b": (0, 1, -5)})
    sample = np.repeat(np.linspace(0, 1, 50)[:, None], 2, axis=1)
    alone, together = effects.importance(model, sample, [[0], [0, 1]])
    assert alone > 1
    assert together == pytest.approx(0, abs=1e-12)


def test_an_effect_around_one_row_and_averaged_over_several():
    model = straight_line({"a": (0, 10, 3), "b": (0, 10, 1)})
    rows, values = np.array([[5.0, 2.0], [7.0, 6.0]]), np.array([0.0, 10.0])
    assert effects.effect(model, rows[0], 0, values).predicted == pytest.approx([2, 32])
    assert effects.effect(model, rows, 0, values).predicted == pytest.approx([4, 34])


def test_values_to_try_span_the_range_or_list_what_was_seen():
    model = random_model(inputs=building_inputs(warp=True))
    sample = random_rows(model, 100)
    sample[:, 2] = np.resize([-0.004, 0, 0.001], 100)
    steps = model.inputs[0].steps(9, sample[:, 0])
    assert (len(steps), steps[0], steps[-1]) == (9, 500, 800)
    assert model.inputs[1].steps(41, sample[:, 1]).tolist() == [0, 1, 2]
    assert model.inputs[2].steps(41, sample[:, 2]).tolist() == [-0.004, 0, 0.001]


def test_coverage_shares_out_all_the_rows():
    model = random_model(members=2)
    shares = [rule.coverage for rule in describe_rules(model, random_rows(model), {}, member=1)]
    assert len(shares) == 6
    assert sum(shares) == pytest.approx(1)


@pytest.mark.parametrize("given", [{}, {2: 100.0}, {3: 0.3}])
def test_the_typical_row_keeps_the_links(given):
    model, sample = tied_boxes()
    row = effects.typical_row(model, sample, find_links(model, sample), given)
    assert row[0] == row[1] + 2 * row[2]
    assert all(row[j] == value for j, value in given.items())


def test_linked_inputs_follow_the_one_that_varies():
    model, sample = tied_boxes()
    curve = effects.linked_effect(model, sample, np.array([600, 300, 150, 0.0]), 1, [0, 1, 2], 7)
    assert curve.values.tolist() == [250, 300, 400]
    assert curve.predicted == pytest.approx([55, 60, 70])


def test_an_exact_link_reads_as_a_sum():
    model, sample = tied_boxes()
    assert [link.sentence(model) for link in find_links(model, sample)] == [
        "surface = wall + 2 × roof"
    ]


def test_links_and_the_typical_row_allow_for_gaps():
    model, sample = tied_boxes()
    inputs = tuple(replace(each, fill=each.low) for each in model.inputs)
    model, sample = replace(model, inputs=inputs), np.tile(sample, (3, 1))
    sample[::4, 1] = sample[1::7, 3] = np.nan
    links = find_links(model, sample)
    assert [link.sentence(model) for link in links] == ["surface = wall + 2 × roof"]
    row = effects.typical_row(model, sample, links)
    assert row[0] == row[1] + 2 * row[2] and row[3] == 0.1
    curve = effects.linked_effect(model, sample, row, 1, [0, 1, 2], 7)
    assert curve.values.tolist() == [250, 300, 400]


def sentences(**columns):
    inputs = tuple(Number(name, values.min(), values.max()) for name, values in columns.items())
    model = random_model(inputs=inputs)
    links = find_links(model, np.column_stack(list(columns.values())))
    return [link.sentence(model) for link in links]


def test_links_with_a_constant_and_close_links():
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, 500))
    assert sentences(fahrenheit=1.8 * a + 32, celsius=a) == ["fahrenheit = 1.8 × celsius + 32"]
    assert sentences(a=a, b=b, rest=100 - a - b) == ["a = − b − rest + 100"]
    assert sentences(a=a, b=b, c=c, d=a + b + 0.25 * noise) == [
        "d follows from a and b (97% of its variance)"
    ]


@pytest.mark.parametrize("rows", [1, 2, 5, 12, 25, 300])
def test_unrelated_and_constant_inputs_are_not_linked(rows):
    columns = np.random.default_rng(rows).normal(size=(8, rows))
    assert (
        sentences(constant=np.full(rows, 0.1), **dict(zip("abcdefgh", columns, strict=True))) == []
    )

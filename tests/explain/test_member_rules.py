import numpy as np
import pytest

from anfis_cli.explain.member_rules import describe_rules
from anfis_cli.explain.sets import set_grades, set_spans
from anfis_cli.model.conditions import RAMP, Edge, Levels
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.variables import Category, Number, Warp
from tests.made_models import building_inputs, random_model

INPUTS = (Number("area", 100.0, 300.0), Category("wall", ("brick", "wood")))
SAMPLE = np.array([[area, wall] for area in (100, 150, 250, 300) for wall in (0, 1)], dtype=float)
UNITS = {"area": "m²", "load": "kW"}


def two_rules(centres, inverse_widths, lines, shape="gaussian", inputs=INPUTS):
    parts = (np.array(part, dtype=float) for part in (centres, inverse_widths, lines))
    return Model(inputs, Number("load", 0.0, 20.0), (Ensemble((RuleBase(SHAPES[shape], *parts),)),))


def sentences(model):
    rules = sorted(describe_rules(model, SAMPLE, UNITS), key=lambda rule: rule.number)
    return [rule.sentence for rule in rules]


@pytest.mark.parametrize("centres", [(-1, 1), (-9, 9)], ids=["inside", "far outside"])
def test_rules_on_a_number(centres):
    lines = [[0.4, 0, 0, 0], [0.001, 0.1, -0.1, 0.5]]
    model = two_rules([[centre, 0, 0] for centre in centres], [[5, 0, 0]] * 2, lines)
    assert sentences(model) == [
        "If area is at most 150 m², then load = 7 kW + 0.04 × (area − 125)",
        "If area is at least 250 m², then load = 15.01 kW + by wall (brick: +1, wood: −1)",
    ]


def test_rules_on_a_category():
    lines = [[0, 0, 0, -0.5], [0, 0, 0, 0.5]]
    model = two_rules([[0, 1, 0], [0, 0, 1]], [[1e-9, 5, 5]] * 2, lines)
    assert sentences(model) == [
        "If wall is brick, then load = 5 kW",
        "If wall is wood, then load = 15 kW",
    ]
    assert [rule.coverage for rule in describe_rules(model, SAMPLE, {})] == pytest.approx([0.5] * 2)


def test_a_warped_slope_is_the_local_one():
    inputs = (Number("area", 100.0, 300.0, Warp(90.0, 10.0)), INPUTS[1])
    model = two_rules([[0, 0, 0]], [[0, 0, 0]], [[1, 0, 0, 0]], inputs=inputs)
    slope, anchor = describe_rules(model, SAMPLE, {})[0].terms[0].rstrip(")").split()[1::4]
    below, above = model.predict(np.array([[float(anchor) + step, 0] for step in (-0.5, 0.5)]))
    assert float(slope) == pytest.approx(above - below, rel=0.01)


@pytest.mark.parametrize("shape", SHAPES)
def test_sets_are_at_half_strength_where_their_spans_end(shape):
    model = random_model(shape, building_inputs(warp=True), sharpness=2.0)
    span = np.array(list(set_spans(model)[0]["area"].values()))
    assert set_grades(model, 0, span)[0] == pytest.approx([0.5, 1, 0.5])


@pytest.mark.parametrize("shape", ["gaussian", "triangular"])
def test_a_rule_that_never_fires_gets_no_conditions(shape):
    lines = [[0, 0, 0, 0], [0, 0, 0, 1]]
    model = two_rules([[0, 0, 0], [9, 0, 0]], [[0.1, 0, 0], [5, 0, 0]], lines, shape)
    idle = describe_rules(model, SAMPLE, UNITS)[1]
    assert (idle.number, idle.conditions, idle.terms) == (2, (), ())
    assert idle.sentence == "It fires for none of the training rows."


def test_a_rare_level_keeps_its_amount():
    sample = np.column_stack([np.linspace(100, 300, 1000), np.arange(1000) == 0])
    model = two_rules([[0, 0, 0]], [[0, 0, 0]], [[0, 0, 0.1, 0]])
    assert describe_rules(model, sample, {})[0].terms == (
        "+ by wall (brick: −0.001, wood: +0.999)",
    )


def test_boosted_rules_add_up_and_the_largest_comes_first():
    premises = (), (Levels((2,), True),), (Edge(0, True, -0.3, 0.1), Edge(0, False, 0.7, 0.1))
    constants = np.array([[0, 0, 0, 0.2], [0, 0, 0, 0.1], [0, 0, 0, -0.4]])
    ensemble = Ensemble((TreeRules(RAMP, premises, constants),))
    model = Model(INPUTS, Number("load", 0.0, 20.0), (ensemble,))
    assert [(rule.sentence, rule.coverage) for rule in describe_rules(model, SAMPLE, UNITS)] == [
        ("If always, then load starts at 12 kW", 1),
        ("If 170 < area ≤ 270 m², then load falls by 4 kW", 0.25),
        ("If wall is wood, then load rises by 1 kW", 0.5),
    ]

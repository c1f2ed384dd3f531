"""The designs found, against optima that are known."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from anfis_cli.design.answer import best_designs
from anfis_cli.design.expressions import parse_constraints, parse_freed, parse_objective
from anfis_cli.design.search import Question
from anfis_cli.design.selection import pareto_front
from anfis_cli.design.space import Freedom
from anfis_cli.design.surrogates import Surrogates
from anfis_cli.errors import InputError
from anfis_cli.optimizers.registry import OPTIMIZERS


def lowest(surrogates, *objectives, where=(), free=(), unusual=False, top=5, **search):
    question = Question(
        [parse_objective(text, False, surrogates) for text in objectives],
        [each for text in where for each in parse_constraints(text, surrogates)],
        Freedom(dict(parse_freed(text, surrogates) for text in free), unusual),
        **search,
    )
    answer = best_designs(surrogates, question, top)
    return pd.DataFrame(answer.outcomes, columns=surrogates.names), answer


def cube(rows, inputs, seed=0):
    """With two opposite corners, so that every range is exactly 0 to 1."""
    points = np.random.default_rng(seed).random((rows, inputs))
    points[:2] = [[0], [1]]
    return pd.DataFrame(points, columns=list("abcdefghij")[:inputs])


@pytest.fixture(scope="module")
def plane(fitted):
    return fitted(cube(100, 4).eval("y = 10 - 3*a - 2*b - c + d"), "y")


@pytest.mark.parametrize("optimizer", sorted(OPTIMIZERS.keys() - {"random"}))
def test_a_linear_programme_gets_the_simplex_methods_answer(plane, optimizer):
    where = ["2*a + b <= 1.5", "b + c + d = 1.6", "d >= 0.1"]
    best = lowest(plane, "y", where=where, optimizer=optimizer)[0].iloc[0]
    bounds = [(0, 1)] * 3 + [(0.1, 1)]
    exact = linprog([-3, -2, -1, 1], [[2, 1, 0, 0]], [1.5], [[0, 1, 1, 1]], [1.6], bounds)
    assert best.y == pytest.approx(10 + exact.fun, abs=0.03)
    assert 2 * best.a + best.b <= 1.5 + 1e-8 and best.b + best.c + best.d == pytest.approx(1.6)


def test_designs_are_distinct_ordered_and_repeatable(plane):
    designs = lowest(plane, "y")[0]
    assert len(designs) == 5 and designs.y.is_monotonic_increasing
    inputs = designs.to_numpy()[:, :4]
    assert (np.abs(inputs - inputs[:, None]).max(axis=2) + np.eye(5) > 0.1).all()
    assert designs.equals(lowest(plane, "y")[0])


def test_a_target_can_be_held_to_a_value(plane):
    best = lowest(plane, "a", where=["y = 5.5"])[0].iloc[0]
    assert (best.a, best.y) == pytest.approx((0.5, 5.5), abs=0.03)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (["b < 0.9", "a >= 2"], "meets 'a >= 2'. Among the possible designs, a goes from 0 to 1."),
        (["a <= 0", "d < 0.9", "y < 6"], "meets 'a <= 0' together with 'y < 6'. Without the last"),
    ],
)
def test_only_the_constraints_that_conflict_are_named(plane, where, message):
    with pytest.raises(InputError) as refusal:
        lowest(plane, "y", where=where, evaluations=300)
    assert message in str(refusal.value)


def test_a_mixture_still_adds_up_and_counts_stay_whole(fitted):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(100 * rng.dirichlet(np.ones(4), 300), columns=list("abcd"))
    table = table.assign(count=rng.integers(1, 90, 300)).eval("y = 500 - 2*a - b - count")
    designs = lowest(fitted(table, "y"), "y", where=["a <= 30", "count <= 40.5"])[0]
    assert designs[list("abcd")].sum(axis=1).tolist() == pytest.approx([100] * 5)
    assert (designs["count"] % 1 == 0).all()
    assert designs.loc[0, ["a", "b", "count"]].tolist() == pytest.approx([30, 70, 40], abs=3)


def test_correlated_inputs_keep_a_design_near_the_data(fitted):
    table = cube(150, 6)
    table["f"] = table.eval("(a + b + c + d + e) / 2 + f")
    table["y"] = table.eval("9 + (a + b + c + d + e) / 2 - f")
    surrogates = fitted(table, "y")
    near, corner = (lowest(surrogates, "y", unusual=each)[0].y[0] for each in (False, True))
    assert corner == pytest.approx(5.5, abs=0.01)
    assert 0 <= table.y.min() - near < (table.y.min() - corner) / 3


def test_a_product_of_inputs_is_kept(fitted):
    table = (cube(200, 2) + 1).eval("volume = a * b").eval("y = 9 + 3*a + b")
    best = lowest(fitted(table, "y"), "y", where=["volume >= 3"])[0].iloc[0]
    assert best.volume == pytest.approx(best.a * best.b)
    assert (best.a, best.b) == pytest.approx((1.5, 2), abs=0.02)


@pytest.fixture(scope="module")
def buildings(fitted):
    shapes = [(30, 10), (20, 25), (10, 40), (25, 45), (15, 35)]
    glazing = [(0, "none"), *product([0.1, 0.25, 0.4], ["north", "south"])]
    rows = [(*shape, *each, turn) for shape, each, turn in product(shapes, glazing, range(4))]
    table = pd.DataFrame(rows, columns=["wall", "roof", "glazing", "side", "turn"])
    table["y"] = table.eval("wall + roof + 9*glazing + turn") + 5 * (table.side != "none")
    table["y"] += table.side == "south"
    return fitted(table, "y")


def test_a_small_space_is_enumerated_and_keeps_to_known_combinations(buildings):
    designs, answer = lowest(buildings, "y", where=["glazing >= 0.2"], top=1000)
    assert answer.is_exhaustive and len(designs) == 5 * 2 * 2 * 4
    north = buildings.inputs[3].levels.index("north")
    assert designs.iloc[0].tolist() == pytest.approx([30, 10, 0.25, north, 0, 47.25], abs=0.1)
    assert answer.best_rows.outcomes[0].tolist() == [30, 10, 0.25, north, 0, 47.25]


def test_freedom_is_given_one_input_at_a_time_or_all_at_once(buildings):
    none = buildings.inputs[3].levels.index("none")
    freed = lowest(buildings, "y", where=["glazing >= 0.2"], free=["glazing"])[0].iloc[0]
    assert (freed.glazing, freed.wall) == (0.2, 30) and freed.side != none
    wild = lowest(buildings, "y", where=["glazing >= 0.2"], unusual=True)[0].iloc[0]
    assert (wild.wall, wild.roof, wild.side) == (10, 10, none)
    assert lowest(buildings, "y", free=["turn=-2:3"])[0].turn[0] == -2


def test_runs_with_different_inputs_and_levels_are_joined_by_name(fitted):
    first = cube(60, 2).assign(kind=list("pqr") * 20).eval("y = 5 + a + b - (kind == 'p')")
    second = cube(60, 3, seed=1).drop(columns="a").assign(kind=list("qrs") * 20)
    second = second.eval("z = 5 - 2*b + c - (kind == 'r')")
    both = Surrogates([each.run for each in (*fitted(first, "y"), *fitted(second, "z"))])
    designs, answer = lowest(both, "y + z")
    assert both.inputs[2].levels == ("q", "r") and not len(answer.best_rows.rows)
    assert designs.iloc[0].tolist() == pytest.approx([0, 1, 1, 0, 6, 2], abs=0.02)


def test_a_front_lies_on_the_true_one_from_end_to_end(fitted):
    table = cube(100, 3).eval("y = 1 + a + b + c").eval("z = 5 - 3*a - b + c")
    designs = lowest(fitted(table, "y", "z"), "y", "z", top=9)[0]
    assert designs.z.tolist() == pytest.approx(np.interp(designs.y, [1, 2, 3], [5, 2, 1]), abs=0.06)
    assert designs.y.iloc[[0, -1]].tolist() == pytest.approx([1, 3], abs=0.02)
    assert designs.y.diff()[1:].between(0.01, 0.5).all()


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3), min_size=1, max_size=30))
def test_the_front_is_what_the_definition_says(costs):
    unbeaten = {
        each
        for each in costs
        if not any(other != each and np.less_equal(other, each).all() for other in costs)
    }
    assert [costs[i] for i in pareto_front(np.array(costs, float))] == sorted(unbeaten)


def bowl(x):
    return ((x - np.linspace(0.25, 0.75, x.shape[1])) ** 2).sum(axis=1)


def friedman(x):
    a, b, c, d, e = x.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


@pytest.mark.parametrize(("function", "inputs"), [(bowl, 5), (friedman, 10)])
def test_a_design_closes_most_of_the_gap_to_the_true_optimum(fitted, function, inputs):
    """Both functions have a least value of 0."""
    rng = np.random.default_rng(2)
    true = function(x := rng.random((300, inputs)))
    noisy = true + rng.normal(0, 0.1 * true.std(), 300)
    surrogates = fitted(pd.DataFrame(x).add_prefix("x").assign(y=noisy), "y", rules="auto")
    best = lowest(surrogates, "y")[0].to_numpy()[:1, :-1]
    assert function(best) < 0.2 * true[noisy.argmin()]


# With more glazing, two buildings lie closer together than the models' error, so either may lead.
@pytest.mark.parametrize(("glazing", "needed"), [(0.1, 1), (0.25, 2)])
def test_the_best_building_is_found_though_the_best_rows_are_withheld(
    glazing, needed, fitted, shared
):
    table = pd.read_csv(shared / "tables" / "enb.csv").astype({"X6": "category", "X8": "category"})
    total = table.Y1 + table.Y2
    withheld = total[glazing <= table.X7].nsmallest(10)
    surrogates = fitted(table.drop(withheld.index), "Y1", "Y2", rules="auto")
    loads = []
    for row in lowest(surrogates, "Y1 + Y2", where=[f"X7 >= {glazing}"])[1].outcomes[:needed]:
        design = [each.plain(value) for each, value in zip(surrogates.inputs, row, strict=False)]
        (load,) = total[(table.iloc[:, :8].to_numpy(float) == np.array(design, float)).all(axis=1)]
        loads.append(load)
    assert loads[0] <= withheld.max()
    assert min(loads) <= 1.03 * withheld.min()


def test_of_the_designs_at_a_targets_bound_the_nearest_to_the_best_rows_is_first(fitted):
    table = cube(200, 4)
    table["y"] = (table.a + table.b - 0.8).clip(0) + 0.01 * table.a
    designs, _ = lowest(fitted(table, "y"), "y")
    best_rows = table.nsmallest(10, "y").mean()
    assert (designs.y == 0).all()
    assert designs.iloc[0].to_numpy() == pytest.approx(best_rows.to_numpy(), abs=0.02)

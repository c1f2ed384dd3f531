"""The compiled loops of boosting, against plain NumPy on the rows themselves."""

from itertools import combinations

import numpy as np
import pytest

from anfis_cli.model.conditions import Edge
from anfis_cli.model.variables import Number
from anfis_cli.training.compiled import boosting as loops
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads
from anfis_cli.training.trees.boosting import Booster, Pace
from tests.training.fits import mixed_rows

BINS = np.array([12, 9, 5])
IS_NUMBER = np.array([True, True, False])
SHRINKAGE, LEAF_ROWS, DEPTH = 3.0, 4, 6


def random_codes(rng, rows=300):
    """A number's value is its bin."""
    return rng.integers(BINS, size=(rows, 3)).astype(np.uint8)


def grown(codes, residuals, leaves, softness=0.0):
    """The tree's nodes, its leaves' premises, and their strengths on the rows."""
    values = np.concatenate([np.arange(count, dtype=float) for count in BINS])
    starts = np.cumsum([0, *BINS]).astype(np.uint32)
    binned = loops.Binned(codes, starts, IS_NUMBER, values, values)
    tree = loops.new_growth(leaves, BINS.sum(), len(codes))
    tree.rows[:] = np.arange(len(codes))
    limits = loops.Limits(leaves, DEPTH, float(LEAF_ROWS), SHRINKAGE, softness)
    luck, gains = np.ones((2 * leaves, 3)), np.zeros(3)
    size = loops.grow(binned, residuals.astype(np.float32), luck, tree, limits, gains)
    shape = (size + 1) // 2, DEPTH
    premises = loops.Premises(
        np.empty(shape, np.int64), np.zeros(shape), np.zeros(shape), np.zeros((*shape, 5), np.uint8)
    )
    loops.collect_premises(binned, tree, size, premises)
    strengths = np.empty((shape[0], len(codes)), np.float32)
    loops.fire(IS_NUMBER, np.array(codes.T, np.float32, order="C"), 0, premises, strengths)
    return tree, size, premises, strengths, gains


def best_split(codes, residuals, rows):
    """Of every threshold and every set of levels: the gain, the axis and the two sides' rows."""
    lefts = [(j, codes[rows, j] <= cut) for j in (0, 1) for cut in range(BINS[j])]
    sets = [each for count in (1, 2) for each in combinations(range(BINS[2]), count)]
    lefts += [(2, np.isin(codes[rows, 2], each)) for each in sets]
    centred = residuals[rows] - residuals[rows].mean()
    offers = [(0.0, 0, ())]
    for axis, left in lefts:
        if min(left.sum(), (~left).sum()) >= LEAF_ROWS:
            gain = sum(
                centred[side].sum() ** 2 / (side.sum() + SHRINKAGE) for side in (left, ~left)
            )
            offers.append((gain, axis, (rows[left], rows[~left])))
    return max(offers, key=lambda offer: offer[0])


@pytest.mark.parametrize("leaves", [2, 5])
@pytest.mark.parametrize("seed", range(6))
def test_a_tree_makes_the_splits_that_brute_force_finds(seed, leaves):
    rng = np.random.default_rng(seed)
    codes = random_codes(rng)
    effects = [rng.normal(size=count)[own] for count, own in zip(BINS, codes.T, strict=True)]
    residuals = sum(effects) + rng.normal(3, 0.1, len(codes))
    parts, expected_gains = [np.arange(len(codes))], np.zeros(3)
    for _ in range(leaves - 1):
        offers = [best_split(codes, residuals, rows) for rows in parts]
        k = np.argmax([offer[0] for offer in offers])
        gain, axis, parts[k : k + 1] = offers[k]
        expected_gains[axis] += gain
    tree, size, _, _, gains = grown(codes, residuals, leaves)
    ends = tree.nodes[:size][tree.splits[:size, loops.GAIN] >= 0][:, [loops.FIRST, loops.LAST]]
    found = [sorted(tree.rows[first:last].tolist()) for first, last in ends]
    assert sorted(found) == sorted(rows.tolist() for rows in parts)
    assert gains == pytest.approx(expected_gains, rel=1e-4)


@pytest.mark.parametrize("feet", [(5, 6), (4, 7), (2, 9)], ids=["step", "short", "long"])
def test_a_ramp_is_as_wide_as_the_rise_that_it_fits(feet):
    codes = random_codes(np.random.default_rng(0), 3000)
    rise = np.interp(codes[:, 0], feet, [0, 1])
    *_, strengths, _ = grown(codes, rise, 2)
    assert strengths == pytest.approx(np.array([1 - rise, rise]), abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_a_leafs_strength_is_the_product_of_its_ramps_and_sets(seed):
    rng = np.random.default_rng(seed)
    codes = random_codes(rng)
    residuals = np.sin(codes[:, 0]) + codes[:, 1] / 5 * (codes[:, 2] % 2) + rng.normal(0, 0.3, 300)
    _, _, premises, strengths, _ = grown(codes, residuals, 10, softness=1.0)
    expected = np.ones((10, len(codes)))
    for leaf, place in np.argwhere(premises.axes >= 0):
        axis = premises.axes[leaf, place]
        zero, one = premises.zeros[leaf, place], premises.ones[leaf, place]
        if IS_NUMBER[axis]:
            expected[leaf] *= np.clip((codes[:, axis] - zero) / (one - zero), 0, 1)
        else:
            expected[leaf] *= premises.allowed[leaf, place][codes[:, axis]]
    assert strengths == pytest.approx(expected, abs=1e-5)
    assert ((expected > 0) & (expected < 1)).any()
    assert (expected.sum(axis=0) > 0).all()


def boosted(rows, held_out, rules, threads=None):
    booster = Booster(rows, held_out, Pace(0.3, 8), np.random.default_rng(0), threads or Threads())
    booster.grow_to(rules)
    return booster


@pytest.mark.parametrize("seed", range(3))
def test_the_rules_predict_what_the_booster_followed(seed):
    new = mixed_rows(300, seed + 10)
    booster = boosted(mixed_rows(500, seed), new.columns, 400)
    rules = booster.rules()
    assert 1 < len(rules) <= 400
    assert rules.predict(new.columns) == pytest.approx(booster.held_out_outputs, abs=1e-4)
    assert np.std(new.targets - booster.held_out_outputs) < 0.4 * new.targets.std()


def test_two_ramps_on_one_number_form_a_trapezoid():
    rows, pairs = mixed_rows(500), 0
    for premise in boosted(rows, rows.columns[:0], 600).rules().premises:
        edges = [each for each in premise if isinstance(each, Edge)]
        assert all(each.width > 0 for each in edges)
        for first, second in combinations(edges, 2):
            if first.column == second.column:
                falling, rising = sorted((first, second), key=lambda each: each.above)
                assert (rising.above, falling.above) == (True, False)
                room = falling.threshold - rising.threshold
                assert room >= (falling.width + rising.width) / 2 - 1e-9
                pairs += 1
    assert pairs > 20


def test_followed_rows_change_nothing_in_the_rules():
    rows = mixed_rows(200)
    alone, followed = (
        boosted(rows, held_out, 100).rules()
        for held_out in (rows.columns[:0], mixed_rows(50, 1).columns)
    )
    assert alone.premises == followed.premises
    assert alone.consequents == pytest.approx(followed.consequents, abs=1e-5)


def test_threads_change_nothing_on_a_table_of_several_blocks():
    rows = mixed_rows(70_000)
    with Threads(3) as threads:
        one, three = (boosted(rows, rows.columns[:0], 30, each) for each in (Threads(), threads))
    assert one.rules().to_json() == three.rules().to_json()


def test_constant_inputs_give_the_mean():
    rows = EncodedRows([Number("x", 0, 0)], np.zeros((40, 1)), np.arange(40.0))
    assert boosted(rows, rows.columns[:0], 100).rules().predict(np.ones((1, 1))) == [19.5]

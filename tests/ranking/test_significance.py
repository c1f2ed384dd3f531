import numpy as np
import pytest
from scipy import stats

from anfis_cli.ranking.groups import POPULATION
from anfis_cli.ranking.significance import Sample, compare, holm, margin
from anfis_cli.ranking.verdict import verdict
from tests.ranking.records import repeated, run, tables
from tests.ranking.simulation import DESIGNS, beaten, lead_found, line, nearest, trials


def sample(values, ratio=0.25):
    return Sample.of(list(enumerate(values)), ratio)


def results(offsets, repeats):
    """Each split has its own luck, and each run a little more."""
    noise = np.random.default_rng(0).normal(0, 0.01, (len(offsets), repeats))
    return np.arange(1, repeats + 1) / 4 + np.c_[offsets] + noise


@pytest.mark.parametrize("learner", [line, nearest])
@pytest.mark.parametrize("design", DESIGNS)
def test_of_two_equally_good_learners_neither_wins_on_overlapping_splits(learner, design):
    assert np.mean(beaten(trials(300, learner, design, 2)) > 0) <= 0.05


def test_the_simulated_splits_do_mislead_a_test_that_ignores_their_overlap():
    assert np.mean(beaten(trials(100, line, "30 splits", 2), overlap_factor=0)) > 0.3


def test_the_luckiest_of_ten_equal_learners_seldom_beats_any_other():
    assert np.mean(beaten(trials(150, nearest, "10 splits", 10)) > 0) <= 0.05


@pytest.mark.parametrize("design", DESIGNS)
def test_a_large_real_lead_is_found(design):
    assert lead_found(trials(30, line, design, 2, lead=0.4)) >= 0.9


def test_the_corrected_t_test_by_hand():
    # The differences 3, 4, 5 have mean 4 and variance 1, so t² = 16 / (1/3 + 2 · 20/80) = 19.2.
    # On two degrees of freedom, p = 1 − t / √(2 + t²).
    [table] = tables(repeated([[1, 5, 2], [4, 9, 7]]))
    assert table.comparison.p_values == {1: pytest.approx(1 - (19.2 / 21.2) ** 0.5)}
    assert verdict(table).startswith("Clear winner: population 10 ")


def test_the_corrected_interval_by_hand():
    # Mean 20 and variance 1, and Student's 97.5% point on two degrees of freedom is 4.3027.
    [table] = tables(repeated([[19, 20, 21]]))
    half = 4.3027 * (1 / 3 + 1 / 2) ** 0.5
    assert table.interval(table.best) == pytest.approx((20 - half, 20 + half), abs=1e-3)
    assert table.best.sd == 1


def test_without_overlap_the_tests_are_students_and_welchs():
    first, second = [1.0, 2.5, 2.0, 4.0], [3.0, 2.6, 7.0, 9.0]
    samples = [sample(first, 0), sample(second, 0)]
    assert compare(samples, 0).p_values[1] == pytest.approx(stats.ttest_rel(first, second).pvalue)
    welch = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert compare(samples, 0, may_pair=False).p_values[1] == pytest.approx(welch)


def test_holms_correction_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.005], 4) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.02, 0.01], 3) == pytest.approx([0.04, 0.03])


def test_the_correction_is_for_every_pair_that_could_have_been_tested():
    best, worse, level = map(sample, ([1, 5, 2], [4, 9, 7], [2, 4, 2.1]))
    alone = compare([best, worse], 0).p_values[1]
    assert compare([best, worse, level, level], 0).p_values[1] == pytest.approx(6 * alone)


@pytest.mark.parametrize(
    ("offsets", "repeats", "opening"),
    [
        ([0, 1], 1, "Too few repeats"),
        ([0, 1], 2, "Too few repeats"),
        ([0, 1], 3, "Clear winner"),
        ([0, 0, 0], 10, "No clear winner"),
        ([0, 0, 1], 10, "No single winner"),
    ],
)
def test_the_verdict_says_what_can_be_told(offsets, repeats, opening):
    assert verdict(tables(repeated(results(offsets, repeats)))[0]).startswith(opening)


def test_higher_is_better_for_r2():
    [table] = tables(repeated(results([3, 2], 8)), metrics=("r2",))
    assert verdict(table).startswith("Clear winner: population 20 has the best mean test R²")


def test_seeds_that_change_nothing_are_no_evidence():
    [table] = tables(repeated([[1] * 20, [2] * 20]))
    assert verdict(table).startswith("Too few repeats")
    assert table.interval(table.best) is None


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("seed", {}),
        ("split.seed", {"split.test_file": "new.csv"}),
        ("split.seed", {"split.shuffle": False}),
    ],
)
def test_runs_on_the_same_test_rows_give_no_winner_and_no_interval(key, settings):
    [table] = tables(repeated(results([0, 3], 8), key, settings))
    assert verdict(table).startswith("Too few repeats")
    assert "On these rows alone it is ahead of 20 " in verdict(table)
    assert (table.comparison.p_values, table.interval(table.best)) == ({}, None)


def test_many_seeds_do_not_multiply_the_splits():
    means = [[1, 5, 2], [4, 9, 7]]
    runs = [
        run({POPULATION: size, "split.seed": split, "seed": seed}, mean + (seed - 2) / size)
        for size, row in zip((4, 5), means, strict=True)
        for split, mean in enumerate(row)
        for seed in range(5)
    ]
    [table] = tables(runs)
    assert table.comparison.p_values == pytest.approx(compare([*map(sample, means)], 0).p_values)
    assert table.best.margin == pytest.approx(margin(sample(means[0])))


def test_the_luck_of_a_split_is_not_credited_to_the_setting_that_had_it():
    runs = [
        run({POPULATION: size, "split.seed": size, "seed": seed}, size + seed / 100)
        for size in (4, 5)
        for seed in range(20)
    ]
    sentence = verdict(tables(runs)[0])
    assert sentence.startswith("Too few repeats") and "ahead" not in sentence


def test_a_missing_run_leaves_the_others_paired():
    found = tables(repeated(results([0, 1], 10))[:-1])[0].comparison
    assert (found.paired, found.repeats) == (True, 9)

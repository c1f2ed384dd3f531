import numpy as np
import pytest
from scipy import stats

from anfis_cli.ranking.groups import POPULATION
from anfis_cli.ranking.significance import holm, repeats_needed, spread
from anfis_cli.ranking.verdict import caveats, verdict
from tests.ranking.records import repeated, run, tables
from tests.ranking.simulation import simulate


def share(outcomes):
    return np.mean(list(outcomes))


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize(("settings", "repeats"), [(2, 10), (5, 10), (10, 20)])
def test_with_no_true_difference_a_lead_is_seldom_claimed(settings, repeats, paired):
    found = simulate(500, [0] * settings, repeats, paired)
    # Two standard errors above 5%.
    assert share(bool(each.behind) for each in found) <= 0.07


def test_one_bad_setting_does_not_make_a_winner_among_the_equal_ones():
    found = list(simulate(150, [0] * 9 + [9], 16))
    assert share(each.behind != [9] for each in found) <= 0.07


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("settings", [2, 5, 10])
def test_a_large_true_difference_is_found(settings, paired):
    found = simulate(40, [-4] + [0] * (settings - 1), 10, paired)
    assert share(each.leader == 0 and len(each.behind) == settings - 1 for each in found) >= 0.9


def test_holms_correction_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


def test_the_least_repeats_by_hand():
    assert [repeats_needed(settings, True) for settings in (2, 5, 10)] == [6, 8, 9]
    assert [repeats_needed(settings, False) for settings in (2, 10)] == [4, 6]


def test_p_values_of_a_unanimous_order():
    [table] = tables(repeated(np.arange(1, 11) * np.c_[[1, 1.1, 1.2]]))
    assert table.comparison.overall_p == pytest.approx(np.exp(-10))  # χ² = 20, on 2 degrees
    assert table.comparison.p_values == pytest.approx({1: 4 / 1024, 2: 4 / 1024})
    assert verdict(table).startswith("Clear winner: population 10 ")
    assert any("splits overlap" in note for note in caveats(table))


def test_the_interval_is_students_and_counts_each_split_once():
    values = [1.0, 2.0, 4.0, 7.0]
    [table] = tables(repeated([values]))
    assert table.interval(table.rows[0])[1] == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval().high
    )
    assert table.rows[0].spread.sd == pytest.approx(7**0.5)
    seeded = {(i, None, seed): value for i, value in enumerate(values) for seed in range(9)}
    assert spread(seeded).margin == pytest.approx(table.rows[0].spread.margin)


@pytest.mark.parametrize(
    ("factors", "repeats", "opening"),
    [
        ([1, 2], 1, "Too few repeats"),
        ([1, 2], 5, "Too few repeats"),
        ([1, 2], 6, "Clear winner"),
        ([1, 1, 1], 10, "No clear winner"),
        ([1, 1, 2], 10, "No single winner"),
    ],
)
def test_the_verdict_says_what_can_be_told(factors, repeats, opening):
    [table] = tables(repeated(np.arange(1, repeats + 1) * np.c_[factors]))
    assert verdict(table).startswith(opening)


def test_higher_is_better_for_r2():
    [table] = tables(repeated(np.arange(1, 9) * np.c_[[1.1, 1]]), metrics=("r2",))
    assert verdict(table).startswith("Clear winner: population 20 has the best mean test R²")


def test_seeds_that_change_nothing_are_no_evidence():
    [table] = tables(repeated([[1] * 20, [2] * 20]))
    assert verdict(table).startswith("Too few repeats")


def test_seeds_on_one_split_speak_of_that_split_only():
    [table] = tables(repeated(np.arange(1, 9) * np.c_[[1, 2]], "seed"))
    assert verdict(table).startswith("Clear winner")
    assert any("on one split" in note for note in caveats(table))


def test_many_seeds_do_not_multiply_the_splits():
    runs = [
        run({POPULATION: size, "split.seed": split, "seed": seed}, size + split + seed / size)
        for size in (4, 5)
        for split in range(6)
        for seed in range(5)
    ]
    assert tables(runs)[0].comparison.p_values == {1: pytest.approx(2 / 64)}


def test_the_luck_of_a_split_is_not_credited_to_the_setting_that_had_it():
    runs = [
        run({POPULATION: size, "split.seed": size, "seed": seed}, size + seed / 100)
        for size in (4, 5)
        for seed in range(20)
    ]
    assert verdict(tables(runs)[0]).startswith("Too few repeats")


def test_a_missing_run_leaves_the_others_paired():
    found = tables(repeated(np.arange(1, 11) * np.c_[[1, 1.1]])[:-1])[0].comparison
    assert (found.paired, found.repeats) == (True, 9)

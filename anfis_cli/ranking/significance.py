"""Whether the setting with the best mean differs from the others by more than chance."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from statistics import fmean
from typing import Any

LEVEL = 0.05
# With fewer repeats the chi-squared law is a poor guide to Friedman's statistic.
_FRIEDMAN_REPEATS = 5

Losses = dict[tuple[Any, ...], float]
"""One setting's results, by (split seed, fold, training seed)."""


@dataclass(frozen=True)
class Spread:
    sd: float
    margin: float
    """Half the width of the 95% confidence interval of the mean."""


@dataclass(frozen=True)
class Comparison:
    leader: int
    paired: bool
    repeats: int
    """How many distinct repeats of each setting the tests could use."""
    needed: int
    """With fewer, not even a leader that wins every repeat could pass Holm's correction."""
    splits: int
    """How many splits those repeats cover."""
    over_splits: bool
    """Whether each repeat has a split of its own."""
    overall_p: float | None = None
    """Of Friedman's or the Kruskal–Wallis test, for three settings or more."""
    p_values: dict[int, float] = field(default_factory=dict)
    """Holm-corrected, against the leader. Empty unless the overall test found a difference."""
    behind: list[int] = field(default_factory=list)
    """The settings that the leader beats by more than chance."""


def spread(sample: Losses) -> Spread | None:
    """The interval counts each split once, since runs on one split share its luck."""
    if len(sample) < 2:
        return None
    from scipy.special import stdtrit

    by_split = _split_means(sample)
    units = list((by_split if len(by_split) > 1 else sample).values())
    quantile = float(stdtrit(len(units) - 1, 1 - LEVEL / 2))
    return Spread(_sd(list(sample.values())), quantile * _sd(units) / math.sqrt(len(units)))


def repeats_needed(settings: int, paired: bool) -> int:
    """The least number of repeats whose smallest two-sided p-value survives Holm's correction."""
    return next(
        n
        for n in count(2)
        if 2 * (settings - 1) / (2**n if paired else math.comb(2 * n, n)) <= LEVEL
    )


def holm(p_values: list[float]) -> list[float]:
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for step, position in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - step) * p_values[position])
        corrected[position] = min(1.0, highest)
    return corrected


def compare(samples: list[Losses], leader: int, may_pair: bool = True) -> Comparison:
    """Test the leader against each other setting. Lower values are better."""
    columns, paired, splits, over_splits = _repeats_to_test(samples, may_pair)
    repeats, needed = min(map(len, columns)), repeats_needed(len(samples), paired)
    overall_p = None
    if len(columns) > 2 and repeats >= min(needed, _FRIEDMAN_REPEATS):
        overall_p = _overall_p(columns, paired)
    p_values, behind = {}, []
    if repeats >= needed and (overall_p is None or overall_p <= LEVEL):
        others = [position for position in range(len(columns)) if position != leader]
        tests = [_pair_test(columns[leader], columns[other], paired) for other in others]
        p_values = dict(zip(others, holm([p for p, _ in tests]), strict=True))
        behind = [
            other
            for other, (_, ahead) in zip(others, tests, strict=True)
            if ahead and p_values[other] <= LEVEL
        ]
        behind = _confirmed(columns, paired, behind)
    return Comparison(
        leader, paired, repeats, needed, splits, over_splits, overall_p, p_values, behind
    )


def _confirmed(columns: list[list[float]], paired: bool, behind: list[int]) -> list[int]:
    """Those of `behind` that also stand out, in the overall test, from the leader's equals.

    The leader was picked for its luck too. One bad setting lets the first overall test pass, and
    without this the luckiest of nine equal ones would beat the unluckiest about one time in eight.
    """
    behind = sorted(behind, key=lambda position: fmean(columns[position]))
    level = [column for position, column in enumerate(columns) if position not in behind]
    while len(level) > 1 and behind and _overall_p([*level, columns[behind[0]]], paired) > LEVEL:
        level.append(columns[behind.pop(0)])
    return sorted(behind)


def _repeats_to_test(
    samples: list[Losses], may_pair: bool
) -> tuple[list[list[float]], bool, int, bool]:
    """Each setting's values, whether they are paired, their splits, and whether one split each.

    A split is the unit, with its training seeds averaged. Where the shared splits are too few,
    single runs are the unit, and the answer then holds for those splits alone.
    """
    by_split = [_split_means(sample) for sample in samples]
    splits, runs = _shared_keys(by_split), _shared_keys(samples)
    same_splits = all(len(sample) == len(splits) for sample in by_split)
    same_runs = all(len(sample) == len(runs) for sample in samples)
    needed = repeats_needed(len(samples), paired=True)
    if may_pair:
        split_rows, run_rows = _paired_rows(by_split, splits), _paired_rows(samples, runs)
        runs_decide = same_runs or len(run_rows) >= needed
        if len(split_rows) >= needed or (runs_decide and len(run_rows) <= len(split_rows)):
            return _columns(split_rows), True, len(split_rows), True
        if runs_decide:
            return _columns(run_rows), True, len({key[:2] for key in runs}), False
    fewest = min(map(len, by_split))
    if may_pair and same_splits and len(splits) < min(map(len, samples)):
        return [sorted(set(sample.values())) for sample in samples], False, fewest, False
    return [sorted(set(sample.values())) for sample in by_split], False, fewest, True


def _split_means(sample: Losses) -> Losses:
    by_split = defaultdict(list)
    for key, value in sample.items():
        by_split[key[:2]].append(value)
    return {split: fmean(values) for split, values in by_split.items()}


def _shared_keys(samples: list[Losses]) -> set[tuple[Any, ...]]:
    return set(samples[0]).intersection(*samples)


def _paired_rows(samples: list[Losses], keys: set[tuple[Any, ...]]) -> list[tuple[float, ...]]:
    # A seed that changes nothing, such as that of an unshuffled split, is no new evidence.
    return sorted({tuple(sample[key] for sample in samples) for key in keys})


def _columns(rows: list[tuple[float, ...]]) -> list[list[float]]:
    return [list(column) for column in zip(*rows, strict=True)]


def _sd(values: list[float]) -> float:
    mean = fmean(values)
    return math.hypot(*(value - mean for value in values)) / math.sqrt(len(values) - 1)


def _overall_p(columns: list[list[float]], paired: bool) -> float:
    from scipy import stats

    if all(column == columns[0] for column in columns):
        return 1.0
    return float((stats.friedmanchisquare if paired else stats.kruskal)(*columns).pvalue)


def _pair_test(leader: list[float], other: list[float], paired: bool) -> tuple[float, bool]:
    """The two-sided p-value, and whether the ranks favour the leader, as its mean does."""
    from scipy import stats

    if not paired:
        one_sided = stats.mannwhitneyu(leader, other, alternative="less").pvalue
    elif differences := [a - b for a, b in zip(leader, other, strict=True) if a != b]:
        one_sided = stats.wilcoxon(differences, alternative="less").pvalue
    else:
        return 1.0, False
    return (2 * float(one_sided), True) if one_sided < 0.5 else (1.0, False)

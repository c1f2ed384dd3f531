"""Whether the setting with the best mean differs from the others by more than chance.

Splits of one table share rows, so their results are correlated. Nadeau and Bengio ("Inference for
the generalization error", 2003) correct the variance of their mean from s² / J to
s² · (1 / J + held-out rows / training rows).
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

LEVEL = 0.05
LEAST_REPEATS = 3
# The published term allows for a row being tested again. A model that follows single rows also
# repeats their luck by training on them, and the term alone then finds too many false winners.
OVERLAP_FACTOR = 2


@dataclass(frozen=True)
class Sample:
    """One setting's results. Lower is better."""

    losses: dict[Hashable, list[float]]
    """By split, one for each training seed."""
    held_out_ratio: float
    """Scored rows per training row."""

    @classmethod
    def of(cls, results: Sequence[tuple[Hashable, float]], held_out_ratio: float) -> "Sample":
        losses = defaultdict(list)
        for split, loss in results:
            losses[split].append(loss)
        return cls(dict(losses), held_out_ratio)

    def split_means(self) -> dict[Hashable, float]:
        """Runs on one split share its luck, so they count once."""
        return {split: fmean(losses) for split, losses in self.losses.items()}


@dataclass(frozen=True)
class Comparison:
    paired: bool
    repeats: int
    """How many distinct splits of each setting the tests could use."""
    p_values: dict[int, float] = field(default_factory=dict)
    """Against the best setting, with Holm's correction. Empty if the repeats are too few."""
    behind: list[int] = field(default_factory=list)
    """The settings that the best one beats by more than chance."""
    ahead: list[int] = field(default_factory=list)
    """Those that beat it by more than chance, as a baseline can."""


@dataclass(frozen=True)
class _Estimate:
    mean: float
    variance: float
    """Of the mean."""
    degrees: float
    """Of freedom."""


def margin(sample: Sample) -> float | None:
    """Half the width of the 95% confidence interval. One split cannot give one."""
    values = _distinct_means(sample)
    if len(values) < 2:
        return None
    from scipy.special import stdtrit

    estimate = _estimate(values, sample.held_out_ratio)
    return float(stdtrit(estimate.degrees, 1 - LEVEL / 2)) * math.sqrt(estimate.variance)


def compare(
    samples: list[Sample], best: int, may_pair: bool = True, family: int | None = None
) -> Comparison:
    """Test the best setting against each other one, by the corrected t-test.

    `family` is the number of tests that could have been made, if that is not one for each pair.
    """
    by_split = [sample.split_means() for sample in samples]
    shared = set(by_split[0]).intersection(*by_split) if may_pair else set()
    # A split that only repeats another one is no new evidence.
    rows = sorted({tuple(means[split] for means in by_split) for split in shared})
    if len(rows) >= LEAST_REPEATS or all(len(means) == len(shared) for means in by_split):
        paired, repeats = True, len(rows)
    else:
        paired, repeats = False, min(len(_distinct_means(sample)) for sample in samples)
    if repeats < LEAST_REPEATS:
        return Comparison(paired, repeats)
    if paired:
        ratio = max(sample.held_out_ratio for sample in samples)
        leads = [
            _estimate([row[other] - row[best] for row in rows], ratio)
            for other in range(len(samples))
        ]
    else:
        each = [_estimate(_distinct_means(sample), sample.held_out_ratio) for sample in samples]
        leads = [_welch_difference(other, each[best]) for other in each]
    tested = {other: lead for other, lead in enumerate(leads) if other != best}
    # The best was picked from these results, so any pair could have been the one tested.
    family = family or math.comb(len(samples), 2)
    corrected = holm([_p_value(lead) for lead in tested.values()], family)
    p_values = dict(zip(tested, corrected, strict=True))
    clear = [other for other in tested if p_values[other] <= LEVEL]
    behind = [other for other in clear if leads[other].mean > 0]
    return Comparison(paired, repeats, p_values, behind, sorted(set(clear) - set(behind)))


def behind_on_one_split(samples: list[Sample], best: int) -> list[int]:
    """If all runs share one split: the settings that trail by more than the seeds' scatter."""
    if len({split for sample in samples for split in sample.losses}) > 1:
        return []
    by_seed = [
        Sample.of(list(enumerate(losses)), held_out_ratio=0)
        for sample in samples
        for losses in sample.losses.values()
    ]
    return compare(by_seed, best).behind


def holm(p_values: list[float], family: int) -> list[float]:
    """Holm's correction for `family` tests, of which those that are not given count as failed."""
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for step, position in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (family - step) * p_values[position])
        corrected[position] = min(1.0, highest)
    return corrected


def standard_deviation(values: list[float]) -> float:
    mean = fmean(values)
    return math.hypot(*(value - mean for value in values)) / math.sqrt(len(values) - 1)


def _distinct_means(sample: Sample) -> list[float]:
    return sorted(set(sample.split_means().values()))


def _estimate(values: list[float], held_out_ratio: float) -> _Estimate:
    factor = 1 / len(values) + OVERLAP_FACTOR * held_out_ratio
    return _Estimate(fmean(values), factor * standard_deviation(values) ** 2, len(values) - 1)


def _welch_difference(first: _Estimate, second: _Estimate) -> _Estimate:
    variance = first.variance + second.variance
    share = first.variance / variance if variance else 0.5
    degrees = 1 / (share**2 / first.degrees + (1 - share) ** 2 / second.degrees)
    return _Estimate(first.mean - second.mean, variance, degrees)


def _p_value(lead: _Estimate) -> float:
    """Two-sided."""
    from scipy.special import stdtr

    if not lead.variance:
        return 0.0 if lead.mean else 1.0
    return 2 * float(stdtr(lead.degrees, -abs(lead.mean) / math.sqrt(lead.variance)))

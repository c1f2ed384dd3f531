"""From all the designs that were tried to the few that are shown."""

import numpy as np

from anfis_cli.arrays import Floats, Indices


def distinct_best(designs: Floats, costs: Floats, least_steps: Floats, count: int) -> Indices:
    """The best first. Each differs from every better one by the least step in some input."""
    left, chosen = np.argsort(costs, kind="stable"), list[int]()
    while len(left) and len(chosen) < count:
        chosen.append(left[0])
        left = left[(np.abs(designs[left] - designs[left[0]]) > least_steps).any(axis=1)]
    return np.array(chosen, int)


def pareto_front(costs: Floats) -> Indices:
    """The rows that no other matches in every cost and beats in one, by the first cost.

    Of rows with equal costs, it keeps the first.
    """
    left, front = np.lexsort(costs.T[::-1]), list[int]()
    while len(left):
        front.append(left[0])
        left = left[(costs[left] < costs[left[0]]).any(axis=1)]
    return np.array(front, int)


def spread_out(costs: Floats, count: int) -> Indices:
    """Rows of a front, in its order: each cost's best, then the farthest from those chosen."""
    scaled = costs / np.ptp(costs, axis=0).clip(1e-300)
    ends, distances = list(dict.fromkeys(costs.argmin(axis=0))), np.full(len(costs), np.inf)
    chosen: list[int] = []
    for turn in range(min(count, len(costs))):
        chosen.append(ends[turn] if turn < len(ends) else int(distances.argmax()))
        distances = np.minimum(distances, np.linalg.norm(scaled - scaled[chosen[-1]], axis=1))
    return np.sort(chosen)

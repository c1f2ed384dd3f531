"""The best designs for a question, or why there is none."""

from dataclasses import dataclass, replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.design.goals import Objective, Sum
from anfis_cli.design.observed import ObservedRows, observed_rows
from anfis_cli.design.search import Question, Search
from anfis_cli.design.selection import distinct_best, pareto_front, spread_out
from anfis_cli.design.space import Stretch
from anfis_cli.design.surrogates import Surrogates
from anfis_cli.errors import InputError
from anfis_cli.text.wording import figure

_DISTINCT = 0.1
"""Designs that differ by less than this share of each range are one design."""


@dataclass(frozen=True)
class Answer:
    question: Question
    outcomes: Floats
    """Of the designs to show, the best in the first objective first."""
    front: Floats
    """The outcomes that no other beats. For one objective, that is the best."""
    observed: ObservedRows
    """The table's rows that meet the constraints."""
    tried: int
    is_exhaustive: bool

    @property
    def best_rows(self) -> ObservedRows:
        """For each objective, as observed. None where no row meets the constraints."""
        costs = self.question.costs(self.observed.outcomes)
        front = pareto_front(costs)
        best = dict.fromkeys(front[costs[front].argmin(axis=0)]) if len(front) else {}
        return self.observed.subset(np.array(list(best), int))


def best_designs(surrogates: Surrogates, question: Question, count: int) -> Answer:
    observed, width = observed_rows(surrogates), len(surrogates.inputs)
    comparable = question.violations(observed.outcomes) == 0
    comparable &= ~np.isnan(observed_costs := question.costs(observed.outcomes)).any(axis=1)
    known = observed.outcomes[np.lexsort((observed_costs[:, 0], ~comparable)), :width]
    known = known[~np.isnan(known).any(axis=1)]
    search = _searched(surrogates, question, known)
    if not len(outcomes := search.feasible):
        raise InputError(_why_none(surrogates, question, known, search.is_exhaustive))
    costs = question.costs(outcomes)
    front = pareto_front(costs)
    if len(question.objectives) > 1:
        shown = front[spread_out(costs[front], count)]
    else:
        steps = np.zeros(width)
        for each in search.space.dimensions:
            if isinstance(each, Stretch):
                steps[each.position] = _DISTINCT * (each.high - each.low)
        shown = distinct_best(outcomes[:, :width], costs[:, 0], steps, count)
    return Answer(
        question,
        surrogates.outcomes(outcomes[shown, :width]),
        outcomes[front],
        observed.subset(comparable),
        search.tried,
        search.is_exhaustive,
    )


def _searched(surrogates: Surrogates, question: Question, known: Floats) -> Search:
    search = Search(surrogates, question)
    search.run(known)
    return search


def _why_none(surrogates: Surrogates, question: Question, known: Floats, is_sure: bool) -> str:
    """Names a set of constraints that conflict, from which none can be dropped."""

    def feasible(texts: list[str], objective: Objective = question.objectives[0]) -> Floats:
        kept = [each for each in question.constraints if each.text in texts]
        smaller = replace(question, objectives=[objective], constraints=kept)
        return _searched(surrogates, smaller, known).feasible

    conflict = list(dict.fromkeys(each.text for each in question.constraints))
    for text in conflict.copy():
        if not len(feasible(others := [each for each in conflict if each != text])):
            conflict = others
    none = "no design" if is_sure else "the search found no design that"
    if not conflict:
        return f"{none} keeps the patterns of the training rows. See --allow-unusual and --free."
    message = f"{none} meets {' together with '.join(f'{each!r}' for each in conflict)}."
    last = next(each for each in question.constraints if each.text == conflict[-1])
    columns = [surrogates.columns[j] for j in last.sum.weights]
    if len(columns) == 1 and not columns[0].levels:
        (position,), name = last.sum.weights, columns[0].name
        ends = (Objective(name, Sum({position: 1.0}), maximize) for maximize in (False, True))
        values = np.concatenate([feasible(conflict[:-1], each)[:, position] for each in ends])
        if len(values):
            given = "Without the last, " * (len(conflict) > 1) or "Among the possible designs, "
            message += f" {given}{name} {_reach(np.unique(values))}."
    sums = (each.sum.weights.keys() for each in question.constraints if each.text in conflict)
    if len(conflict) > 1 and len(columns) == 1 and all(e == last.sum.weights.keys() for e in sums):
        return message
    return (
        f"{message} Designs keep to the training rows' ranges and combinations. --free "
        "NAME=LOW:HIGH gives an input another range, and --allow-unusual allows any combination."
    )


def _reach(values: Floats) -> str:
    if len(values) <= 8:
        return f"is {' or '.join(figure(each, 6) for each in values)}"
    return f"goes from {figure(values[0], 4)} to {figure(values[-1], 4)}"

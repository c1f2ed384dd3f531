"""A small tree that imitates a model which is too large to read."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.explain.influence import LARGE, RARE
from anfis_cli.explain.premises import counted
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.variables import Number, column_spans, encode
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.trees.cost import TreeCost
from anfis_cli.training.trees.descent import descend_faithfully, solve_lines
from anfis_cli.training.trees.growing import grow, pruned
from anfis_cli.training.trees.lines import forward_selection
from anfis_cli.training.trees.tree import Tree

MOST_RULES = 8
_LONGEST_LINE, _TERM_SHARE = 16, 0.001
"""One rule alone may have this many terms, each explaining this share of the variance."""
_SLACK, _NEGLIGIBLE = 1.1, 0.001
"""Fewer rules win if they leave at most this multiple of the least unexplained share, plus this."""
_CHOICE = 1.5
"""A parameter that was picked from many counts as this many."""
_HELD_OUT_EVERY, _DESCENT_STEPS = 5, 6
_WANTED_ROWS, _MOST_COPIES, _FEW_VALUES, _MOVE = 3000, 24, 15, 0.35
_RARE_LEVELS, _COPIED_ROWS, _ENOUGH_ROWS = 3, 100, 3
_SHARP = 30.0
"""A log slope at which an edge is a step."""


def imitate(model: Model, sample: Floats) -> tuple[Model, Indices]:
    """An unwarped tree, and the rows of `sample` that it was not fitted to."""
    inputs = tuple(
        replace(each, warp=None, reach=None) if isinstance(each, Number) else each
        for each in model.inputs
    )
    held_out = _held_out(encode(model.inputs, sample))
    rows = np.delete(sample, held_out, axis=0)
    for j, each in enumerate(model.inputs):
        if isinstance(each, Number):
            rows[:, j] = np.where(np.isnan(rows[:, j]), np.nan, counted(each, rows[:, j]))
    rows = _with_neighbours(model, rows)
    predicted = model.predict(rows)
    target = Number(model.target.name, float(predicted.min()), float(predicted.max()))
    encoded = EncodedRows(inputs, encode(inputs, rows), target.encode(predicted), target)
    trees = list(_candidates(encoded))
    unexplained = np.array([_unexplained(tree, encoded) for tree in trees])
    smallest = trees[np.argmax(unexplained <= _SLACK * unexplained.min() + _NEGLIGIBLE)]
    rules = _with_rare_levels(smallest.rules, model, rows, encoded)
    return Model(inputs, target, (Ensemble((rules,)),)), held_out


def _held_out(columns: Floats) -> Indices:
    """Equal rows stay together."""
    distinct, cases = np.unique(columns, axis=0, return_inverse=True)
    order = np.random.default_rng(0).permutation(len(distinct))
    return np.flatnonzero(np.isin(cases.ravel(), order[1::_HELD_OUT_EVERY]))


def _with_neighbours(model: Model, rows: Floats) -> Floats:
    """The model can answer for any row, so a small table is made up with rows near its own.

    Inputs with few values keep them. The others move by a part of the difference between two rows,
    so that inputs which move together still do.
    """
    moving = [
        j
        for j, each in enumerate(model.inputs)
        if not each.levels and len(np.unique(rows[:, j])) > _FEW_VALUES
    ]
    copies = min(_WANTED_ROWS // len(rows) - 1, _MOST_COPIES)
    if not moving or copies < 1:
        return rows
    made, generator = np.tile(rows, (copies, 1)), np.random.default_rng(0)
    first, second = rows[generator.integers(len(rows), size=(2, len(made)))][..., moving]
    moved = made[:, moving] + _MOVE * np.nan_to_num(first - second)
    ends = np.nanmin(rows[:, moving], axis=0), np.nanmax(rows[:, moving], axis=0)
    made[:, moving] = moved.clip(*ends)
    return np.vstack([rows, made])


def _with_rare_levels(
    rules: TreeRules, model: Model, rows: Floats, encoded: EncodedRows
) -> TreeRules:
    """Few rows, or none, decide nothing in a fit. Give each line their largest effects even so."""
    copied, missed = np.random.default_rng(0).permutation(rows)[:_COPIED_ROWS], {}
    for j, span in enumerate(column_spans(model.inputs)):
        for level, column in enumerate(range(span.start, span.stop)):
            real = encoded.columns[:, column] == 1
            if not model.inputs[j].levels or real.mean() > RARE:
                continue
            tried = np.vstack([rows[real], copied])
            tried[:, j] = level
            columns = encode(encoded.variables, tried)
            errors = encoded.target.encode(model.predict(tried)) - _literal(rules, columns)
            is_real, amounts = np.arange(len(tried)) < real.sum(), np.zeros(len(rules))
            for k in np.unique(own := rules.applying(columns)):
                # Copies may be unlike any real row, so real ones decide where there are some.
                deciding = (own == k) & (is_real | (is_real[own == k].sum() < _ENOUGH_ROWS))
                amounts[k] = errors[deciding].mean()
            missed[column] = amounts * (np.abs(amounts) > LARGE * encoded.targets.std())
    lines = rules.consequents.copy()
    for column in sorted(missed, key=lambda column: -np.abs(missed[column]).sum())[:_RARE_LEVELS]:
        lines[:, column] += missed[column]
    return replace(rules, consequents=lines)


def _candidates(rows: EncodedRows) -> Iterator[Tree]:
    """In order of size."""
    for tree, cost in islice(grow(rows), MOST_RULES):
        if len(tree.leaves) == 1:
            yield _long_line(tree, cost)
            continue
        tree = descend_faithfully(tree, cost, _DESCENT_STEPS)
        # The rules will be read as sharp, so that is how their lines are fitted.
        sharp = pruned(replace(tree, log_slopes=np.full_like(tree.log_slopes, _SHARP)), cost)
        if len(np.unique(sharp.rules.applying(rows.columns))) == len(tree.leaves):
            yield replace(sharp, log_slopes=tree.log_slopes)


def _long_line(stump: Tree, cost: TreeCost) -> Tree:
    values = np.vstack([cost.design, cost.targets])
    gram, terms = values @ values.T, np.zeros_like(stump.terms)
    chosen = forward_selection(gram, _LONGEST_LINE, 1.0, cost.ridges.mean() + 1e-6)
    total = left = cost.targets.var()
    terms[0, -1] = True
    line = solve_lines(replace(stump, terms=terms.copy(), lines=0 * stump.lines), cost)
    for column in chosen:
        terms[0, column] = True
        longer = solve_lines(replace(line, terms=terms.copy()), cost)
        error = np.var(cost.targets - longer.predict(cost.design))
        if left - error <= _TERM_SHARE * total:
            terms[0, column] = False
        else:
            line, left = longer, error
    return line


def _unexplained(tree: Tree, rows: EncodedRows) -> float:
    """The share of the variance that it would miss on new rows, by Akaike's correction."""
    errors = _literal(tree.rules, rows.columns) - rows.targets
    freedom = min(_CHOICE * (tree.terms.sum() + 2 * len(tree.thresholds)) / len(errors), 5)
    return float(np.mean(errors**2) / (rows.targets.var() + 1e-12) * np.exp(2 * freedom))


def _literal(rules: TreeRules, columns: Floats) -> Floats:
    return rules.proposals(columns)[rules.applying(columns), np.arange(len(columns))]

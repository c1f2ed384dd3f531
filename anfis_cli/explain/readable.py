"""A few rules that a person can read, for any model: its own, or those of an imitation.

`sample` is rows × inputs of the training data, as `Model.predict` takes them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.explain.imitation import imitate
from anfis_cli.explain.lines import Line, read_line
from anfis_cli.explain.premises import Gap, Premise, fits, number_text, read_premises
from anfis_cli.explain.thresholds import with_round_thresholds
from anfis_cli.model.conditions import SIGMOID
from anfis_cli.model.metrics import rmse
from anfis_cli.model.model import Model
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.model.variables import GAP_LEVEL, Number
from anfis_cli.runs.run import SAMPLE_ROWS, Run
from anfis_cli.tables.column import PERCENT
from anfis_cli.text.numbers import rounded
from anfis_cli.text.wording import Units, one_line, with_unit

MOST_OWN_RULES = 16
"""A larger tree is imitated like any other large model."""
_ROUNDING = 0.005
"""Of the predictions' standard deviation: the most by which rounding moves a printed line."""
_POOR_FIDELITY = 0.9


@dataclass(frozen=True)
class ReadableRule:
    number: int
    """From 1, in the tree's order."""
    premise: Premise
    line: Line
    printed: Line
    """The same line with few digits."""
    share: float
    """Of the training rows."""
    typical: float | None
    """The model's median prediction for those rows. None if there are none."""
    error: float | None
    """The RMSE of the line against their observed values, if those were given."""

    @property
    def needs_gap(self) -> bool:
        """Whether no complete row reaches it."""
        return any(each.needs_gap for each in self.premise)

    def conditions(self, units: Units) -> list[str]:
        return [each.text(units) for each in self.premise]

    def sentence(self, target: str, units: Units) -> str:
        start = f"If {' and '.join(self.conditions(units))}, then" if self.premise else "Always,"
        return " ".join([start, one_line(target), "=", *self.printed.terms()])

    @property
    def share_text(self) -> str:
        if not self.share:
            return "no training row"
        return f"{100 * self.share:{'.0f' if self.share >= 0.0095 else '.1g'}}% of rows"

    def statistics(self) -> str:
        typical = "" if self.typical is None else f", typically {rounded(self.typical, 3)}"
        error = "" if self.error is None else f", training RMSE {rounded(self.error, 2)}"
        return self.share_text + typical + error

    def to_json(self, target: str, units: Units) -> dict[str, Any]:
        marks = [each for each in self.premise if isinstance(each, Gap)]
        return {
            "if": [each.to_json() for each in self.premise if not isinstance(each, Gap)],
            "then": self.line.to_json(),
            "gaps": {
                "if": [each.to_json() for each in marks],
                "amounts": self.line.by_name(self.line.gaps),
            },
            **{key: getattr(self, key) for key in ("number", "share", "typical", "error")},
            "sentence": self.sentence(target, units),
        }


@dataclass(frozen=True)
class Readable:
    """Read as sharp conditions, exactly one rule fits any row."""

    model: Model
    rules: tuple[ReadableRule, ...]
    is_model: bool
    """False if the rules only summarise the model."""
    fidelity: float
    """The R² of `values` against the model's predictions. An imitation's is on rows new to it."""

    def applying(self, rows: Floats) -> Indices:
        """Each row's position in `rules`; −1 if it lacks a category that decides the matter."""
        fitting = np.array([fits(rule.premise, rows) for rule in self.rules])
        return np.where(fitting.any(axis=0), fitting.argmax(axis=0), -1)

    def values(self, rows: Floats) -> Floats:
        lines = [*(rule.line.values(rows) for rule in self.rules), np.full(len(rows), np.nan)]
        return np.array(lines)[self.applying(rows), np.arange(len(rows))]

    def introduction(self) -> str:
        """How to use the rules, and how far to trust them."""
        alone = len(self.rules) == 1
        # Rounded down, so that only a perfect match reads as 1.
        fidelity = f"R² {np.floor(1000 * self.fidelity + 1e-6) / 1000:.3f}"
        if alone and self.is_model:
            return "The model is this one equation."
        how = "" if alone else "Find the one rule that fits your case, and work out its equation. "
        if self.is_model:
            return (
                f"{how}The model does the same, but blends neighbouring rules near a threshold; "
                f"the two agree with {fidelity}."
            )
        advice = " That is only a rough guide." * (self.fidelity < _POOR_FIDELITY)
        return (
            f"{how}This is a summary, fitted to imitate the model; on rows that it was not "
            f"fitted to, the two agree with {fidelity}.{advice}"
        )

    def notes(self, sample: Floats, units: Units) -> list[str]:
        """What else a calculation by hand needs, for rows like those of the `sample`."""
        used = {each.position for rule in self.rules for each in rule.premise}
        for rule in self.rules:
            used.update(rule.printed.slopes, rule.printed.levels)
        notes = [
            note
            for j in sorted(used)
            for note in _input_notes(self.model.inputs[j], sample[:, j], units)
        ]
        (low, high), values = self.model.bounds, self.values(sample)
        if low is not None and (values < low).any():
            notes.append(f"A result below {number_text(low)} counts as {number_text(low)}.")
        if high is not None and (values > high).any():
            notes.append(f"A result above {number_text(high)} counts as {number_text(high)}.")
        return notes

    def to_json(self, units: Units) -> dict[str, Any]:
        target = self.model.target.name
        numbers = [each for each in self.model.inputs if isinstance(each, Number)]
        return {
            "is_model": self.is_model,
            "fidelity": self.fidelity,
            "rules": [rule.to_json(target, units) for rule in self.rules if not rule.needs_gap],
            "gap_rules": [rule.to_json(target, units) for rule in self.rules if rule.needs_gap],
            "fills": {each.name: each.fill for each in numbers if self.model.takes_gaps},
            "limits": {each.name: each.limits for each in numbers if each.limits},
        }


def readable_rules(
    model: Model, sample: Floats, observed: Floats | None = None, most: int = MOST_OWN_RULES
) -> Readable:
    """`observed` are the sample's targets, NaN where unknown. A tree of up to `most` is kept."""
    tree = _own_tree(model)
    is_model = tree is not None and len(tree) <= most
    unwarped = model
    measured: Indices = np.arange(len(sample))
    if tree is None or not is_model:
        unwarped, held_out = imitate(model, sample)
        tree, measured = _own_tree(unwarped), held_out if len(held_out) else measured
        assert tree
    predicted = model.predict(sample)
    observed = np.full(len(sample), np.nan) if observed is None else observed
    tolerance = _ROUNDING * (predicted.std() or 1 / model.target.gain)
    premises = read_premises(tree.premises, unwarped.inputs, model.inputs)
    rules = []
    for k, premise in enumerate(with_round_thresholds(premises, sample)):
        line = read_line(tree.consequents[k], unwarped, model.inputs, premise, sample)
        own = fits(premise, sample)
        known = own & ~np.isnan(observed)
        rules.append(
            ReadableRule(
                number=k + 1,
                premise=premise,
                line=line,
                printed=line.rounded(premise, tolerance),
                share=float(own.mean()),
                typical=float(np.median(predicted[own])) if own.any() else None,
                error=rmse(observed[known], model.bounded(line.values(sample[known])))
                if known.any()
                else None,
            )
        )
    readable = Readable(model, tuple(rules), is_model, np.nan)
    errors = (readable.values(sample) - predicted)[measured]
    variance = predicted[measured].var() or predicted.var() or 1 / model.target.gain**2
    unexplained = np.mean(errors[~np.isnan(errors)] ** 2) if np.isfinite(errors).any() else variance
    return replace(readable, fidelity=float(1 - unexplained / variance))


def sample_targets(run: Run) -> Floats:
    """The observed values of `run.sample`. Those that the fit took for gross errors are NaN."""
    train = run.predictions["train"]
    is_error = np.isin(train.rows, [error.row for error in run.record.gross_errors])
    return np.where(is_error, np.nan, train.observed)[:: -(-len(train.rows) // SAMPLE_ROWS)]


def _own_tree(model: Model) -> TreeRules | None:
    """The model as one tree with straight lines in the user's units, if it is one."""
    if any(each.warp for each in (*model.inputs, model.target)):
        return None
    first, *others = model.members
    if all(len(each) == 1 for each in model.members) and not any(e.trim for e in model.ensembles):
        lines = (
            each.weight * np.mean([member.consequents for member in each.members], axis=0)
            for each in model.ensembles
        )
        return TreeRules(SIGMOID, ((),), np.sum(list(lines), axis=0))
    return first if isinstance(first, TreeRules) and first.shape.normalises and not others else None


def _input_notes(variable: Any, values: Floats, units: Units) -> Iterator[str]:
    name = one_line(variable.name)

    def text(value: float) -> str:
        return with_unit(variable.text(value), variable.name, units)

    if variable.levels:
        if np.isnan(values).any() and GAP_LEVEL not in variable.levels:
            yield f"A missing {name} counts as an equal share of each level."
        return
    if variable.unit == PERCENT:
        yield f"{name} is a fraction: 30% is 0.3."
    if (variable.unit == "h" or (variable.origin and variable.origin.part == "hour")) and np.any(
        values % 1 > 0
    ):
        yield f"{name} is in hours: 08:30 is 8.5."
    if np.isnan(values).any():
        yield f"A missing {name} counts as {text(variable.fill)}."
    low, high = variable.limits or (-np.inf, np.inf)
    if (values < low).any():
        yield f"{name} below {text(low)} counts as {text(low)}."
    if (values > high).any():
        yield f"{name} above {text(high)} counts as {text(high)}."

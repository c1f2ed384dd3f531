"""An answer as records, as the rows of a table, and as sentences."""

import csv
import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.design.answer import Answer
from anfis_cli.design.goals import Objective
from anfis_cli.design.surrogates import Surrogates
from anfis_cli.model.model import INTERVAL_COLUMNS
from anfis_cli.tables.writing import inert_text
from anfis_cli.text.numbers import rounded
from anfis_cli.text.wording import titled

_SIDE_BY_SIDE = 5
_FAR_BEYOND = 0.25
"""As a share of the target's training range."""


class Presentation:
    def __init__(self, surrogates: Surrogates, answer: Answer, level: float) -> None:
        self._surrogates, self._answer, self._level = surrogates, answer, level
        self._designs = answer.outcomes[:, : len(surrogates.inputs)]
        self._intervals = {
            each.model.target.name: each.intervals(self._designs, level) for each in surrogates
        }

    def headline(self) -> str:
        answer, question = self._answer, self._answer.question
        aims = " and ".join(
            f"the {'highest' if each.maximize else 'lowest'} {each.text}"
            for each in question.objectives
        )
        where = " and ".join(dict.fromkeys(each.text for each in question.constraints))
        shown = f"The best {len(answer.outcomes):,}"
        if len(question.objectives) > 1:
            shown = f"{len(answer.outcomes):,} of the {len(answer.front):,} on the Pareto front"
        tried = f"{answer.tried:,} designs that {question.optimizer.upper()} tried"
        if answer.is_exhaustive:
            tried = f"all {answer.tried:,} combinations"
        return f"For {aims}{f', where {where}' * bool(where)}.\n{shown}, from {tried}."

    def tables(self) -> Iterator[tuple[list[str], list[list[str]]]]:
        """Headers and rows. Designs are columns, a few to a table; rows of the data come last."""
        best = self._answer.best_rows
        columns = [
            (f"design {i + 1}", self._cells(o, i)) for i, o in enumerate(self._answer.outcomes)
        ]
        pages = [columns[i : i + _SIDE_BY_SIDE] for i in range(0, len(columns), _SIDE_BY_SIDE)]
        for row, outcome in zip(best.rows, best.outcomes, strict=True):
            pages[-1].append((f"row {row + 1}", self._cells(outcome, None)))
        for page in pages:
            titles, cells = zip(*page, strict=True)
            lines = zip(*cells, strict=True)
            yield ["", *titles], [[line[0][0], *(text for _, text in line)] for line in lines]

    def best_rows_sentence(self) -> str:
        rows = [f"{row + 1}" for row in self._answer.best_rows.rows]
        if not rows:
            return "The runs hold no row of the data that meets the constraints."
        if len(rows) == 1:
            return f"Row {rows[0]} is the best in the data, with its observed values."
        return f"Rows {', '.join(rows)} are the best in the data for each objective, as observed."

    def warnings(self) -> Iterator[str]:
        for surrogate in self._surrogates:
            yield from filter(None, [surrogate.model.interval_caveat(self._level)])
        for target in self._surrogates.targets:
            predicted = self._intervals[target.name].predicted
            excess = np.maximum(target.low - predicted, predicted - target.high)
            if excess.max() > _FAR_BEYOND * (target.high - target.low) > 0:
                yield (
                    f"A predicted {target.name} of {rounded(predicted[excess.argmax()])} is far "
                    f"beyond the training rows' {target.range_text}. Do not trust it or its "
                    "interval before you have tested the design."
                )
        for number, design in enumerate(self._designs, 1):
            if reasons := self._reasons(design):
                yield f"Design {number} is unusual: {'; '.join(reasons)}."

    def csv(self) -> str:
        lines = [
            self._inputs(design)
            | {
                f"{name}_{column}": value
                for name, values in self._targets(i).items()
                for column, value in values.items()
            }
            for i, design in enumerate(self._designs)
        ]
        text = io.StringIO()
        rows = [lines[0], *(line.values() for line in lines)]
        csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
        return text.getvalue()

    def json(self) -> dict[str, Any]:
        answer, question, best = self._answer, self._answer.question, self._answer.best_rows
        targets = list(enumerate(self._intervals, len(self._surrogates.inputs)))
        return {
            "objectives": [
                {"expression": each.text, "maximize": each.maximize} for each in question.objectives
            ],
            "constraints": list(dict.fromkeys(each.text for each in question.constraints)),
            "method": "enumeration" if answer.is_exhaustive else question.optimizer,
            "tried": answer.tried,
            "level": self._level,
            "designs": [
                self._record(outcome)
                | {"targets": self._targets(i), "unusual_because": self._reasons(self._designs[i])}
                for i, outcome in enumerate(answer.outcomes)
            ],
            "best_rows": [
                {"row": int(row) + 1, **self._record(outcome)}
                | {"observed": {name: _known(outcome[j].item()) for j, name in targets}}
                for row, outcome in zip(best.rows, best.outcomes, strict=True)
            ],
        }

    def _record(self, outcome: Floats) -> dict[str, Any]:
        values = [_value(each, outcome) for each in self._answer.question.objectives]
        return {"inputs": self._inputs(outcome), "objectives": values}

    def _inputs(self, design: Floats) -> dict[str, Any]:
        return {
            each.name: None if math.isnan(value) else each.plain(value)
            for each, value in zip(self._surrogates.inputs, design, strict=False)
        }

    def _targets(self, index: int) -> dict[str, dict[str, Any]]:
        return {
            name: {each: _known(getattr(found, each)[index].item()) for each in INTERVAL_COLUMNS}
            for name, found in self._intervals.items()
        }

    def _reasons(self, design: Floats) -> list[str]:
        reasons = (
            reason
            for each in self._surrogates
            if each.model.familiarity
            for reason in each.model.familiarity.reasons(
                each.model.inputs, each.own(design[None])[0]
            )
        )
        return list(dict.fromkeys(reasons))

    def _cells(self, outcome: Floats, index: int | None) -> list[tuple[str, str]]:
        """Each line's label and text, for a design or, without an index, for a row of the data."""
        surrogates, cells = self._surrogates, []
        for variable, value in zip(surrogates.columns, outcome.tolist(), strict=True):
            label = titled(variable.name, surrogates.units.get(variable.name))
            if not (found := self._intervals.get(variable.name)):
                cells.append((label, "–" if math.isnan(value) else variable.text(value)))
                continue
            cells.append((label, rounded(_known(value))))
            if not math.isnan(found.low[0]):
                ends = () if index is None else (found.low[index], found.high[index])
                interval = " to ".join(rounded(float(end)) for end in ends)
                cells.append((f"· {100 * self._level:g}% interval", interval))
        for each in self._answer.question.objectives:
            if list(each.sum.weights.values()) != [1] or each.sum.constant:
                cells.append((each.text, rounded(_value(each, outcome))))
        return cells


def _value(objective: Objective, outcome: Floats) -> float:
    return float(objective.sum.of(outcome[None])[0])


def _known(value: Any) -> Any:
    return None if math.isnan(value) else value


def _csv_cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else inert_text(value or "")

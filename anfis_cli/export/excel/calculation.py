"""One model as steps: from the typed inputs to the prediction, its interval and its check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.export.excel.entries import Entry
from anfis_cli.export.excel.patterns import is_broken
from anfis_cli.export.excel.reading import GAP, INVALID, add_status, add_value
from anfis_cli.export.excel.rules import RuleWriter
from anfis_cli.export.excel.sheets import Parameters, Step, Steps, constant, labels_of, span
from anfis_cli.export.handover import Handover
from anfis_cli.export.unscaled import Unscaled
from anfis_cli.model.model import Model
from anfis_cli.model.uncertainty import DEFAULT_LEVEL, Uncertainty
from anfis_cli.model.variables import GAP_LEVEL, Number, encode, marked_inputs
from anfis_cli.prediction.inputs import column_name

_PROBLEMS = ("missing", "outside the training range", "not valid")
"""From the status GAP on."""


@dataclass(frozen=True)
class Outcome:
    statuses: list[Step]
    """One for each of the model's variables."""
    prediction: Step
    interval: tuple[Step, ...]
    """Its two ends, if the model has intervals."""
    check: Step


def calculate(
    handover: Handover,
    entries: Mapping[str, Entry],
    level_cell: str,
    steps: Steps,
    parameters: Parameters,
) -> Outcome:
    model = handover.model
    values = [add_value(x, entries[column_name(x)], steps, parameters) for x in model.inputs]
    statuses = [
        add_status(variable, value, model.takes_gaps, steps)
        for variable, value in zip(model.inputs, values, strict=True)
    ]
    is_valid = all(each.value < INVALID for each in statuses)
    formula = f"1*AND(MAX({span(statuses)})<{INVALID},COUNT({span(values)})>0)"
    steps.condition = steps.add("Can be predicted", formula, int(is_valid), when_empty=0)

    calculation = _Calculation(model, values, steps, parameters)
    prediction = calculation.add_prediction()
    patterns = calculation.add_patterns()
    interval = calculation.add_interval(prediction, patterns, level_cell)
    steps.condition = None
    return Outcome(statuses, prediction, interval, calculation.add_check(statuses, patterns))


class _Calculation:
    def __init__(
        self, model: Model, values: Sequence[Step], steps: Steps, parameters: Parameters
    ) -> None:
        self._model, self._values = model, values
        self._steps, self._parameters = steps, parameters
        self._example: Floats = np.array(
            [[0.0 if isinstance(each.value, str) else each.value for each in values]]
        )
        self._encoded = encode(model.inputs, self._example)
        self._labels = [column.label for column in Unscaled(model).columns]

    def add_prediction(self) -> Step:
        model, steps, target = self._model, self._steps, self._model.target
        columns = self._add_columns()
        writer, terms = RuleWriter(columns, self._labels, steps, self._parameters), []
        names = [f"{target.name}, rule base {m}" for m in range(1, len(model.members) + 1)]
        members = list(zip(names, model.members, strict=True))
        # All formulas first, so that the members' outputs are consecutive steps.
        formulas = [writer.formula(name, member, self._encoded) for name, member in members]
        remaining = (
            steps.add(name, formula, member.predict(self._encoded)[0], array=True)
            for (name, member), formula in zip(members, formulas, strict=True)
        )
        for ensemble in model.ensembles:
            outputs = list(islice(remaining, len(ensemble.members)))
            # TRIMMEAN rounds the count down, so half a member more keeps it clear of rounding.
            share = (2 * ensemble.trim + 0.5) / len(outputs)
            terms.append(f"{constant(ensemble.weight)}*TRIMMEAN({span(outputs)},{share:.6G})")
        value = f"(({'+'.join(terms)})/{constant(target.gain)}+{constant(target.middle)})"
        if warp := target.warp:
            value = f"SINH({_held(value, -700, 700)})*{constant(warp.scale)}+{constant(warp.shift)}"
        return steps.add(target.name, _held(value, *model.bounds), model.predict(self._example)[0])

    def add_patterns(self) -> list[Step]:
        model = self._model
        return [
            self._steps.add(
                each.reason(model.inputs),
                is_broken(each, self._values, self._parameters),
                int(each.broken_by(self._example)[0]),
                array=True,
            )
            for each in (model.familiarity.patterns if model.familiarity else ())
        ]

    def add_interval(
        self, prediction: Step, patterns: Sequence[Step], level_cell: str
    ) -> tuple[Step, ...]:
        model, steps = self._model, self._steps
        if not (model.uncertainty and model.familiarity):
            return ()
        found = model.intervals(self._example, DEFAULT_LEVEL)
        columns = self._add_columns()
        scaled = model.target.encode(found.predicted)
        label = f"{model.target.name}, scaled"
        columns.append(steps.add(label, _scaled(model.target, str(prediction)), scaled[0]))
        rules, example = model.uncertainty.log_spread, np.column_stack([self._encoded, scaled])
        name = f"{model.target.name}, logarithm of the typical error"
        writer = RuleWriter(columns, [*self._labels, label], steps, self._parameters)
        formula = writer.formula(name, rules, example)
        logarithm = steps.add(name, formula, rules.predict(example)[0], array=True)
        spread = f"EXP({logarithm})"
        if patterns:
            spread += f"*IF(SUM({span(patterns)})>0,{constant(model.familiarity.widening)},1)"
        low, high = constant(model.target.low), constant(model.target.high)
        spread = f"MAX({spread},({low}-{prediction})/2,({prediction}-{high})/2)"
        is_level = f"AND(N({level_cell})>0,N({level_cell})<1)"
        return tuple(
            steps.add(
                f"{side} end of the interval",
                f"IF({is_level},{_held(f'{prediction}+{factor}*{spread}', *model.bounds)},"
                '"check the level")',
                end[0],
            )
            for side, factor, end in zip(
                ("Low", "High"),
                self._factors(model.uncertainty, level_cell),
                (found.low, found.high),
                strict=True,
            )
        )

    def add_check(self, statuses: Sequence[Step], patterns: Sequence[Step]) -> Step:
        """A sentence: the worst input if it is not valid, else a broken pattern, else any other."""
        values, worst = self._values, f"MAX({span(statuses)})"
        name = f"INDEX({labels_of(values)},MATCH({worst},{span(statuses)},0))"
        words = ",".join(f'"{each}"' for each in _PROBLEMS)
        formula = f'IF({worst}=0,"ok",{name}&" is "&CHOOSE({worst},{words}))'
        status = max(each.value for each in statuses)
        variable = self._model.inputs[[each.value for each in statuses].index(status)]
        text = f"{variable.name} is {_PROBLEMS[status - GAP]}" if status else "ok"
        if patterns:
            reason = f"INDEX({labels_of(patterns)},MATCH(1,{span(patterns)},0))"
            formula = f'IF(SUM({span(patterns)})>0,"unusual: "&{reason},{formula})'
            text = next((f"unusual: {each.label}" for each in patterns if each.value), text)
        is_empty = f"COUNTBLANK({span(values)})={len(values)}"
        return self._steps.add("Check", f'IF({is_empty},"",{formula})', text)

    def _add_columns(self) -> list[Step]:
        """What the rules see: each number scaled, 1 or 0 for each level, and the marks of gaps."""
        formulas = []
        for variable, value in zip(self._model.inputs, self._values, strict=True):
            if isinstance(variable, Number):
                known = f'IF({value}="",{constant(variable.fill or 0)},{value})'
                formulas.append(_scaled(variable, _held(known, *variable.limits or (None, None))))
                continue
            for position, level in enumerate(variable.levels):
                has_own = variable.levels[-1] == GAP_LEVEL
                gap = int(level == GAP_LEVEL) if has_own else f"1/{variable.width}"
                formulas.append(f'IF({value}="",{gap},1*({value}={position}))')
        formulas += [f'1*({self._values[j]}="")' for j in marked_inputs(self._model.inputs)]
        return [
            self._steps.add(f"{label}, as the rules see it", formula, value)
            for label, formula, value in zip(self._labels, formulas, self._encoded[0], strict=True)
        ]

    def _factors(self, uncertainty: Uncertainty, level_cell: str) -> tuple[str, str]:
        title = f"{self._model.target.name}: quantiles of the error over the typical error"
        scores = self._parameters.add(title, ["Quantile"], zip(uncertainty.scores))
        cases, last = uncertainty.cases, len(uncertainty.scores) - 1
        tail = f"MAX(0,1-{level_cell}*{cases + 1}/{cases})/2"
        return (
            f"MIN(0,INDEX({scores},1+INT({tail}*{last})))",
            f"MAX(0,INDEX({scores},1-INT(({tail}-1)*{last})))",
        )


def _scaled(variable: Number, value: str) -> str:
    if warp := variable.warp:
        value = f"ASINH(({value}-{constant(warp.shift)})/{constant(warp.scale)})"
    return f"({value}-{constant(variable.middle)})*{constant(variable.gain)}"


def _held(value: str, low: float | None, high: float | None) -> str:
    value = value if low is None else f"MAX({value},{constant(low)})"
    return value if high is None else f"MIN({value},{constant(high)})"

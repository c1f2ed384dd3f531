"""The sheets that the user types on: Predict for one design, and Designs for many side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from anfis_cli.export.excel.calculation import Outcome
from anfis_cli.export.excel.entries import FIRST_ROW, Entry, typed_levels
from anfis_cli.export.excel.sheets import (
    DESIGN_COLUMNS,
    EXAMPLE_COLUMNS,
    Parameters,
    Step,
    for_design,
    write_paragraph,
    write_text,
    write_value,
)
from anfis_cli.export.handover import Handover
from anfis_cli.model.uncertainty import DEFAULT_LEVEL
from anfis_cli.model.variables import Number, Variable
from anfis_cli.prediction.inputs import column_name
from anfis_cli.tables.column import PERCENT
from anfis_cli.tables.times import HOURS

_ONE, *_MANY = DESIGN_COLUMNS
_HEADLINE_ROW, _HEAD_ROW = 3, FIRST_ROW - 2
_TITLE = {"bold": True, "font_size": 14}
_HEAD = {"bold": True, "bottom": 1}
_ENTRY = {"bg_color": "#FFF9DB", "border": 1, "align": "right"}
_RESULT = {"bg_color": "#DDEBF7", "border": 1, "align": "right"}
_NO_PREDICTION = "check the inputs"


class Front:
    """Both sheets have the inputs, and then each target's results, in the same rows."""

    def __init__(
        self, book: Any, entries: Mapping[str, Entry], handovers: Sequence[Handover]
    ) -> None:
        self._book, self._entries, self._handovers = book, entries, handovers
        self._one, self._many = book.add_worksheet("Predict"), book.add_worksheet("Designs")
        self._level_row = FIRST_ROW + len(entries)
        self.level_cell = f"Predict!$B${self._level_row + 1}"

    def write(self, outcomes: Sequence[Outcome], parameters: Parameters) -> None:
        self._write_heads(outcomes[0].prediction)
        for name, entry in self._entries.items():
            self._write_entry(name, entry, parameters)
            statuses = [
                status
                for handover, outcome in zip(self._handovers, outcomes, strict=True)
                for variable, status in zip(handover.model.inputs, outcome.statuses, strict=True)
                if column_name(variable) == name
            ]
            self._write_status(entry, statuses)
        row = self._level_row
        if any(outcome.interval for outcome in outcomes):
            self._write_level()
            row += 2
        for handover, outcome in zip(self._handovers, outcomes, strict=True):
            row = self._write_results(row, handover, outcome) + 1
        self._write_notes(row)

    def _style(self, *parts: Mapping[str, Any], **more: Any) -> Any:
        return self._book.add_format({k: v for part in (*parts, more) for k, v in part.items()})

    def _write_heads(self, prediction: Step) -> None:
        one, many, first = self._one, self._many, self._handovers[0]
        targets = [each.model.target.name for each in self._handovers]
        longest = max(1.4 * len(targets[0]), *map(len, [*targets, *self._entries]))
        for sheet in (one, many):
            write_text(sheet, 0, 0, first.name, self._style(_TITLE))
            sheet.set_column(0, 0, min(max(longest + 3, 24), 60))
            sheet.hide_gridlines(2)
            sheet.set_landscape()
            sheet.fit_to_pages(1 if sheet is one else 4, 0)
        one.write_string(1, 0, "Type or choose the inputs in the yellow cells.")
        write_text(one, _HEADLINE_ROW, 0, targets[0], self._style(_TITLE))
        self._show(one, _HEADLINE_ROW, _ONE, prediction, _result(first.model.target, bold=True))
        write_text(one, _HEADLINE_ROW, 2, _unit(first.model.target, first), self._style(indent=1))
        titles = ["Input", "Value", "Unit", "Training range", "Check"]
        one.write_row(_HEAD_ROW, 0, titles, self._style(_HEAD))
        for column, width in enumerate([18, 10, 36, 30], 1):
            one.set_column(column, column, width)
        many.write_string(1, 0, "One design in each column. A column without inputs is left out.")
        many.write_row(_HEAD_ROW, 0, ["Input", "Unit"], self._style(_HEAD))
        titles = [f"Design {number}" for number in range(1, len(_MANY) + 1)]
        many.write_row(_HEAD_ROW, _MANY[0], titles, self._style(_HEAD, align="right"))
        many.set_column(_MANY[0], _MANY[-1], 17)
        many.freeze_panes(0, _MANY[0])
        many.repeat_columns(0, 1)

    def _write_entry(self, name: str, entry: Entry, parameters: Parameters) -> None:
        row, variable = entry.row - 1, entry.variable
        rule: dict[str, Any] = {"validate": "any"}
        if variable.levels and not variable.origin:
            choices = parameters.add(f"Choices of {name}", ["Level"], zip(typed_levels(variable)))
            rule = {"validate": "list", "source": f"={choices}", "error_type": "warning"}
        elif variable.unit != HOURS:
            rule = {"validate": "decimal", "criteria": ">", "value": -1e300}
            rule["error_message"] = f"{_demand(variable).capitalize()}."
        style = self._style(_ENTRY, num_format=_entry_format(entry))
        unit = PERCENT if variable.unit == PERCENT else entry.unit
        for sheet, columns, unit_column in ((self._one, [_ONE], 2), (self._many, _MANY, 1)):
            write_text(sheet, row, 0, name)
            write_text(sheet, row, unit_column, unit, self._style(indent=1))
            sheet.write_row(row, columns[0], [None] * len(columns), style)
            write_value(sheet, row, columns[0], entry.example, style)
            if rule["validate"] != "any":
                sheet.data_validation(row, columns[0], row, columns[-1], rule)
        write_text(self._one, row, 3, _range_text(variable), self._style(shrink=True))

    def _write_status(self, entry: Entry, statuses: Sequence[Step]) -> None:
        words = ["ok", "missing", "outside the training range", _demand(entry.variable)]
        worst = f"MAX({','.join(each.elsewhere for each in statuses)})"
        choices = ",".join(f'"{each}"' for each in words)
        formula, row = for_design(f"=CHOOSE(1+{worst},{choices})", _ONE), entry.row - 1
        self._one.write_formula(row, 4, formula, None, words[max(x.value for x in statuses)])
        self._alert(self._one, row, 4, 4)

    def _write_level(self) -> None:
        row, percent = self._level_row, {"num_format": "0.0%"}
        self._one.write_number(row, _ONE, DEFAULT_LEVEL, self._style(_ENTRY, percent))
        rule = {"validate": "decimal", "criteria": "between", "minimum": 0.01, "maximum": 0.9999}
        self._one.data_validation(row, _ONE, row, _ONE, rule)
        self._many.write_formula(row, 1, f"={self.level_cell}", self._style(percent), DEFAULT_LEVEL)
        for sheet in (self._one, self._many):
            sheet.write_string(row, 0, "Level of the intervals")

    def _write_results(self, row: int, handover: Handover, outcome: Outcome) -> int:
        """Return the next free row."""
        target, one, many = handover.model.target, self._one, self._many
        labels = [target.name, "  low end of the interval", "  high end of the interval"]
        for label, step in zip(labels, [outcome.prediction, *outcome.interval], strict=False):
            is_first = step is outcome.prediction
            for sheet, unit_column in ((one, 2), (many, 1)):
                write_text(sheet, row, 0, label, self._style(bold=is_first))
                write_text(sheet, row, unit_column, _unit(target, handover), self._style(indent=1))
            self._show(one, row, _ONE, step, _result(target, bold=is_first))
            self._show_many(row, step, _result(target, bold=is_first))
            row += 1
        for sheet in (one, many):
            sheet.write_string(row, 0, "  check", self._style(valign="top"))
        check = outcome.check
        one.merge_range(row, _ONE, row, 4, "", self._style())
        self._show(one, row, _ONE, check, {"shrink": True})
        self._show_many(row, check, {"text_wrap": True, "valign": "top", "font_size": 9})
        many.set_row(row, 75)
        self._alert(one, row, _ONE, _ONE)
        self._alert(many, row, _MANY[0], _MANY[-1])
        return row + 1

    def _show(self, sheet: Any, row: int, column: int, step: Step, style: dict[str, Any]) -> None:
        formula = f'=IF({step.elsewhere}="","{_NO_PREDICTION}",{step.elsewhere})'
        stored = _NO_PREDICTION if step.value == "" else step.value
        sheet.write_formula(row, column, for_design(formula, column), self._style(style), stored)

    def _show_many(self, row: int, step: Step, style: dict[str, Any]) -> None:
        for column in _MANY:
            formula = for_design(f"={step.elsewhere}", column)
            stored = step.value if column in EXAMPLE_COLUMNS else step.when_empty
            self._many.write_formula(row, column, formula, self._style(style), stored)

    def _alert(self, sheet: Any, row: int, first: int, last: int) -> None:
        rule = {"type": "cell", "criteria": "!=", "value": '"ok"'}
        rule["format"] = self._style(font_color="#B00020")
        sheet.conditional_format(row, first, row, last, rule)

    def _write_notes(self, row: int) -> None:
        notes: list[str] = []
        equations: dict[str, None] = {}
        for handover in self._handovers:
            model, target = handover.model, handover.model.target
            known = f"{target.name}: {model.description}, trained on {_range_text(target)}."
            notes += [known, handover.accuracy, model.interval_caveat(DEFAULT_LEVEL)]
            for each in model.familiarity.equations if model.familiarity else ():
                equations[each.text(model.inputs)] = None
        if equations:
            notes += ["These inputs are linked in the training data. Keep them so:", *equations]
        style = self._style(text_wrap=True, valign="top")
        for at, note in enumerate(filter(None, notes), row):
            write_paragraph(self._one, at, 5, note, style)


def _demand(variable: Variable) -> str:
    if variable.origin:
        return "enter a date like those trained on"
    return "choose from the list" if variable.levels else "enter a number"


def _entry_format(entry: Entry) -> str:
    """Hours are typed as text, or a spreadsheet would turn 8:30 into a share of a day."""
    if entry.variable.origin:
        return "yyyy-mm-dd hh:mm"
    if isinstance(entry.example, str) or entry.variable.unit == HOURS:
        return "@"
    return "0.0##%" if entry.variable.unit == PERCENT else "General"


def _result(target: Number, bold: bool) -> dict[str, Any]:
    is_percent = target.unit == PERCENT
    digits = f"{0:.{max(0, target.decimals - 2 * is_percent)}f}"
    return _RESULT | {"bold": bold, "num_format": digits + PERCENT * is_percent}


def _unit(variable: Variable, handover: Handover) -> str:
    return PERCENT if variable.unit == PERCENT else handover.unit(variable)


def _range_text(variable: Variable) -> str:
    if variable.origin:
        return "a date and time"
    if variable.unit != PERCENT:
        return variable.range_text
    ends = (100 * float(variable.text(end)) for end in (variable.low, variable.high))
    return " to ".join(f"{end:.12g}{PERCENT}" for end in ends)

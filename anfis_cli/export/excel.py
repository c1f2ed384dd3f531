"""A workbook with live formulas: type the inputs on its first sheet, and read the prediction."""

import io
from datetime import datetime
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from anfis_cli.errors import InputError
from anfis_cli.explain.effects import typical_row
from anfis_cli.explain.ties import find_ties
from anfis_cli.export import excel_rules
from anfis_cli.export.excel_rules import FIRST_COLUMN, LEVEL_ROW, VALUE_ROW, write_text
from anfis_cli.export.handover import Handover
from anfis_cli.model.variables import column_spans

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
_RESULT_ROW, _FIRST_INPUT_ROW = 3, 6
_STYLES = {
    "title": {"bold": True, "font_size": 14},
    "head": {"bold": True, "bottom": 1},
    "result": {"bold": True, "bg_color": "#DDEBF7", "border": 1, "align": "right"},
    "entry": {"bg_color": "#FFF9DB", "border": 1, "align": "right"},
    "text entry": {"bg_color": "#FFF9DB", "border": 1, "align": "right", "num_format": "@"},
    "alert": {"font_color": "#B00020"},
}


def render(handover: Handover) -> bytes:
    _refuse_what_does_not_fit(handover)
    model = handover.model
    ties = find_ties(model, handover.sample)
    example = typical_row(model, handover.sample, ties)
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        # A fixed date, so that the same model gives the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        styles["result"].set_num_format(f"{0:.{model.target.decimals}f}")
        front = book.add_worksheet("Predict")
        entries = [f"Predict!$B${_FIRST_INPUT_ROW + 1 + j}" for j in range(len(model.inputs))]
        prediction = excel_rules.add_sheets(book, handover, entries, example, styles["head"])
        _write_result(front, handover, prediction, model.predict(example[None])[0], styles)
        _write_inputs(front, handover, example.tolist(), styles)
        if ties:
            row = _FIRST_INPUT_ROW + len(model.inputs) + 1
            front.write_string(row, 0, "These inputs are tied in the training data. Keep them so:")
            for offset, tie in enumerate(ties, 1):
                write_text(front, row + offset, 0, tie.sentence(model))
    return content.getvalue()


def _refuse_what_does_not_fit(handover: Handover) -> None:
    rows = excel_rules.FIRST_RULE_ROW + sum(len(each.centres) for each in handover.model.members)
    columns = FIRST_COLUMN + 3 * len(handover.columns) + 1
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"This model needs a sheet of {rows:,} rows and {columns:,} columns, and Excel holds "
            f"{MOST_ROWS:,} and {MOST_COLUMNS:,}. The format python has no such limit."
        )


def _write_result(
    sheet: Any, handover: Handover, prediction: str, value: float, styles: dict[str, Any]
) -> None:
    target, count = handover.model.target, len(handover.columns)
    write_text(sheet, 0, 0, handover.name, styles["title"])
    sheet.write_string(1, 0, "Type or choose the inputs in the yellow cells.")
    values = xl_range_abs(VALUE_ROW, FIRST_COLUMN, VALUE_ROW, FIRST_COLUMN + count - 1)
    formula = f'=IF(COUNT(Rules!{values})={count},{prediction},"check the inputs")'
    write_text(sheet, _RESULT_ROW, 0, target.name, styles["title"])
    sheet.write_formula(_RESULT_ROW, 1, formula, styles["result"], value)
    write_text(sheet, _RESULT_ROW, 2, handover.units.get(target.name, ""))
    sheet.write_string(_RESULT_ROW, 3, f"trained on {target.range_text}")


def _write_inputs(
    sheet: Any, handover: Handover, example: list[float], styles: dict[str, Any]
) -> None:
    model = handover.model
    titles = ["Input", "Value", "Unit", "Training range", "Check"]
    sheet.write_row(_FIRST_INPUT_ROW - 1, 0, titles, styles["head"])
    for j, (variable, span) in enumerate(
        zip(model.inputs, column_spans(model.inputs), strict=True)
    ):
        row = _FIRST_INPUT_ROW + j
        cell = xl_rowcol_to_cell(row, 1)
        write_text(sheet, row, 0, variable.name)
        write_text(sheet, row, 2, handover.units.get(variable.name, ""))
        rule: dict[str, object]
        if variable.levels:
            first, last = FIRST_COLUMN + span.start, FIRST_COLUMN + span.stop - 1
            style = styles["entry" if excel_rules.has_number_levels(variable) else "text entry"]
            excel_rules.write_level(
                sheet, row, 1, variable, variable.levels[int(example[j])], style
            )
            write_text(sheet, row, 3, variable.range_text)
            levels = xl_range_abs(LEVEL_ROW, first, LEVEL_ROW, last)
            rule = {"validate": "list", "source": f"=Rules!{levels}"}
            known = f"ISNUMBER(Rules!{xl_rowcol_to_cell(VALUE_ROW, first)})"
            check = f'=IF({known},"ok","choose from the list")'
        else:
            sheet.write_number(row, 1, example[j], styles["entry"])
            sheet.write_string(row, 3, variable.range_text)
            rule = {"validate": "custom", "value": f"=ISNUMBER({cell})"}
            rule["error_message"] = "Enter a number."
            outside = f"OR({cell}<{variable.low:.17G},{cell}>{variable.high:.17G})"
            verdict = f'IF({outside},"outside the training range","ok")'
            check = f'=IF(ISNUMBER({cell}),{verdict},"enter a number")'
        sheet.data_validation(row, 1, row, 1, rule)
        sheet.write_formula(row, 4, check, None, "ok")
    alert = {"type": "cell", "criteria": "!=", "value": '"ok"', "format": styles["alert"]}
    sheet.conditional_format(_FIRST_INPUT_ROW, 4, row, 4, alert)
    longest = max(1.4 * len(model.target.name), *(len(each.name) for each in model.inputs))
    for column, width in enumerate([min(max(longest + 3, 16), 60), 18, 10, 28, 26]):
        sheet.set_column(column, column, width)
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)

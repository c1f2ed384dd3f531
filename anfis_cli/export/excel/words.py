"""The sheet that gives each target's rules in words."""

from collections.abc import Sequence
from typing import Any

from anfis_cli.export.excel.sheets import LINE_HEIGHT, write_paragraph, write_text
from anfis_cli.export.handover import Handover

_MOST_OWN_RULES = 64
_TALLEST_ROW = 409
_WIDTHS = (6, 48, 48, 10, 12, 14)


def write_rules(book: Any, handovers: Sequence[Handover]) -> None:
    sheet, row = book.add_worksheet("Rules"), 0
    title = book.add_format({"bold": True, "font_size": 14})
    head = book.add_format({"bold": True, "bottom": 1})
    plain = book.add_format({"text_wrap": True, "valign": "top"})
    cell = {"text_wrap": True, "valign": "top", "align": "left", "bottom": 4}
    for handover in handovers:
        model, units = handover.model, handover.units
        readable = handover.readable(_MOST_OWN_RULES)
        digits = f"{0:.{model.target.decimals}f}"
        styles = [book.add_format(cell | {"num_format": x}) for x in ("0", "0%", digits, digits)]
        write_text(sheet, row, 0, model.target.name, title)
        write_paragraph(sheet, row + 1, len(_WIDTHS), readable.introduction(), plain)
        titles = ["Rule", "If", f"then {model.target.name} =", "Rows", "Typical", "Training RMSE"]
        for column, text in enumerate(titles):
            write_text(sheet, row + 2, column, text, head)
        row += 3
        for rule in readable.rules:
            conditions, terms = rule.conditions(units) or ["always"], rule.printed.terms()
            sheet.write_number(row, 0, rule.number, styles[0])
            write_text(sheet, row, 1, "\nand ".join(conditions), styles[0])
            write_text(sheet, row, 2, "\n".join(terms), styles[0])
            for place, figure in enumerate([rule.share, rule.typical, rule.error], 1):
                sheet.write(row, 2 + place, figure, styles[place])
            lines = max(sum(1 + len(x) // _WIDTHS[1] for x in each) for each in (conditions, terms))
            sheet.set_row(row, min(LINE_HEIGHT * lines + 4, _TALLEST_ROW))
            row += 1
        for note in readable.notes(handover.sample, units):
            write_paragraph(sheet, row, len(_WIDTHS), note, plain)
            row += 1
        row += 1
    for column, width in enumerate(_WIDTHS):
        sheet.set_column(column, column, width)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)

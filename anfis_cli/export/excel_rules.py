"""The sheets of the workbook that do the sums.

Every formula is stored with its value for an example row, for viewers that do not calculate.
"""

import re
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range, xl_range_abs, xl_rowcol_to_cell

from anfis_cli.arrays import Floats
from anfis_cli.export.handover import Handover
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.variables import Variable, column_spans

LEVEL_ROW, VALUE_ROW, FIRST_RULE_ROW = 1, 2, 6
_MATCH, _STRENGTH, _PROPOSAL, FIRST_COLUMN = 2, 3, 4, 5
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}|-?(0|[1-9][0-9]{0,8})\.[0-9]{0,3}[1-9]")


def add_sheets(
    book: Any, handover: Handover, entries: list[str], example: Floats, head: Any
) -> str:
    """Given the cell of each input, return the expression for the prediction."""
    rules, members = book.add_worksheet("Rules"), book.add_worksheet("Members")
    values = handover.column_values(example[None])
    _write_columns(rules, handover, entries, values[0])
    _write_titles(rules, handover, head)
    members.write_row(0, 0, ["Member", "Output", "Outputs in rising order"], head)
    members.set_column(0, 2, 24)
    outputs = [member.predict(values)[0] for member in handover.members]
    first = FIRST_RULE_ROW
    for m, (member, ranked) in enumerate(zip(handover.members, sorted(outputs), strict=True), 1):
        last = first + len(member.centres) - 1
        _write_rules(rules, member, m, first, values)
        w, f = (f"Rules!{xl_range(first, each, last, each)}" for each in (_STRENGTH, _PROPOSAL))
        members.write_number(m, 0, m)
        members.write_formula(m, 1, f"=SUMPRODUCT({w},{f})/SUM({w})", None, outputs[m - 1])
        members.write_formula(m, 2, f"=SMALL($B$2:$B${len(outputs) + 1},{m})", None, ranked)
        first = last + 1
    trim, warp = handover.model.ensembles[0].trim, handover.model.target.warp
    mean = f"AVERAGE(Members!{xl_range(1 + trim, 2, len(outputs) - trim, 2)})"
    return f"SINH({mean})*{warp.scale:.17G}{warp.shift:+.17G}" if warp else mean


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    # XlsxWriter copies a string of the form <r>…</r> into the file as markup.
    sheet.write_string(row, column, f"{text} " if text.endswith("</r>") else text, style)


def has_number_levels(variable: Variable) -> bool:
    """Whether a spreadsheet would show each level as it is, if it were typed as a number."""
    return all(_PLAIN_NUMBER.fullmatch(level) for level in variable.levels)


def write_level(
    sheet: Any, row: int, column: int, variable: Variable, level: str, style: Any = None
) -> None:
    if has_number_levels(variable):
        sheet.write_number(row, column, float(level), style)
    else:
        write_text(sheet, row, column, level, style)


def _write_columns(sheet: Any, handover: Handover, entries: list[str], values: Floats) -> None:
    """The inputs as the rules see them. An empty or unknown one becomes #N/A, never 0."""
    spans = column_spans(handover.model.inputs)
    sheet.write_column(0, _PROPOSAL, ["Input", "Level", "Value"])
    for j, column in enumerate(handover.columns):
        variable, entry, at = column.variable, entries[column.position], FIRST_COLUMN + j
        write_text(sheet, 0, at, variable.name)
        if variable.levels:
            write_level(sheet, LEVEL_ROW, at, variable, column.level or "")
            span = spans[column.position]
            first, last = FIRST_COLUMN + span.start, FIRST_COLUMN + span.stop - 1
            levels = xl_range_abs(LEVEL_ROW, first, LEVEL_ROW, last)
            # As text, so that a code matches whether it was typed as a number or as text.
            valid = f'SUMPRODUCT(--EXACT({entry}&"",{levels}&""))=1'
            value = f'IF(EXACT({entry}&"",{xl_rowcol_to_cell(LEVEL_ROW, at)}&""),1,0)'
        else:
            valid, warp = f"ISNUMBER({entry})", variable.warp
            value = f"ASINH(({entry}{-warp.shift:+.17G})/{warp.scale:.17G})" if warp else entry
        sheet.write_formula(VALUE_ROW, at, f"=IF({valid},{value},NA())", None, values[j])


def _write_titles(sheet: Any, handover: Handover, head: Any) -> None:
    row, count = FIRST_RULE_ROW - 1, len(handover.columns)
    match = OUTLINES[handover.shape.name].strength.excel_title
    sheet.write_row(row, 0, ["Member", "Rule", match, "Strength", "Proposal"], head)
    for block, title in enumerate(["Centres", "Inverse widths", "Slopes"]):
        first = FIRST_COLUMN + block * count
        sheet.write_string(row - 1, first, title)
        for j, column in enumerate(handover.columns):
            write_text(sheet, row, first + j, column.label, head)
    sheet.write_string(row, FIRST_COLUMN + 3 * count, "Constant", head)
    sheet.set_column(_MATCH, FIRST_COLUMN + 3 * count, 18)
    sheet.freeze_panes(FIRST_RULE_ROW, _MATCH)


def _write_rules(sheet: Any, member: RuleBase, number: int, first: int, values: Floats) -> None:
    shape, (rules, count) = member.shape, member.centres.shape
    x = xl_range_abs(VALUE_ROW, FIRST_COLUMN, VALUE_ROW, FIRST_COLUMN + count - 1)
    outline, all_matches = (
        OUTLINES[shape.name],
        xl_range_abs(first, _MATCH, first + rules - 1, _MATCH),
    )
    matches, strengths = outline.strength.match(member, values), member.strengths(values)[:, 0]
    proposals = member.proposals(values)[:, 0]
    parameters = np.hstack([member.centres, member.inverse_widths, member.consequents]).tolist()
    starts = range(FIRST_COLUMN, FIRST_COLUMN + 3 * count, count)
    for k, row in enumerate(range(first, first + rules)):
        centres, inverse_widths, slopes = (xl_range(row, at, row, at + count - 1) for at in starts)
        constant = xl_rowcol_to_cell(row, starts.stop)
        z = f"(({x}-{centres})*{inverse_widths})"
        match = outline.strength.excel_match.format(z=z, grade=outline.excel.format(z=z))
        strength = "=" + outline.strength.excel.format(
            match=xl_rowcol_to_cell(row, _MATCH),
            matches=all_matches,
            fallback=shape.fallback,
            rules=rules,
        )
        proposal = f"=SUMPRODUCT({x},{slopes})+{constant}"
        sheet.write_row(row, 0, [number, k + 1])
        sheet.write_array_formula(row, _MATCH, row, _MATCH, f"{{={match}}}", None, matches[k])
        sheet.write_formula(row, _STRENGTH, strength, None, strengths[k])
        sheet.write_formula(row, _PROPOSAL, proposal, None, proposals[k])
        sheet.write_row(row, FIRST_COLUMN, parameters[k])

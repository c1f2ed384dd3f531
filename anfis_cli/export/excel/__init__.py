"""A workbook with live formulas: type the inputs, and read the predictions and their intervals."""

import io
from datetime import datetime

import xlsxwriter

from anfis_cli.export.excel.calculation import calculate
from anfis_cli.export.excel.entries import find_entries
from anfis_cli.export.excel.front import Front
from anfis_cli.export.excel.sheets import MOST_COLUMNS, Parameters, Steps, refuse_beyond
from anfis_cli.export.excel.words import write_rules
from anfis_cli.export.handover import Handover
from anfis_cli.model.variables import column_owners


def render(*handovers: Handover) -> bytes:
    """One handover for each target."""
    for model in (each.model for each in handovers):
        # The rules for the intervals see the prediction too.
        columns = len(column_owners(model.inputs)) + bool(model.uncertainty)
        refuse_beyond(MOST_COLUMNS, columns, "columns in a sheet")
    entries, content = find_entries(handovers), io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        # A fixed date, so that the same model gives the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        front = Front(book, entries, handovers)
        write_rules(book, handovers)
        names = ["Steps", *(f"Steps {number}" for number in range(2, len(handovers) + 1))]
        sheets = [Steps(book, name) for name in names]
        parameters = Parameters(book)
        outcomes = [
            calculate(handover, entries, front.level_cell, steps, parameters)
            for handover, steps in zip(handovers, sheets, strict=True)
        ]
        front.write(outcomes, parameters)
    return content.getvalue()

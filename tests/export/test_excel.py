import io
from dataclasses import replace
from datetime import datetime
from functools import cache

import numpy as np
import openpyxl
import pytest

from anfis_cli.errors import InputError
from anfis_cli.export.formats import FORMATS
from anfis_cli.model.familiarity import Familiarity, Range
from anfis_cli.model.variables import Category, Number
from anfis_cli.training.familiarity import with_familiarity
from tests.export.programs import (
    FIRST_DESIGN_COLUMN,
    FIRST_INPUT_ROW,
    all_models,
    design_results,
    disagreement,
    libreoffice,
    row_named,
    type_in,
)
from tests.made_models import (
    NAMES,
    handover,
    random_cases,
    random_model,
    straight_line,
    tied_boxes,
)

render = FORMATS["excel"].render
LINE = replace(
    straight_line({"x": (1 / 3, 2 / 3, 2.0)}),
    familiarity=Familiarity((Range(0, 1 / 3, 2 / 3),), (), (), ()),
)
MODELS = all_models() | {"line": LINE}
# A workbook holds several targets, which saves LibreOffice from opening a file for each model.
BOOKS = {
    "shapes": [
        name
        for name, model in MODELS.items()
        if model.inputs[1:2] and model.inputs[1].name == "facing"
    ],
    "metered": ["tree", "boosted", "metered gaussian", "blend"],
    "names": ["names"],
    "line": ["line"],
}
BOOK_OF = {name: book for book, names in BOOKS.items() for name in names}
CASES = {
    book: [random_cases(MODELS[names[0]], 11, 0.02), random_cases(MODELS[names[0]], 2, 3, seed=2)]
    for book, names in BOOKS.items()
}
COUNT, LEVEL = 13, 0.8
NOON = datetime(2024, 12, 31, 12)
ENTRIES = {
    "shapes": [
        ([600, 4.5, 0, "007", 100_020], "ok"),
        ([600, "4.5", 0, " WOOD", 100_020], "ok"),
        ([900, 2, 0, "wood", 100_020], "area is outside the training range"),
        ([None, 2, 0, "wood", 100_020], "area is not valid"),
        (["600 m²", 2, 0, "wood", 100_020], "area is not valid"),
        ([600, 2, 0, "w*", 100_020], "wall is not valid"),
    ],
    "metered": [
        ([NOON, 650, "No", "flat", 0.25, 8.5, 2e-6, 2], "ok"),
        ([NOON, 650, "no", "flat", 0.25, "8:30", 2e-6, 2], "ok"),
        ([NOON, None, "No", "flat", 0.25, "8.5", 2e-6, 2], "area is missing"),
        ([NOON, 650, "aa", "flat", 0.25, 8.5, 2e-6, 2], "wall is not valid"),
        (["noon", 650, "No", "flat", 0.25, 8.5, 2e-6, 2], "hour of time is not valid"),
        (
            [datetime(2024, 1, 1), 650, "No", "flat", 0.25, 8, 2e-6, 2],
            "weekday of time is not valid",
        ),
    ],
    "line": [
        *(([x], "ok") for x in (2 / 3, 0.666666666666667, 0.333333333333333)),
        ([0.6668], "unusual: x is outside the training range, 0.3333 to 0.6667"),
    ],
}


def label(name):
    return MODELS[name].target.name if name == "names" else f"load of {name}"


@cache
def content(book):
    models = (MODELS[name] for name in BOOKS[book])
    return render(
        *(
            handover(replace(model, target=replace(model.target, name=label(name))))
            for name, model in zip(BOOKS[book], models, strict=True)
        )
    )


def opened(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options)


def rows_of(name):
    return np.vstack([rows for _, rows in CASES[BOOK_OF[name]]])


@pytest.fixture(scope="module")
def calculated(tmp_path_factory):
    """All the cases in one start of LibreOffice."""
    books = {}
    for name in BOOKS:
        books[name] = book = opened(content(name))
        typed = [row for rows, _ in CASES[name] for row in rows]
        typed += [entries for entries, _ in ENTRIES.get(name, [])]
        for column, entries in enumerate(typed, FIRST_DESIGN_COLUMN + 1):
            type_in(book, "Designs", column, entries)
    books["level"] = book = opened(render(handover(MODELS["blend"])))
    book["Predict"].cell(row_named(book["Predict"], "Level of the intervals"), 2).value = LEVEL
    type_in(book, "Predict", 2, CASES["metered"][0][0][0])
    books["bad"] = opened(render(handover(MODELS["gaussian"])))
    type_in(books["bad"], "Predict", 2, [900, 7, None, "wood", "high"])
    books["rounded"] = opened(content("line"))
    type_in(books["rounded"], "Predict", 2, [0.6667])
    folder = tmp_path_factory.mktemp("workbooks")
    return dict(zip(books, libreoffice(list(books.values()), folder), strict=True))


def results(calculated, name, line=None, count=COUNT):
    book = calculated[BOOK_OF[name]]
    first = row_named(book["Designs"], label(name))
    return design_results(book, line or label(name), count, first)


@pytest.mark.parametrize("name", MODELS)
def test_libreoffice_agrees_with_predict(name, calculated):
    assert disagreement(MODELS[name], rows_of(name), np.array(results(calculated, name))) < 1e-9


@pytest.mark.parametrize("name", BOOKS["metered"])
def test_intervals_and_unusual_rows_are_the_models(name, calculated):
    model, rows = MODELS[name], rows_of(name)
    found = model.intervals(rows, 0.9)
    assert results(calculated, name, "low end of the interval") == pytest.approx(found.low, 1e-9)
    assert results(calculated, name, "high end of the interval") == pytest.approx(found.high, 1e-9)
    assert 2 < found.unusual.sum() < COUNT
    for check, row in zip(results(calculated, name, "check"), rows, strict=True):
        reasons = model.familiarity.reasons(model.inputs, row)
        assert check == f"unusual: {reasons[0]}" if reasons else "unusual" not in check


def test_the_first_sheet_predicts_at_the_level_that_the_user_sets(calculated):
    sheet, found = (
        calculated["level"]["Predict"],
        MODELS["blend"].intervals(rows_of("blend"), LEVEL),
    )
    first = row_named(sheet, "load")
    shown = [sheet.cell(row, 2).value for row in (4, first, first + 1, first + 2)]
    assert shown == pytest.approx([found.predicted[0]] * 2 + [found.low[0], found.high[0]], 1e-9)


@pytest.mark.parametrize("book", BOOKS)
def test_every_stored_value_is_what_its_formula_gives(book, calculated):
    stored, compared = opened(content(book), data_only=True), 0
    for sheet in opened(content(book)):
        # The other designs have been typed in.
        untouched = (
            [1, 2, 3] + [5] * (sheet.title == "Predict") + [22] * (book in ("names", "line"))
        )
        for cell in (
            x for row in sheet for x in row if x.data_type == "f" and x.column in untouched
        ):
            value = stored[sheet.title][cell.coordinate].value
            fresh = calculated[book][sheet.title][cell.coordinate].value
            assert fresh == pytest.approx(value, abs=1e-8), (sheet.title, cell.coordinate)
            compared += 1
    assert compared > 20


@pytest.mark.parametrize("book", ENTRIES)
def test_each_entry_is_checked_and_a_bad_one_gives_no_number(book, calculated):
    name, count = BOOKS[book][0], COUNT + len(ENTRIES[book])
    checks = [check for _, check in ENTRIES[book]]
    assert results(calculated, name, "check", count)[COUNT:] == checks
    outputs = results(calculated, name, count=count)[COUNT:]
    assert [each is None for each in outputs] == [each.endswith("not valid") for each in checks]
    if book == "metered":
        assert outputs[0] == pytest.approx(outputs[1], 1e-12)


def test_the_first_sheet_names_each_bad_entry(calculated):
    sheet = calculated["bad"]["Predict"]
    assert sheet["B4"].value == "check the inputs"
    assert [sheet.cell(FIRST_INPUT_ROW + j, 5).value for j in range(5)] == [
        *("outside the training range", "choose from the list", "enter a number"),
        *("ok", "enter a number"),
    ]


def test_the_maximum_as_it_is_shown_is_within_the_range(calculated):
    sheet = calculated["rounded"]["Predict"]
    assert [sheet[at].value for at in ("B7", "D7", "E7")] == [0.6667, "0.3333 to 0.6667", "ok"]


def test_categories_have_drop_downs_and_numbers_their_ranges():
    book = opened(content("shapes"))
    rules = book["Predict"].data_validations.dataValidation
    lists = {str(rule.sqref): rule.formula1.split("!") for rule in rules if rule.type == "list"}
    offered = {at: [row[0].value for row in book[on][span]] for at, (on, span) in lists.items()}
    assert offered == {"B8": [2, 3, 4.5], "B10": ["007", "brick", "wood"]}
    assert [book["Predict"][at].value for at in ("A7", "C7", "D7")] == ["area", "m²", "500 to 800"]


def test_the_rules_are_in_words_and_the_error_is_stated():
    book = opened(content("line"))
    assert [cell.value for cell in book["Rules"][4][:2]] == [1, "always"]
    assert "2 × x" in book["Rules"]["C4"].value
    assert "RMSE 0.5 on 20 rows." in [cell.value for cell in book["Predict"]["A"]]


def test_the_example_keeps_the_ties_between_inputs():
    model, sample = tied_boxes()
    sample = np.vstack([sample, sample[:9], sample[-3:]])
    job = replace(handover(with_familiarity(model, sample)), sample=sample)
    sheet = opened(render(job), data_only=True)["Predict"]
    assert sheet["B7"].value == sheet["B8"].value + 2 * sheet["B9"].value
    assert "surface = wall + 2 × roof" in [cell.value for cell in sheet["A"]]


def test_names_stay_text():
    book = opened(content("names"))
    cells = [book["Predict"].cell(FIRST_INPUT_ROW + j, 1) for j in range(len(NAMES))]
    assert [cell.value.strip().replace("_x001B_", "\x1b") for cell in cells] == NAMES
    formulas = [x.value for sheet in book for row in sheet for x in row if x.data_type == "f"]
    assert not any("1+1" in getattr(each, "text", each) for each in formulas)


def test_runs_that_take_an_input_in_different_units_are_refused():
    models = (random_model(inputs=(Number("gap", 0.0, 1.0, unit=x),)) for x in ("m", "mm"))
    with pytest.raises(InputError, match=r"'gap' in different units \(m and mm\)"):
        render(*map(handover, models))


def test_a_model_wider_than_a_sheet_is_refused():
    model = random_model(inputs=(Category("code", tuple(f"c{k}" for k in range(16_385))),))
    with pytest.raises(InputError, match=r"16,385 columns.*16,384.*python"):
        render(handover(model))

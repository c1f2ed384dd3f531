import io

import numpy as np
import openpyxl
import pytest

from anfis_cli.errors import InputError
from anfis_cli.export.formats import FORMATS
from anfis_cli.model.variables import Category
from tests.export.programs import FIRST_INPUT_ROW, disagreement, libreoffice
from tests.made_models import NAMES, as_typed, handover, hard_models, random_model, random_rows

render = FORMATS["excel"].render
MODELS = hard_models()
ROWS = {
    name: np.vstack([random_rows(model, 1), random_rows(model, 1, beyond=2 if " " in name else 50)])
    for name, model in MODELS.items()
}
ENTRIES = {
    "code as a number": ([600, 4.5, 0, "007", 100_020], ["ok"] * 5),
    "outside": ([900, 2, 0, "wood", 100_020], ["outside the training range"] + ["ok"] * 4),
    "empty": ([None, 2, 0, "wood", 100_020], ["enter a number"] + ["ok"] * 4),
    "text": (["600 m²", 2, 0, "wood", 100_020], ["enter a number"] + ["ok"] * 4),
    "unknown": ([600, 7, 0, "w*", 100_020], ["ok", "choose from the list"] * 2 + ["ok"]),
    "no category": ([600, None, 0, "wood", 100_020], ["ok", "choose from the list"] + ["ok"] * 3),
}


@pytest.fixture(scope="module")
def calculated(tmp_path_factory):
    """All the cases in one start of LibreOffice."""
    folder = tmp_path_factory.mktemp("workbooks")
    cases = {}
    for name, model in MODELS.items():
        path = folder / f"{name}.xlsx"
        path.write_bytes(render(handover(model)))
        cases[name, "untouched"] = (path, [])
        for number, entries in enumerate(as_typed(model, ROWS[name])):
            cases[name, number] = (path, entries)
    cases |= {name: (folder / "gaussian.xlsx", entries) for name, (entries, _) in ENTRIES.items()}
    return dict(zip(cases, libreoffice(list(cases.values()), folder), strict=True))


def opened(model, **options):
    return openpyxl.load_workbook(io.BytesIO(render(handover(model))), **options)


@pytest.mark.parametrize("name", MODELS)
def test_libreoffice_agrees_with_predict(name, calculated):
    outputs = np.array([calculated[name, number]["Predict"]["B4"].value for number in (0, 1)])
    assert disagreement(MODELS[name], ROWS[name], outputs) < 1e-8


@pytest.mark.parametrize("name", MODELS)
def test_every_stored_value_is_what_its_formula_gives(name, calculated):
    stored = opened(MODELS[name], data_only=True)
    for sheet in opened(MODELS[name]):
        formulas = [cell.coordinate for row in sheet for cell in row if cell.data_type == "f"]
        fresh = calculated[name, "untouched"][sheet.title]
        assert formulas
        for at in formulas:
            value = stored[sheet.title][at].value
            assert fresh[at].value == (value if value == "ok" else pytest.approx(value, abs=1e-8))


@pytest.mark.parametrize("name", ENTRIES)
def test_a_bad_entry_gives_no_number(name, calculated):
    sheet, (_, checks) = calculated[name]["Predict"], ENTRIES[name]
    assert [sheet.cell(FIRST_INPUT_ROW + j, 5).value for j in range(5)] == checks
    if name in ("code as a number", "outside"):
        assert isinstance(sheet["B4"].value, float)
    else:
        assert sheet["B4"].value == "check the inputs"


def test_categories_have_drop_downs_and_numbers_their_ranges():
    book = opened(MODELS["gaussian"])
    rules = book["Predict"].data_validations.dataValidation
    lists = {str(rule.sqref): rule.formula1.split("!") for rule in rules if rule.type == "list"}
    offered = {at: [cell.value for cell in book[on][span][0]] for at, (on, span) in lists.items()}
    assert offered == {"B8": [2, 3, 4.5], "B10": ["007", "brick", "wood"]}
    assert [book["Predict"][at].value for at in ("A7", "C7", "D7")] == ["area", "m²", "500 to 800"]


def test_names_stay_text():
    sheet = opened(MODELS["names"])["Predict"]
    cells = [sheet.cell(FIRST_INPUT_ROW + j, 1) for j in range(len(NAMES))]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value.strip().replace("_x001B_", "\x1b") for cell in cells] == NAMES


def test_a_model_wider_than_a_sheet_is_refused():
    model = random_model(inputs=tuple(Category(f"c{j}", tuple("abcdefghij")) for j in range(547)))
    with pytest.raises(InputError, match=r"16,416 columns.*16,384.*python"):
        render(handover(model))

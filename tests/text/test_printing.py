import pytest

from anfis_cli.errors import InputError
from anfis_cli.text.labels import Labels, parse_labels
from anfis_cli.text.numbers import fixed, rounded


@pytest.mark.parametrize(
    ("value", "text"),
    [(57_961.3, "57,960"), (0.493, "0.4930"), (999.96, "1,000"), (-2.5e9, "-2,500,000,000")],
)
def test_results_have_no_exponent(value, text):
    assert rounded(value) == text


def test_a_column_has_separators_and_no_negative_zero():
    assert (fixed(1234.56, 1), fixed(-1e-9, 2), fixed(None, 2)) == ("1,234.6", "0.00", "–")


def test_names_are_put_in_words_but_symbols_are_kept():
    labels = Labels({"hho": "Hawks", "population": "Swarm size"}, {"heating_load": "kWh/m²"})
    assert labels.titled("heating_load") == "Heating load (kWh/m²)"
    assert [labels.column(name) for name in ("pH", "x1", "co2", "T_out")] == [
        "pH",
        "x1",
        "co2",
        "T_out",
    ]
    assert [labels.setting("optimizer.name", name) for name in ("tlbo", "hho")] == ["TLBO", "Hawks"]
    assert labels.setting("optimizer.population", 50) == "Swarm size = 50"


def test_a_typed_label_needs_both_halves():
    assert parse_labels(["y = a=b"]) == {"y": "a=b"}
    with pytest.raises(InputError, match="NAME=TEXT"):
        parse_labels(["y"])

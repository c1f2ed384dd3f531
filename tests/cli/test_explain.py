import csv
import io
import json

import pytest

from tests.support import train_run, write_table

NAMES = ("[bold]</script>", "=1+1", "Höhe\n(m²)\x1b[31m", "面积")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    write_table(folder / "table.csv", names=NAMES)
    data = {"source": "table.csv", "target": "面积", "inputs": "all", "units": {"面积": "kW"}}
    return train_run(
        folder, {"data": data, "model": {"rules": 8}, "refine": "hybrid", "ensemble": 2}
    )


def test_the_text_has_every_section_and_keeps_names_as_text(anfis, run):
    done = anfis("explain", run, "--at", "=1+1=50", "--member", 2, "--effects")
    for part in [
        "member 2 of 2",
        "Rule 3 covers",
        "Inputs by importance",
        "predicted for your case",
        "面积 (kW)",
    ]:
        assert part in done.stdout
    assert "[bold]</script>" in done.stdout
    assert "Höhe (m²)\\x1b[31m" in done.stdout
    assert "\x1b" not in done.stdout
    assert "=1+1 = 50 is outside the training range" in done.stderr


def test_the_json_agrees_with_predict(anfis, run, tmp_path):
    explanation = json.loads(anfis("explain", run, "--json", "--vary", NAMES[0]).stdout)
    (effect,) = explanation["effects"]
    with (tmp_path / "cases.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(explanation["at"]))
        writer.writeheader()
        writer.writerows(explanation["at"] | {NAMES[0]: value} for value in effect["values"])
    _, *rows = csv.reader(io.StringIO(anfis("predict", run, "cases.csv").stdout))
    assert effect["predicted"] == pytest.approx([float(row[-1]) for row in rows], abs=1e-6)
    # A square in the third input has most of the generated target's variance.
    assert explanation["importance"][0]["input"] == "Höhe (m²)\x1b[31m"

import pytest


def test_a_damaged_run_is_left_out_of_the_page_and_its_figures(anfis, swept, tmp_path):
    damaged, _ = swept({"model.rules": [2, 3]})
    (damaged / "model.json").write_text("{}")
    page = tmp_path / "report.html"
    done = anfis("report", "runs", "--figures", "figures", "--figure-format", "SVG, svg", status=1)
    assert f"{damaged.name} is damaged: model.json" in done.stderr
    assert "Incomplete" in page.read_text(encoding="utf-8")
    figures = list((tmp_path / "figures").iterdir())
    assert f"Wrote {len(figures)} figures" in done.stderr
    assert figures and all(b"<svg" in path.read_bytes() for path in figures)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("runs --output notes.txt", "notes.txt: the name must end in .html"),
        ("runs --output .", ". is a folder"),
        ("runs --figures notes.txt", "notes.txt is a file"),
        ("runs --figure-format pdf", "needs --figures DIR"),
        ("runs --figures figures --figure-format png,gif", "'gif' is not one of"),
        ("published.csv", "`anfis rank` can score it"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(anfis, tmp_path, arguments, message):
    (tmp_path / "notes.txt").write_text("mine")
    assert message in anfis("report", *arguments.split(), status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"notes.txt": "mine"}

def test_standard_output_equals_a_file_which_may_replace_an_older_one(anfis, trained, tmp_path):
    run, module = trained(), tmp_path / "model.py"
    for _ in range(2):
        anfis("export", run, "--output", module)
    assert "def predict(" in (text := module.read_text(encoding="utf-8"))
    assert anfis("export", run, "--format", "Python").stdout == text


def test_an_unclear_format_or_an_input_as_the_output_is_refused(anfis, trained, tmp_path):
    run = trained()
    (mine := tmp_path / "mine.xlsx").write_text("a table")
    inputs = {path: path.read_bytes() for path in (run / "model.json", mine)}
    for options, message in [
        (["--format", "pyton"], "Did you mean 'python'"),
        (["--format", "python", "-o", "model.xlsx"], "named for the format excel"),
        (["--format", "python", "-o", run / "x/../model.json"], "must end in .py"),
        (["-o", "mine.xlsx"], "exists already"),
    ]:
        assert message in anfis("export", run, *options, status=2).stderr
    assert inputs == {path: path.read_bytes() for path in inputs}

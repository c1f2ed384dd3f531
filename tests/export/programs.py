"""Other programs that evaluate an exported file."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

from anfis_cli.model.variables import Category
from tests.made_models import as_typed

FIRST_INPUT_ROW = 7


def run(program, *arguments, cwd, text=None):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    command = [program, *map(str, arguments)]
    done = subprocess.run(
        command,
        cwd=cwd,
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


def disagreement(model, rows, outputs):
    """The largest, as a share of the target's range."""
    assert np.shape(outputs) == (len(rows),)
    return np.abs(outputs - model.predict(rows)).max() / (model.target.high - model.target.low)


def with_indicators(model, rows):
    return np.column_stack(
        [
            np.eye(len(each.levels))[values.astype(int)] if isinstance(each, Category) else values
            for each, values in zip(model.inputs, rows.T, strict=True)
        ]
    )


def bare_python(content, model, rows, folder):
    (folder / "model.py").write_bytes(content)
    code = "import json, runpy; print(runpy.run_path('model.py')['predict'](json.loads(input())))"
    text = json.dumps(as_typed(model, rows))
    return np.array(json.loads(run(sys.executable, "-I", "-S", "-c", code, cwd=folder, text=text)))


def fuzzylite(content, model, rows, folder):
    (folder / "model.fis").write_bytes(content)
    np.savetxt(folder / "in.fld", with_indicators(model, rows))
    options = "-i model.fis -if fis -o out.fld -of fld -d in.fld -decimals 12 -dheader false"
    assert not run("fuzzylite", *options.split(), cwd=folder).strip()
    return np.loadtxt(folder / "out.fld", ndmin=2)[:, -1]


def octave(content, model, rows, folder):
    (folder / "model.fis").write_bytes(content)
    np.savetxt(folder / "in.txt", with_indicators(model, rows))
    code = """if isempty(pkg("list", "fuzzy-logic-toolkit")) disp("absent"); else
        pkg load fuzzy-logic-toolkit;
        printf("%.17g ", evalfis(load("in.txt"), readfis("model.fis"))); end"""
    printed = run("octave-cli", "--norc", "--no-history", "--eval", code, cwd=folder)
    if "absent" in printed:
        pytest.skip("Octave's fuzzy-logic-toolkit is not installed")
    return np.array(printed.split(), dtype=float)


def libreoffice(cases, folder):
    """For each (workbook's path, entries), the workbook once they are typed in and calculated."""
    names = [f"{number}.xlsx" for number in range(len(cases))]
    for name, (path, entries) in zip(names, cases, strict=True):
        book = openpyxl.load_workbook(path)  # Saving drops the stored values.
        for row, entry in enumerate(entries, FIRST_INPUT_ROW):
            cell = book["Predict"].cell(row, 2)
            cell.value = entry
            if isinstance(entry, str):
                cell.data_type = "s"
        book.save(folder / name)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    options = "--headless --convert-to xlsx --outdir calculated"
    run("soffice", profile, *options.split(), *names, cwd=folder)
    return [openpyxl.load_workbook(folder / "calculated" / name, data_only=True) for name in names]


def pdflatex(content, folder):
    """The document's text, as printed."""
    (folder / "model.tex").write_bytes(content)
    options = "-interaction=nonstopmode -halt-on-error -no-shell-escape model.tex"
    run("pdflatex", *options.split(), cwd=folder)
    log = (folder / "model.log").read_text(errors="replace")
    assert "Missing character" not in log
    assert "Overfull" not in log
    return run("pdftotext", "-layout", "model.pdf", "-", cwd=folder)


def by_the_formula(content, model, rows):
    """Read the document's own equations, as a person with a calculator would."""
    head, *members = content.decode().split(r"\subsection*")
    shown = dict(re.findall(r"\\\[ (\S+) = (.*) \\\]", head))
    known = {f"x_{j}": values for j, values in enumerate(with_indicators(model, rows).T, 1)}
    known |= {"exp": np.exp, "max": np.maximum, "min": np.minimum}
    known |= {"asinh": np.arcsinh, "sinh": np.sinh}
    known["mu"] = lambda z: _evaluate(shown[r"\mu(z)"], known | {"z": z})

    def solve(text):
        for name, formula in re.findall(
            r"^\\longequation\{(\S+) = (.*?)\}\n(?=\\)", text, re.M | re.S
        ):
            known[re.sub("[{}]", "", name)] = _evaluate(formula, known)

    solve(head + "\\")
    sums = re.search(r"\\frac\{\\sum_\{k=1\}\^\{K\} (.*) f_k\}\{\\sum_\{k=1\}\^\{K\} \1\}", head)
    outputs = []
    for member in members:
        solve(member)
        count = int(re.search(r"K = (\d+)", member)[1])
        rules = range(1, count + 1)
        weights = [_evaluate(sums[1], {"w_k": known[f"w_{k}"], "K": count}) for k in rules]
        outputs.append(sum(weights[k - 1] * known[f"f_{k}"] for k in rules) / sum(weights))
    mean = outputs[0]
    if found := re.search(r"\\frac\{1\}\{(\d+)\} \\sum_\{m=(\d+)\}\^\{(\d+)\}", head):
        divisor, first, last = map(int, found.groups())
        mean = np.sort(outputs, axis=0)[first - 1 : last].sum(axis=0) / divisor
    return _evaluate(shown["y"], known | {"v": mean}) if "v" in shown else mean


def _evaluate(formula, known):
    formula = re.sub(r"\\times|\\cdot|\\,", "*", formula)
    formula = re.sub(r"\|z\|", "abs(z)", re.sub(r"[{}\\\n]", "", formula))
    return eval(formula.replace("^", "**"), dict(known))

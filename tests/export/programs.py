"""Other programs that evaluate an exported file, and readers of the steps that it states."""

import json
import re
import shutil
import subprocess
import sys
from functools import cache

import numpy as np
import openpyxl
import pytest

from tests.made_models import hard_models, metered_models

FIRST_INPUT_ROW, FIRST_DESIGN_COLUMN = 7, 3
_FUNCTIONS = {"exp": np.exp, "max": np.maximum, "min": np.minimum}
_FUNCTIONS |= {"asinh": np.arcsinh, "sinh": np.sinh}


@cache
def all_models():
    return hard_models() | metered_models()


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
        timeout=600,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


def disagreement(model, rows, outputs):
    """The largest, as a share of the target's range."""
    assert np.shape(outputs) == (len(rows),)
    return np.abs(outputs - model.predict(rows)).max() / (model.target.high - model.target.low)


def plain_columns(model, rows):
    """Each number, 1 or 0 for each level, and 1 or 0 for each marked gap. Other gaps stay NaN."""
    columns = [
        (values[:, None] == np.arange(len(each.levels))) + 0 * values[:, None]
        if each.levels
        else values
        for each, values in zip(model.inputs, rows.T, strict=True)
    ]
    marks = [np.isnan(rows[:, j]) for j, each in enumerate(model.inputs) if each.marks_gaps]
    return np.column_stack(columns + marks)


def bare_python(content, typed, folder):
    (folder / "model.py").write_bytes(content)
    code = "import json, runpy; print(runpy.run_path('model.py')['predict'](json.loads(input())))"
    text = json.dumps(typed, default=str)
    return np.array(json.loads(run(sys.executable, "-I", "-S", "-c", code, cwd=folder, text=text)))


def steps_before(content, model, rows):
    """The inputs of a .fis file, by its comments."""
    names, steps = _stated_steps(content)
    columns = plain_columns(model, rows)
    for name, x in zip(names[:-1], columns.T, strict=True):
        step = steps.get(name, "")
        gap = re.search(r"(?:;|, or) (\S+) if missing$", step)
        x[np.isnan(x)] = float(gap[1]) if gap else 0
        if formula := re.match(r"(.*?), where x is ", step):
            x[:] = eval(formula[1], _FUNCTIONS | {"x": x})
    return columns


def steps_after(content, outputs):
    names, steps = _stated_steps(content)
    return eval(steps.get(names[-1], "y"), _FUNCTIONS | {"y": outputs})


def _stated_steps(content):
    names = re.findall(r"^Name='(.*)'$", content.decode(), re.M)[1:]
    return names, dict(re.findall(r"^%   (\w+): (.*)$", content.decode(), re.M))


def fuzzylite(content, model, rows, folder):
    (folder / "model.fis").write_bytes(content)
    np.savetxt(folder / "in.fld", steps_before(content, model, rows))
    options = "-i model.fis -if fis -o out.fld -of fld -d in.fld -decimals 12 -dheader false"
    assert not run("fuzzylite", *options.split(), cwd=folder).strip()
    return steps_after(content, np.loadtxt(folder / "out.fld", ndmin=2)[:, -1])


def octave(cases, folder):
    """The outputs for each (content, model, rows), from one start of Octave."""
    for number, (content, model, rows) in enumerate(cases):
        (folder / f"{number}.fis").write_bytes(content)
        np.savetxt(folder / f"{number}.txt", steps_before(content, model, rows))
    code = rf"""if isempty(pkg("list", "fuzzy-logic-toolkit")) disp("absent"); else
        pkg load fuzzy-logic-toolkit;
        for n = 0:{len(cases) - 1}
          printf("%.17g ", evalfis(load(sprintf("%d.txt", n)), readfis(sprintf("%d.fis", n))));
          printf("\n");
        end; end"""
    printed = run("octave-cli", "--norc", "--no-history", "--eval", code, cwd=folder)
    if "absent" in printed:
        pytest.skip("Octave's fuzzy-logic-toolkit is not installed")
    return [
        steps_after(content, np.array(line.split(), dtype=float))
        for (content, _, _), line in zip(cases, printed.splitlines(), strict=True)
    ]


def type_in(book, sheet, column, entries):
    for row, entry in enumerate(entries, FIRST_INPUT_ROW):
        cell = book[sheet].cell(row, column)
        cell.value = entry
        if isinstance(entry, str):
            cell.data_type = "s"


def libreoffice(books, folder):
    """Each of openpyxl's workbooks, calculated. Saving them drops the stored values."""
    names = [f"{number}.xlsx" for number in range(len(books))]
    for name, book in zip(names, books, strict=True):
        book.save(folder / name)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    options = "--headless --convert-to xlsx --outdir calculated"
    run("soffice", profile, *options.split(), *names, cwd=folder)
    return [openpyxl.load_workbook(folder / "calculated" / name, data_only=True) for name in names]


def row_named(sheet, label, after=FIRST_INPUT_ROW):
    rows = range(after, sheet.max_row + 1)
    return next(row for row in rows if str(sheet.cell(row, 1).value).strip() == label)


def design_results(book, label, count, after=FIRST_INPUT_ROW):
    """Those of the designs after the first, which is the example."""
    row = row_named(book["Designs"], label, after)
    return [book["Designs"].cell(row, FIRST_DESIGN_COLUMN + 1 + k).value for k in range(count)]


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
    known = dict(_FUNCTIONS)
    for j, x in enumerate(plain_columns(model, rows).T, 1):
        last_cell = re.search(rf"\$x_\{{{j}\}}\$ &.*?\$([^$]*)\$ \\tabularnewline", head, re.S)
        fill = _evaluate(last_cell[1], {}) if model.takes_gaps else np.nan
        known[f"x_{j}"] = np.where(np.isnan(x), fill, x)
    known["mu"] = lambda z: _evaluate(shown[r"\mu(z)"], known | {"z": z})

    def equations(text):
        found = re.findall(
            r"^\\\w+equation\{(\S+) = (.*?)\}(?:\\par)?\n(?=\\|$)", text, re.M | re.S
        )
        return {re.sub("[{}]", "", name): formula for name, formula in found}

    stated = equations(head)
    known |= {name: _evaluate(stated[name], known) for name in stated.keys() - {"y"}}
    sums = re.search(r"\\frac\{\\sum_\{k=1\}\^\{K\} (.*) f_k\}\{\\sum_\{k=1\}\^\{K\} \1\}", head)
    outputs = []
    for member in members:
        for name, formula in (own := equations(member)).items():
            known[name] = _evaluate(formula, known)
        if not sums:
            outputs.append(sum(known[name] for name in own if name.startswith("s_")))
            continue
        count = int(re.search(r"K = (\d+)", member)[1])
        rules = range(1, count + 1)
        weights = [_evaluate(sums[1], {"w_k": known[f"w_{k}"], "K": count}) for k in rules]
        outputs.append(sum(weights[k - 1] * known[f"f_{k}"] for k in rules) / sum(weights))
    mean = outputs[0]
    if found := re.search(r"\\frac\{1\}\{(\d+)\} \\sum_\{m=(\d+)\}\^\{(\d+)\}", head):
        divisor, first, last = map(int, found.groups())
        mean = np.sort(outputs, axis=0)[first - 1 : last].sum(axis=0) / divisor
    return _evaluate(stated.get("y", "v"), known | {"v": mean})


def _evaluate(formula, known):
    formula = re.sub(r"\\bar (a_\{\d+\})", r"(1 - \1)", formula)
    formula = re.sub(r"\\times|\\cdot|\\,", "*", formula)
    formula = re.sub(r"\|z\|", "abs(z)", re.sub(r"[{}\\\n]", "", formula))
    return eval(formula.replace("^", "**"), known)

"""The report: one HTML page that holds its figures and runs no script."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from anfis_cli import __version__, steps
from anfis_cli.ranking.latex import as_latex
from anfis_cli.ranking.sections import gaps_sentence, sections
from anfis_cli.ranking.table import ScoreTable
from anfis_cli.report.answer import Answer, answers
from anfis_cli.report.chapters import chapter
from anfis_cli.report.drawing import journal_style, render
from anfis_cli.report.held_out import best_methods, predictions_csv

MOST_CHAPTERS = 2
MOST_CONVERGENCE_PLATES = 4


@dataclass(frozen=True)
class Page:
    html: str
    figures: dict[str, bytes]
    """In the formats asked for, by file name."""


def build_page(
    tables: list[ScoreTable], missing: list[str], damaged: list[str], formats: Sequence[str] = ()
) -> Page:
    all_answers = answers(sections(tables))
    drawn = all_answers[:MOST_CHAPTERS]
    runs = [run for table in tables for row in table.rows for run in row.runs]
    environment = Environment(
        loader=PackageLoader("anfis_cli.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with journal_style():
        with steps.step("analysing the models"):
            chapters = [chapter(each, MOST_CONVERGENCE_PLATES // len(drawn)) for each in drawn]
        plates = [plate for each in chapters for plate in each.plates]
        panels = [
            (f"{stem}-{plates.index(plate) + 1:02}-{name}", figure)
            for each, stem in zip(chapters, _file_stems(drawn), strict=True)
            for plate in each.plates
            for name, figure in plate.panels.items()
        ]
        urls: dict[Figure, str] = {}
        figures: dict[str, bytes] = {}
        for name, figure in steps.counted("drawing the figures", panels):
            urls[figure] = _data_url(figure)
            figures |= {f"{name}.{kind}": render(figure, kind) for kind in formats}
        environment.filters["data_url"] = urls.__getitem__
        html = environment.get_template("page.html").render(
            names=sorted({run.config.name for run in runs}),
            runs=len(runs),
            version=__version__,
            gaps=gaps_sentence(missing, damaged),
            lacking=[*damaged, *missing],
            answers=all_answers,
            chapters=chapters,
            plates=plates,
        )
    return Page(html, figures)


def table_files(
    tables: list[ScoreTable], missing: list[str], damaged: list[str]
) -> dict[str, bytes]:
    """For each result on the page: its tables in LaTeX, and the held-out predictions as CSV."""
    found, files = answers(sections(tables)), {}
    for answer, stem in zip(found, _file_stems(found), strict=True):
        latex = as_latex(answer.sections, gaps_sentence(missing, damaged), answer.all_metrics)
        files[f"{stem}-tables.tex"] = f"{latex}\n".encode(errors="replace")
        if answer.table.reported_part != "train":
            methods = best_methods([section.table for section in answer.sections])
            files[f"{stem}-predictions.csv"] = predictions_csv(methods)
    return files


def _file_stems(found: list[Answer]) -> list[str]:
    """The targets' names, made safe, and numbered where they would clash."""
    stems: list[str] = []
    for answer in found:
        stem = name = (
            re.sub(r"\W+", "_", answer.table.best.runs[0].target)[:50].strip("_") or "target"
        )
        for number in count(2):
            if stem.casefold() not in map(str.casefold, stems):
                break
            stem = f"{name}-{number}"
        stems.append(stem)
    return stems


def _data_url(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(render(figure, "svg")).decode()

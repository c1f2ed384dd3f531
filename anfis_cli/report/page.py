"""The report: one HTML page that holds its figures and runs no script."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from anfis_cli import __version__
from anfis_cli.ranking.sections import gaps_sentence, sections
from anfis_cli.ranking.table import ScoreTable
from anfis_cli.report.answer import answers
from anfis_cli.report.chapters import chapter
from anfis_cli.report.drawing import journal_style, render

MOST_CHAPTERS = 2
MOST_CONVERGENCE_PLATES = 4


@dataclass(frozen=True)
class Page:
    html: str
    files: dict[str, bytes]
    """The figures in the formats asked for, by file name."""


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
    environment.filters["data_url"] = _data_url
    with journal_style():
        chapters = [chapter(answer, MOST_CONVERGENCE_PLATES // len(drawn)) for answer in drawn]
        plates = [plate for each in chapters for plate in each.plates]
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
        files = {
            f"{number:02}-{name}.{kind}": render(figure, kind)
            for number, plate in enumerate(plates, 1)
            for name, figure in plate.panels.items()
            for kind in formats
        }
    return Page(html, files)


def _data_url(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(render(figure, "svg")).decode()

"""What `anfis train` prints of a finished run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from anfis_cli.cli import console
from anfis_cli.text.numbers import fixed, rounded
from anfis_cli.text.wording import titled

if TYPE_CHECKING:
    from anfis_cli.model.scores import Scores
    from anfis_cli.runs.record import Record

_AS_GOOD = 0.99
_FEW_ROWS_DOMINATE = 2
"""An RMSE of this many times the MAE may come from a few rows."""
_WORTH_BLENDING = 0.04
_BLEND = "--set model.blend=true --set model.effort=2.5 --set ensemble=12"


def show_run(record: "Record") -> None:
    from anfis_cli.model.scores import MAIN_METRICS, RELATIVE_METRICS
    from anfis_cli.ranking.papers import papers_figure
    from anfis_cli.runs.record import coverage_sentences

    target = titled(record.target, record.units.get(record.target))
    console.show(f"{target} from {record.config.data.source}: {record.model_description}")
    console.show(f"Tested on {record.tested_on()}.\n" if record.test else "No rows were tested.\n")
    parts = record.parts
    _show(
        {"": list(parts), "rows": [f"{scores.rows:,}" for scores in parts.values()]}
        | _columns(parts, MAIN_METRICS)
        | {"straight line's RMSE": [rounded(record.baseline.parts[part].rmse) for part in parts]}
    )
    _show({"": list(parts)} | _columns(parts, RELATIVE_METRICS))
    if record.baselines:
        part = list(parts)[-1]
        scores = {name: each.parts[part] for name, each in record.baselines.items()}
        _show(
            {f"{part} rows": ["ANFIS", *scores]}
            | _columns({"": parts[part]} | scores, (*MAIN_METRICS[:3], *RELATIVE_METRICS[:3]))
        )
    if remarks := [*record.remarks(), *coverage_sentences([record]), *_advice(record)]:
        console.show("\n".join(remarks) + "\n")
    _show(
        {
            "stage": [stage.name for stage in record.stages],
            "training RMSE": [rounded(stage.train_rmse) for stage in record.stages],
            "evaluations": [f"{stage.evaluations:,}" for stage in record.stages],
            "seconds": [f"{stage.seconds:.2f}" for stage in record.stages],
        }
    )
    if figure := papers_figure(record):
        console.show(figure.sentence())
    console.show(f"Saved in {record.folder}")


def _show(columns: dict[str, list[str]]) -> None:
    console.show(console.table(list(columns), zip(*columns.values(), strict=True)) + "\n")


def _columns(rows: Mapping[str, "Scores"], metrics: Sequence[str]) -> dict[str, list[str]]:
    from anfis_cli.model.scores import METRIC_NAMES

    def text(scores: "Scores", metric: str) -> str:
        value = getattr(scores, metric)
        if metric in ("rmse", "mae"):
            return rounded(value)
        return fixed(value, 2 if "%" in METRIC_NAMES[metric] else 4)

    return {METRIC_NAMES[name]: [text(each, name) for each in rows.values()] for name in metrics}


def _advice(record: "Record") -> Iterator[str]:
    test, line = record.test, record.baseline.test
    if max(record.rules) == 1:
        if record.config.model.rules == "auto":
            yield "The model has a single rule, as more did no better in cross-validation."
    elif test and line and test.rmse > _AS_GOOD * line.rmse:
        yield "On the test rows, the model is no better than a straight line."
    if test and test.rmse > _FEW_ROWS_DOMINATE * test.mae:
        from anfis_cli.explain.large_errors import large_errors_sentence
        from anfis_cli.runs.store import load_predictions

        if sentence := large_errors_sentence(load_predictions(record.folder)["test"]):
            yield sentence
    if test and test.r2 is not None and test.r2 <= 0:
        yield "It predicts the test rows no better than their mean would."
    if record.blend_gain >= _WORTH_BLENDING:
        yield (
            "Blending several kinds of rules would probably lower the error by about "
            f"{record.blend_gain:.0%}. To try it, add: {_BLEND}"
        )

"""configs/readable.yaml beside Cubist on the public tables, and the error by the count of rules."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from anfis_cli.explain.readable import readable_rules
from anfis_cli.model.variables import recode
from benchmarks import harness, references
from benchmarks.harness import CONFIGS, show, summaries
from benchmarks.public_tables import public_tables, split_seeds

READABLE = CONFIGS / "readable.yaml"
RULE_COUNTS = (1, 2, 4, 8, 16, 32)
FIGURE = harness.ROOT / "docs/error-by-rules.svg"


def readable() -> None:
    header = ["table", "rules", "terms per rule", "fidelity", "of Cubist's", "of ridge's"]
    rows = [_table(name, data) for name, data in public_tables()]
    show("readable.yaml, and its test RMSE as a share", header, summaries(r[:-2] for r in rows))
    ours, theirs = np.sum([row[-2:] for row in rows], axis=0)
    header = ["readable.yaml, s", "Cubist, s", "share"]
    show("One fit of each table", header, [[ours, theirs, ours / theirs]])


def _table(name: str, data: dict[str, Any]) -> list[Any]:
    figures = np.mean([list(_one_split(data, seed)) for seed in split_seeds()], axis=0)
    rules, terms, fidelity, ours, cubist, ridge, *seconds = figures
    return [name, rules, terms, fidelity, ours / cubist, ours / ridge, *seconds]


def _one_split(data: dict[str, Any], seed: int) -> Iterator[float]:
    job, split = harness.shuffled_job(READABLE, data, seed)
    run, dataset = harness.processor_timed(job)[0], job.dataset
    printed = readable_rules(run.model, run.sample)
    yield len(printed.rules)
    yield np.mean([len(rule.printed.terms()) - 1 for rule in printed.rules])
    inputs = recode(run.model.inputs, dataset.input_specs, dataset.inputs[split.test])
    predicted = run.model.predict(inputs)
    yield 1 - np.mean((printed.values(inputs) - predicted) ** 2) / predicted.var()
    cubist = references.measure(references.cubist, dataset, split)
    ridge = references.measure(references.ridge, dataset, split)
    yield from (run.record.parts["test"].rmse, cubist.rmse, ridge.rmse)
    yield from (run.record.seconds, cubist.seconds)


def rule_counts() -> None:
    shares = np.array([_by_count(data) for _, data in public_tables()])
    ours, cubist = np.exp(np.log(shares).mean(axis=0)).T
    show(
        "Test RMSE as a share of ridge regression's: geometric mean of the tables, first split",
        ["at most this many rules", "fuzzy tree", "Cubist"],
        zip(RULE_COUNTS, ours, cubist, strict=True),
    )
    if not harness.is_quick:
        _draw(ours, cubist)


def _by_count(data: dict[str, Any]) -> np.ndarray:
    errors = []
    for count in RULE_COUNTS:
        overrides = f"model.rules={count}", "intervals=false"
        job, split = harness.shuffled_job(READABLE, data, 0, *overrides)
        cubist = references.measure(partial(references.cubist, rules=count), job.dataset, split)
        errors.append([harness.processor_timed(job)[0].record.parts["test"].rmse, cubist.rmse])
    return np.array(errors) / references.measure(references.ridge, job.dataset, split).rmse


def _draw(ours: np.ndarray, cubist: np.ndarray) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((5.2, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(RULE_COUNTS, ours, "o-", label="fuzzy tree")
    axes.plot(RULE_COUNTS, cubist, "s--", color="grey", label="Cubist")
    axes.set_xscale("log")
    axes.set_xticks(RULE_COUNTS, map(str, RULE_COUNTS))
    axes.minorticks_off()
    axes.set(xlabel="rules, at most", ylabel="test RMSE, share of ridge regression's", ylim=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "anfis"}):
        figure.savefig(FIGURE, metadata={"Date": None, "Creator": None})

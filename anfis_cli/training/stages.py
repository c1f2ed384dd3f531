"""Takes every member of a model through the stages, and notes what each stage achieved."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import Recipe
from anfis_cli.errors import AnfisError
from anfis_cli.model.metrics import rmse
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Number
from anfis_cli.optimizers.loop import MakeOptimizer
from anfis_cli.training.history import OnProgress, OnStep, Stage, Trace
from anfis_cli.training.member import Member
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.search import search_member
from anfis_cli.training.selection import choose_candidate
from anfis_cli.training.start import start_member
from anfis_cli.training.threads import Threads
from anfis_cli.training.trainers import TRAINERS


class Stages:
    """`inputs` and `observed` are the training rows in the user's units."""

    def __init__(
        self, target: Number, inputs: Floats, observed: Floats, on_progress: OnProgress | None
    ) -> None:
        self._target, self._inputs, self._observed = target, inputs, observed
        self._on_progress = on_progress or (lambda *_: None)
        self._clock = time.perf_counter()
        self.models: list[Model] = []
        self.finished: list[Stage] = []
        self.trace = Trace(np.zeros(0, int), np.zeros(0))

    def run(
        self,
        recipe: Recipe,
        optimizer: MakeOptimizer | None,
        encodings: list[EncodedRows],
        groups: Indices | None,
        threads: Threads,
    ) -> None:
        chosen = choose_candidate(recipe, encodings, groups, threads, *self._callbacks("start", 1))
        training = encodings[chosen.encoding]
        rngs = np.random.default_rng(recipe.seed).spawn(recipe.ensemble)
        members = threads.map(partial(start_member, recipe, training, chosen.rules), rngs)
        self._end("start", training, members)

        def for_all(name: str, stage: Callable[..., Any], *settings: Any) -> list[Any]:
            work = zip(members, rngs, self._callbacks(name, len(members)), strict=True)
            return threads.map(lambda own: stage(*settings, training, threads, *own), work)

        if optimizer:
            name = recipe.optimizer.short_name
            found = for_all(name, search_member, recipe.optimizer, optimizer)
            members, traces = map(list, zip(*found, strict=True))
            self._end(name, training, members, sum(int(each.evaluations[-1]) for each in traces))
            self.trace = replace(traces[0], rmse=traces[0].rmse / self._target.gain)
        if recipe.refine in TRAINERS:
            self._end(recipe.refine, training, for_all(recipe.refine, _refine_member, recipe))

    def _callbacks(self, name: str, count: int) -> list[OnStep]:
        shares, gain = [0.0] * count, self._target.gain

        def on_step(position: int, share: float, error: float) -> None:
            shares[position] = share
            self._on_progress(name, sum(shares) / count, error / gain)

        return [partial(on_step, position) for position in range(count)]

    def _end(
        self, name: str, training: EncodedRows, members: Sequence[Member], evaluations: int = 0
    ) -> None:
        rule_bases = tuple(each.rules for each in members)
        # The middle half: nearly as sharp as the mean, and no wild member can move it.
        trim = (len(members) + 1) // 4
        model = Model(tuple(training.variables), self._target, rule_bases, trim)
        error = rmse(self._observed, model.predict(self._inputs))
        if not np.isfinite(error):
            raise AnfisError(f"the stage '{name}' ended without a finite training error")
        began, self._clock = self._clock, time.perf_counter()
        self.models.append(model)
        self.finished.append(Stage(name, error, evaluations, self._clock - began))


def _refine_member(
    recipe: Recipe,
    training: EncodedRows,
    threads: Threads,
    member: Member,
    rng: np.random.Generator,
    on_step: OnStep,
) -> Member:
    trainer = TRAINERS[recipe.refine]
    steps = trainer.steps(recipe)
    done = iter(range(1, steps + 1))
    rules = trainer.refine(
        member, training, steps, rng, threads, lambda error: on_step(next(done) / steps, error)
    )
    return replace(member, rules=rules)

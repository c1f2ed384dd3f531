"""Takes every member of a model through the stages, and notes what each stage achieved."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import AnfisError
from anfis_cli.model.metrics import rmse
from anfis_cli.model.model import Ensemble, Model, Rules
from anfis_cli.training.history import OnProgress, OnStep, Stage, Trace
from anfis_cli.training.holes import with_bridges
from anfis_cli.training.learners.learner import Learner
from anfis_cli.training.planning import Part
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads
from anfis_cli.training.trials import Trials

_SCORED_ROWS = 20_000
"""A stage's RMSE is that of so many rows, spread over the table."""


@dataclass
class _Trainee:
    part: Part
    learner: Learner
    rows: EncodedRows
    rng: np.random.Generator
    member: Any = None


class Stages:
    """`inputs` and `observed` are the training rows in the user's units."""

    def __init__(
        self, inputs: Floats, observed: Floats, threads: Threads, on_progress: OnProgress
    ) -> None:
        scored = slice(0, None, -(-len(observed) // _SCORED_ROWS))
        self._inputs, self._observed = inputs[scored], observed[scored]
        self._threads, self._on_progress = threads, on_progress
        self._clock = time.perf_counter()
        self.models: list[Model] = []
        self.finished: list[Stage] = []
        self.trace = Trace(np.zeros(0, int), np.zeros(0))

    def run(self, trials: Trials, parts: list[Part], frame: Model) -> None:
        """`frame` is the model without its rules."""
        recipe, self._frame = trials.recipe, frame
        searches = recipe.optimizer.searches
        self._encoded = trials.encodings[parts[0].candidate.encoding]
        rngs = iter(np.random.default_rng(recipe.seed).spawn(sum(part.members for part in parts)))
        self._trainees = []
        for part in parts:
            rows = trials.rows(part.candidate)
            rows = rows if searches else with_bridges(rows)
            learner = trials.learner(part.candidate.partition)
            self._trainees += [
                _Trainee(part, learner, rows, next(rngs)) for _ in range(part.members)
            ]

        def start(each: _Trainee, on_step: OnStep) -> None:
            each.member = each.learner.start(each.part.candidate, each.rows, each.rng)

        def search(each: _Trainee, on_step: OnStep) -> Trace:
            each.member, trace = each.learner.search(each.rows, each.member, each.rng, on_step)
            return trace

        def refine(trainer: str, each: _Trainee, on_step: OnStep) -> None:
            if trainer in (candidate := each.part.candidate).trainers:
                each.member = each.learner.refine(
                    candidate, trainer, each.rows, each.member, each.rng, on_step
                )

        self._for_all("start", start)
        self._end("start")
        if searches:
            traces = self._for_all(name := recipe.optimizer.short_name, search)
            self._end(name, sum(int(each.evaluations[-1]) for each in traces))
            self.trace = replace(traces[0], rmse=traces[0].rmse / frame.target.gain)
        for trainer in sorted({name for part in parts for name in part.candidate.trainers}):
            self._for_all(trainer, partial(refine, trainer))
            self._end(trainer)

    def charge_last_stage(self) -> None:
        """For work that follows it."""
        last = self.finished.pop()
        self.finished.append(
            replace(last, seconds=last.seconds + time.perf_counter() - self._clock)
        )

    def _for_all(self, name: str, stage: Callable[[_Trainee, OnStep], Any]) -> list[Any]:
        shares, gain = [0.0] * len(self._trainees), self._frame.target.gain

        def on_step(position: int, share: float, error: float) -> None:
            shares[position] = share
            self._on_progress(name, sum(shares) / len(shares), error / gain)

        self._on_progress(name, 0.0, None)
        return self._threads.map(
            lambda position: stage(self._trainees[position], partial(on_step, position)),
            range(len(shares)),
        )

    def _end(self, name: str, evaluations: int = 0) -> None:
        ensembles = []
        for part in dict.fromkeys(each.part for each in self._trainees):
            members = tuple(self._rules(each) for each in self._trainees if each.part is part)
            # The middle half: nearly as sharp as the mean, and no stray member can move it.
            ensembles.append(Ensemble(members, (len(members) + 1) // 4, part.weight))
        model = replace(self._frame, ensembles=tuple(ensembles))
        error = rmse(self._observed, model.predict(self._inputs))
        if not np.isfinite(error):
            raise AnfisError(f"the stage '{name}' ended without a finite training error")
        began, self._clock = self._clock, time.perf_counter()
        self.models.append(model)
        self.finished.append(Stage(name, error, evaluations, self._clock - began))

    def _rules(self, each: _Trainee) -> Rules:
        rules = self._encoded.widened(each.member.rules, each.part.candidate.inputs)
        if share := each.part.candidate.line_share:
            rules = each.learner.mixed(rules, self._encoded, share)
        return self._encoded.unbiased(rules)

"""Takes every member of a model through the stages, and notes what each stage achieved."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.schema import Settings
from anfis_cli.errors import AnfisError
from anfis_cli.experiment import member
from anfis_cli.experiment.member import Report
from anfis_cli.experiment.result import OnProgress, Trace
from anfis_cli.experiment.selection import choose_design
from anfis_cli.model.metrics import rmse
from anfis_cli.model.model import Model
from anfis_cli.model.start import Start
from anfis_cli.model.threads import Threads
from anfis_cli.model.training import Training
from anfis_cli.model.variables import Number


class Stages:
    """`inputs` and `observed` are the training rows in the user's units."""

    def __init__(
        self, target: Number, inputs: Floats, observed: Floats, on_progress: OnProgress | None
    ) -> None:
        self._target, self._inputs, self._observed = target, inputs, observed
        self._on_progress = on_progress or (lambda *_: None)
        self._clock = time.perf_counter()
        self.models: list[Model] = []
        self.records: list[dict[str, Any]] = []
        self.trace = Trace(np.zeros(0, int), np.zeros(0))

    def run(
        self,
        settings: Settings,
        encodings: list[Training],
        groups: Indices | None,
        threads: Threads,
    ) -> None:
        design = choose_design(settings, encodings, groups, threads, *self._reporters("start", 1))
        training = encodings[design.encoding]
        rngs = np.random.default_rng(settings.seed).spawn(settings.ensemble)
        members = threads.map(
            lambda rng: member.start_stage(settings, training, design.rules, rng), rngs
        )
        self._end("start", training, members)

        def for_all(stage: Callable[..., Any], name: str) -> list[Any]:
            work = zip(members, rngs, self._reporters(name, len(members)), strict=True)
            return threads.map(lambda own: stage(settings, training, threads, *own), work)

        if settings.optimizer.name != "none":
            name = settings.optimizer.name.rpartition(":")[2]
            members, traces = map(list, zip(*for_all(member.search_stage, name), strict=True))
            self._end(name, training, members, sum(int(each.evaluations[-1]) for each in traces))
            self.trace = replace(traces[0], rmse=traces[0].rmse / self._target.gain)
        if settings.refine != "none":
            self._end(settings.refine, training, for_all(member.refine_stage, settings.refine))

    def _reporters(self, name: str, count: int) -> list[Report]:
        shares, gain = [0.0] * count, self._target.gain

        def reporter(position: int) -> Report:
            def report(share: float, error: float) -> None:
                shares[position] = share
                self._on_progress(name, sum(shares) / count, error / gain)

            return report

        return [reporter(position) for position in range(count)]

    def _end(
        self, name: str, training: Training, members: Sequence[Start], evaluations: int = 0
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
        self.records.append(
            {
                "name": name,
                "train_rmse": error,
                "evaluations": evaluations,
                "seconds": self._clock - began,
            }
        )

"""Levenberg–Marquardt on all parameters, regularised as the training rows call for (MacKay)."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.metrics import rmse
from anfis_cli.model.rules import RuleBase
from anfis_cli.training.member import Member
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads
from anfis_cli.training.trainers.linearised import Linearised, linearise
from anfis_cli.training.trainers.parameters import Parameters

SAMPLED_ROWS = 8192
"""A larger table begins on this many rows, and doubles them so that its last step has all."""
_MOST_ROWS = 2**18
"""That is dozens for every parameter, so more would only take longer."""
_TRIES, _FIRST_UPDATE = 8, 3
_NOISE_RISE = 3.0
_LEAST_EXPONENT, _EXPONENT_PER_NOISE, _MOST_EXPONENT = 2.4, 10.0, 5.0
"""Of the correction to the noise estimate."""
_FIRST_NOISE = 0.1
"""As a share of the target's spread."""
_FASTEST_FALL, _FASTEST_RISE = 3.0, 4.0
"""Of a prior variance in one update. A free fall would prune inputs of small but real effect."""


def refine_lm(
    start: Member,
    training: EncodedRows,
    steps: int,
    rng: np.random.Generator,
    threads: Threads,
    on_step: Callable[[float], None] = lambda _: None,
) -> RuleBase:
    if len(start.rules) == 1:
        # One rule is a straight line, which has a direct solution.
        return replace(start.rules, consequents=training.line[None])
    return LevenbergMarquardt(start, training, rng, threads).run(steps, on_step)


class LevenbergMarquardt:
    """Lowers ‖residuals‖² / noise + ‖(vector − prior means) / prior deviations‖²."""

    def __init__(
        self, start: Member, training: EncodedRows, rng: np.random.Generator, threads: Threads
    ) -> None:
        self._rng, self._threads, self._steps_taken = rng, threads, 0
        self._all_rows = training.subset(rng.permutation(len(training.targets))[:_MOST_ROWS])
        self.parameters = Parameters(start, training)
        self.vector = self.parameters.start
        self._deviations = self.parameters.prior_deviations
        self._damping = 10.0
        self._precision: type = np.float32
        self.use(sample := self._all_rows.subset(slice(SAMPLED_ROWS)))
        # A start that fits well already, as after a search, must not be traded for a tidier one.
        start_error = rmse(sample.targets, start.rules.predict(sample.columns))
        self._noise = max(min(_FIRST_NOISE * training.targets.std(), start_error) ** 2, 1e-12)

    def run(self, steps: int, on_step: Callable[[float], None] = lambda _: None) -> RuleBase:
        """Go on until `steps` are taken in all."""
        for step in range(self._steps_taken, steps):
            if (rows := len(self._all_rows.targets) >> (steps - 1 - step)) > len(self.residuals):
                self.use(self._all_rows.subset(slice(rows)))
            linearised = self.linearise()
            self.descend(linearised)
            if step % 2 and step >= _FIRST_UPDATE:
                self.update_hyperparameters(linearised, self._rng)
            self._steps_taken += 1
            on_step(float(np.sqrt(np.mean(self.residuals**2))))
        rules = self.parameters.rules(self.vector)
        return replace(rules, inverse_widths=np.abs(rules.inverse_widths))

    def use(self, training: EncodedRows) -> None:
        self._training = training
        self.residuals = self._residuals(self.vector)

    def linearise(self) -> Linearised:
        rules = self.parameters.rules(self.vector)
        scales = (self._deviations / self._noise**0.5).astype(self._precision)[:, None]

        def fill(rows: slice, out: Floats) -> None:
            self.parameters.jacobian(rules, self._training.columns[rows], out)
            out *= scales

        residuals = self.residuals / self._noise**0.5
        linearised = linearise(fill, residuals, len(scales), self._precision, self._threads)
        self._precision = np.float64 if linearised.needs_float64 else np.float32
        return linearised

    def descend(self, linearised: Linearised) -> None:
        for _ in range(_TRIES):
            cost, vector, residuals = self._best_step(linearised)
            if cost < self._cost(self.vector, self.residuals):
                self.vector, self.residuals = vector, residuals
                self._damping /= 2
                return
            self._damping = min(3 * self._damping + 0.1, 1e12)

    def _best_step(self, linearised: Linearised) -> tuple[float, Floats, Floats]:
        """The cost, vector and residuals after a step that is corrected while that helps."""
        best = np.inf, self.vector, self.residuals
        prior_residuals = self._prior_residuals(self.vector)

        def latest() -> Floats:
            return best[2] / self._noise**0.5

        for step in linearised.steps(prior_residuals, self._damping, latest):
            residuals = self._residuals(vector := self.vector + step * self._deviations)
            if not (cost := self._cost(vector, residuals)) < best[0]:
                break
            best = cost, vector, residuals
        return best

    def update_hyperparameters(self, linearised: Linearised, rng: np.random.Generator) -> None:
        """Estimate the noise and each group's prior variance again."""
        if (determined := linearised.determined(rng)) is None:
            return
        # Early residuals are large because the fit is unfinished, and must not all count as noise.
        self._noise = min(self._corrected_noise(float(determined.sum())), _NOISE_RISE * self._noise)
        groups = self.parameters.groups
        prior_residuals = np.bincount(groups, self._prior_residuals(self.vector) ** 2)
        change = (prior_residuals + 1) / (np.bincount(groups, determined) + 1)
        change[0] = 1.0  # group 0 keeps its prior
        factors = np.sqrt(change.clip(1 / _FASTEST_FALL, _FASTEST_RISE))
        self._deviations = self._deviations * factors[groups]

    def _corrected_noise(self, determined: float) -> float:
        """The mean squared residual, over the share of rows that no parameter used up to a power.

        MacKay's power is 1, and generalised cross-validation's is 2. Both take the linearised model
        for the real one, whose sets can also chase noise, so noisier tables get a higher power.
        """
        error = float(np.mean(self.residuals**2))
        free_share = max(1 - determined / len(self.residuals), 0.05)
        unexplained = error / free_share**2 / max(self._training.targets.var(), 1e-12)
        power = min(_LEAST_EXPONENT + _EXPONENT_PER_NOISE * unexplained, _MOST_EXPONENT)
        return max(error / free_share**power, 1e-12)

    def _prior_residuals(self, vector: Floats) -> Floats:
        return (vector - self.parameters.prior_means) / self._deviations

    def _residuals(self, vector: Floats) -> Floats:
        rules = self.parameters.rules(vector).compiled()
        return self._training.targets - rules.predict(self._training.columns)

    def _cost(self, vector: Floats, residuals: Floats) -> float:
        prior_residuals = self._prior_residuals(vector)
        return float(residuals @ residuals / self._noise + prior_residuals @ prior_residuals)

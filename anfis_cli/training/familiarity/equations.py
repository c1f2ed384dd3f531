"""Inputs that are a weighted sum of other inputs, or a product of their powers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.familiarity import Equation, Variables
from anfis_cli.training.familiarity.sampling import sampled

_EXACT = 1e-6
"""A residual of this many standard deviations is the arithmetic's own rounding."""
_CLOSE = 0.05
"""And one of this many is the rounding of typed figures, or the noise of a meter."""
_LOOSE = 0.45
_SPARE_ROWS = 10
"""With fewer rows than this beyond the inputs involved, an equation may hold by chance."""
_MOST_EQUATIONS, _MOST_CLOSE_PARTNERS = 30, 8
_MARGIN, _LEAST_TOLERANCE = 1.5, 0.01


def exact_equations(variables: Variables, inputs: Floats) -> list[Equation]:
    """The linear equations that hold in every row. None follows from the others."""
    positions = _numbers(variables, inputs)
    return [equation for _, equation in _linear(sampled(inputs), positions, _EXACT)]


def find_equations(variables: Variables, inputs: Floats) -> list[Equation]:
    """Exact ones first. Each has a tolerance within which all the rows lie."""
    free, sample = _numbers(variables, inputs), sampled(inputs)
    positive = [j for j in free if np.nanmin(inputs[:, j]) > 0]
    logarithms = np.log(np.where(sample > 0, sample, np.nan))
    found = []
    for residual in (_EXACT, _CLOSE, _LOOSE):
        is_loose = residual == _LOOSE
        for values in (sample,) if is_loose else (sample, logarithms):
            positions = [j for j in free if values is sample or j in positive]
            for dependent, equation in _linear(values, positions, residual):
                if residual == _EXACT or len(equation.partners) <= _MOST_CLOSE_PARTNERS:
                    free.remove(dependent)
                    found.append(
                        replace(equation, in_logarithms=values is logarithms, is_loose=is_loose)
                    )
    return [_with_tolerance(equation, inputs) for equation in found[:_MOST_EQUATIONS]]


def _numbers(variables: Variables, inputs: Floats) -> list[int]:
    """Those that vary. Where gaps would leave few complete rows, the emptiest are left out."""
    gaps = np.isnan(sample := sampled(inputs))
    positions, complete = [], np.ones(len(sample), bool)
    for j in np.argsort(gaps.sum(axis=0), kind="stable").tolist():
        if not variables[j].levels and 2 * (left := complete & ~gaps[:, j]).sum() > len(sample):
            positions.append(j)
            complete = left
    return sorted(j for j in positions if np.ptp(sample[complete, j]) > 0)


def _linear(
    sample: Floats, positions: list[int], residual: float
) -> Iterator[tuple[int, Equation]]:
    """Each input that the earlier ones fix to within `residual`, by Gauss–Jordan sweeps."""
    sample = sample[~np.isnan(sample[:, positions]).any(axis=1)]
    if len(positions) < 2:
        return
    standard = sample[:, positions] - sample[:, positions].mean(axis=0)
    standard /= np.abs(standard).max(axis=0).clip(1e-300)
    standard /= standard.std(axis=0).clip(1e-300)
    swept, basis = standard.T @ standard / len(sample), np.zeros(len(positions), bool)
    for j in range(len(positions)):
        if (spare := len(sample) - basis.sum()) < _SPARE_ROWS:
            return
        if swept[j, j] > residual**2 * spare / len(sample):
            pivot, row = swept[j, j], swept[j].copy()
            swept -= np.outer(row, row) / pivot
            swept[j] = swept[:, j] = row / pivot
            swept[j, j], basis[j] = -1 / pivot, True
            continue
        # Dropping a partner adds factor² / (its diagonal of the inverse) to the residual variance.
        needed = swept[j] ** 2 > -swept.diagonal() * max(swept[j, j] / 4, (10 * _EXACT) ** 2)
        signs = {positions[i]: np.sign(swept[j, i]) for i in np.flatnonzero(basis & needed)}
        if signs:
            equation = _solved(signs | {positions[j]: -1}, sample)
            if (
                equation.residuals(sample).std()
                <= 1.5 * residual * sample[:, equation.subject].std()
            ):
                yield positions[j], equation


def _solved(signs: dict[int, float], sample: Floats) -> Equation:
    """Solve for the input whose sign is the rarest, so that a total reads as its parts' sum."""
    subject = min(signs, key=lambda i: list(signs.values()).count(signs[i]))
    partners = [i for i in signs if i != subject]
    parts, total = sample[:, partners], sample[:, subject]
    scales = np.ptp(parts, axis=0)
    factors = np.linalg.lstsq((parts - parts.mean(axis=0)) / scales, total - total.mean())[0]
    constant = float(np.mean(total - parts @ (factors / scales)))
    if abs(constant) < _EXACT * np.ptp(total):
        constant = 0.0
    return Equation(subject, tuple(partners), tuple((factors / scales).tolist()), constant, 0.0)


def _with_tolerance(equation: Equation, inputs: Floats) -> Equation:
    subject = inputs[:, equation.subject]
    spread = np.nanstd(np.log(subject) if equation.in_logarithms else subject)
    largest = np.nanmax(np.abs(equation.residuals(inputs)))
    return replace(equation, tolerance=float(max(_MARGIN * largest, _LEAST_TOLERANCE * spread)))

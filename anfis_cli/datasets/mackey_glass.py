"""The Mackey–Glass series, set out as in Jang's 1993 experiment."""

import numpy as np

from anfis_cli.arrays import Floats

_STEPS_PER_UNIT = 10
_DELAY = 17
_OFFSETS = (-18, -12, -6, 0, 6)
_TIMES = range(118, 1118)


def series(until: int) -> Floats:
    """x(0), x(1), … of x′ = 0.2·x(t−17) / (1 + x(t−17)¹⁰) − 0.1·x, by Runge–Kutta."""

    def slope(now: float, delayed: float) -> float:
        return 0.2 * delayed / (1 + delayed**10) - 0.1 * now

    step = 1 / _STEPS_PER_UNIT
    values = [1.2]
    midpoints: list[float] = []
    for index in range(until * _STEPS_PER_UNIT):
        past = index - _DELAY * _STEPS_PER_UNIT
        early, middle, late = (
            (values[past], midpoints[past], values[past + 1]) if past >= 0 else (0.0, 0.0, 0.0)
        )
        now = values[-1]
        k1 = slope(now, early)
        k2 = slope(now + step / 2 * k1, middle)
        k3 = slope(now + step / 2 * k2, middle)
        k4 = slope(now + step * k3, late)
        values.append(now + step / 6 * (k1 + 2 * k2 + 2 * k3 + k4))
        # Hermite interpolation keeps the method's fourth order when this step is the delayed one.
        midpoints.append((now + values[-1]) / 2 + step / 8 * (k1 - slope(values[-1], late)))
    return np.array(values[::_STEPS_PER_UNIT])


def rows() -> Floats:
    """1,000 rows of x at lags 18, 12, 6 and 0, and then x six steps ahead."""
    return series(_TIMES[-1] + _OFFSETS[-1])[np.add.outer(_TIMES, _OFFSETS)]

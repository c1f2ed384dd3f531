import numpy as np
import pytest

from anfis_cli.model.metrics import metrics


def scores(observed, predicted):
    return metrics(np.array(observed, dtype=float), np.array(predicted, dtype=float), 0.4)


def test_a_worked_example():
    assert vars(scores([1, 2, 3, 6], [2, 2, 4, 4])) == pytest.approx(
        {
            "rows": 4,
            "rmse": 1.5**0.5,
            "mae": 1.0,
            "r2": 1 - 6 / 14,
            "r": 6 / 56**0.5,
            "rmse_scaled": 0.4 * 1.5**0.5,
            "mape": 100 * (1 + 0 + 1 / 3 + 1 / 3) / 4,
            "cv_rmse": 100 * 1.5**0.5 / 3,
            "nmbe": 0,
            "willmott_d": 1 - 6 / (3**2 + 2**2 + 1**2 + 4**2),
            "a20": 1 / 4,
        }
    )


def test_nmbe_is_positive_where_the_predictions_are_too_low():
    assert scores([10, 30], [9, 27]).nmbe == pytest.approx(10)


def test_a20_divides_by_the_prediction_and_includes_both_ends():
    assert scores([8, 12, 10, 10, 1], [10, 10, 12.4, 8.2, 0]).a20 == 3 / 5


def test_what_would_divide_by_zero_is_undefined():
    around_zero = scores([-1, 0, 1], [-1, 1, 1])
    assert (around_zero.mape, around_zero.cv_rmse, around_zero.nmbe) == (None, None, None)
    single = scores([1], [1])
    assert (single.r2, single.r, single.willmott_d, single.mape) == (None, None, None, 0)

import numpy as np
import pytest

from anfis_cli.explain.sensitivity import sobol_indices, strongest_correlation


def by_position(indices):
    return {index.positions: (index.first_order, index.total) for index in indices}


def test_the_ishigami_function_has_its_known_indices():
    def ishigami(x):
        return np.sin(x[:, 0]) * (1 + 0.1 * x[:, 2] ** 4) + 7 * np.sin(x[:, 1]) ** 2

    rng, even = np.random.default_rng(0), np.linspace(-np.pi, np.pi, 2000)
    sample = np.column_stack([rng.permutation(even) for _ in range(3)])
    found = by_position(sobol_indices(ishigami, sample))
    for position, known in enumerate([(0.314, 0.558), (0.442, 0.442), (0, 0.244)]):
        assert found[position,] == pytest.approx(known, abs=0.01)


def test_linked_inputs_move_together_and_share_one_index():
    a, b = np.random.default_rng(0).normal(size=(2, 2000))
    sample = np.column_stack([a, b, -a])

    def predict(x):
        assert (x[:, 0] == -x[:, 2]).all()
        return 3 * x[:, 0] + x[:, 1] + x[:, 2]

    indices = sobol_indices(predict, sample, [[0, 2]])
    share = 4 * a.var() / (4 * a.var() + b.var())
    assert by_position(indices)[0, 2] == pytest.approx((share, share), abs=0.01)
    assert strongest_correlation(sample, indices, [0, 1, 2]) == pytest.approx(
        abs(np.corrcoef(a, b)[0, 1])
    )


def test_one_group_has_all_the_variance_and_a_constant_none():
    sample = np.random.default_rng(0).normal(size=(50, 2))
    assert by_position(sobol_indices(lambda x: x[:, 0], sample, [[0, 1]])) == {(0, 1): (1, 1)}
    assert [each.total for each in sobol_indices(lambda x: 0 * x[:, 0], sample)] == [0, 0]

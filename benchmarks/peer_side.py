"""Runs in the peers' own environment: `peer_side.py ROWS.npz PEER ARGUMENT...` prints JSON."""

import json
import sys
import time

import numpy as np

RULES = 10


def mealpy(rows, name, population, iterations):
    """mealpy drives the best NumPy objective we could write: two matrix products, in float32."""
    from mealpy import HHO, TLO, FloatVar

    x, y = rows["x"].T.astype(np.float32), rows["y"].astype(np.float32)
    inputs, ones = len(x), np.ones((1, len(y)), np.float32)
    quadratic, linear = np.vstack([x * x, x, ones]), np.vstack([x, ones])
    start, reach, sets = rows["start"], rows["reach"], RULES * inputs
    evaluations = 0

    def objective(offsets):
        nonlocal evaluations
        evaluations += 1
        point = (start + offsets).astype(np.float32)
        centres = point[:sets].reshape(RULES, inputs)
        precisions = np.exp2(2 * point[sets : 2 * sets]).reshape(RULES, inputs)
        pulls = precisions * centres
        constants = -0.5 * (pulls * centres).sum(axis=1, keepdims=True)
        logs = np.concatenate([-0.5 * precisions, pulls, constants], axis=1) @ quadratic
        logs -= logs.max(axis=0)
        strengths = np.exp(logs, out=logs)
        proposals = point[2 * sets :].reshape(RULES, -1) @ linear
        errors = np.einsum("kn,kn->n", strengths, proposals) / strengths.sum(axis=0) - y
        return float(errors @ errors / len(y)) ** 0.5

    kind = {"tlbo": TLO.OriginalTLO, "hho": HHO.OriginalHHO}[name]
    problem = {"obj_func": objective, "bounds": FloatVar(-reach, reach), "log_to": None}
    began = time.perf_counter()
    kind(epoch=int(iterations), pop_size=int(population)).solve(problem, seed=0)
    return {"seconds": time.perf_counter() - began, "evaluations": evaluations}


def xanfis(rows, population, iterations):
    import torch
    from xanfis import BioAnfisRegressor

    torch.set_num_threads(1)
    inputs = rows["x"].shape[1]
    model = BioAnfisRegressor(
        num_rules=RULES,
        reg_lambda=1e-3,
        optim="OriginalTLO",
        optim_params={"epoch": int(iterations), "pop_size": int(population)},
        verbose=False,
        lb=([-1.0] * inputs + [0.1] * inputs) * RULES,
        ub=([1.0] * inputs + [2.0] * inputs) * RULES,
    )
    began = time.perf_counter()
    model.fit(rows["x"], rows["y"])
    return {"seconds": time.perf_counter() - began, "evaluations": model.optimizer.nfe_counter}


def toolbox(rows):
    """A grid of two sets per input and one pass of least squares: its quickest good model."""
    from anfis_toolbox import ANFISRegressor

    began = time.perf_counter()
    model = ANFISRegressor(n_mfs=2, epochs=1, random_state=0).fit(rows["x"], rows["y"])
    seconds = time.perf_counter() - began
    errors = np.ravel(model.predict(rows["test_x"])) - rows["test_y"]
    return {"seconds": seconds, "rmse": float(np.sqrt(np.mean(errors**2)) / rows["gain"])}


if __name__ == "__main__":
    path, peer, *arguments = sys.argv[1:]
    run = {"mealpy": mealpy, "xanfis": xanfis, "toolbox": toolbox}[peer]
    print(json.dumps(run(np.load(path), *arguments)))

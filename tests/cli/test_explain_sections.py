import numpy as np
import pandas as pd


def test_linked_inputs_move_together(anfis, trained, tmp_path):
    a, c = np.random.default_rng(0).uniform(-2, 2, (2, 200)).round(3)
    frame = pd.DataFrame({"a": a, "b": 2 * a + 1, "c": c, "y": 3 * a + c})
    frame.to_csv(tmp_path / "table.csv", index=False)
    run = trained()
    assert "a, b (linked)" in anfis("explain", run).stdout
    shown = anfis("explain", run, "--rules", "--effects").stdout
    assert "Rule 1 covers" in shown and "member" not in shown
    assert "- a alone" in shown and "c alone" not in shown and ", exactly" in shown

    shown = anfis("explain", run, "--vary", "a", "--at", "c=0").stdout
    assert " covers " not in shown and "Inputs by importance" not in shown
    rows = np.loadtxt(shown.rpartition("others follow\n")[2].splitlines()[1:])
    np.testing.assert_allclose(rows[:, -1], 3 * rows[:, 0], atol=0.05)


def test_a_rule_in_a_gap_between_the_rows_is_said_to_cover_none(anfis, trained, tmp_path):
    a = np.r_[np.linspace(0, 1, 40), np.linspace(99, 100, 40)]
    pd.DataFrame({"a": a, "y": np.sin(a)}).to_csv(tmp_path / "table.csv", index=False)
    run = trained({"model": {"partition": "grid", "sets": 61}})
    shown = anfis("explain", run, "--rules").stdout
    assert (
        "Rule 31 covers 0.0% of the training rows\n  It fires for none of the training rows."
        in shown
    )

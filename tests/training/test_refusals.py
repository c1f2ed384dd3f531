"""Recipes that cannot be trained are refused by the command, before it stores anything."""

import pytest

from tests.support import write_config, write_table

TREE, BOOSTED = {"partition": "tree"}, {"partition": "boosted"}
SEARCH = {"name": "tlbo", "evaluations": 100}
REFUSALS = [
    ({"ensemble": 5000}, "ensemble: 5,000 is above the limit"),
    ({"model": {"bounds": [5, 2]}}, "model.bounds: 5 is not below 2"),
    ({"model": TREE | {"rules": 5000}}, "model.rules is 5,000, and one tree has at most"),
    ({"model": TREE, "refine": "hybrid"}, "tree takes refine: lm or none"),
    ({"model": TREE, "optimizer": SEARCH | {"search": "all"}}, "optimizer.search: premise"),
    ({"model": BOOSTED | {"rules": 900_000}}, "900,000 boosted rules are above the limit"),
    ({"model": BOOSTED, "optimizer": SEARCH}, "boosted takes no optimizer"),
    ({"model": BOOSTED, "refine": "adam"}, "no refinement"),
    ({"model": {"membership": "bell"}, "refine": "adam"}, "adam needs model.membership: gaussian"),
    ({"model": {"rules": 2000}}, "2,000 rules on 3 input columns have 8,000 consequents, more"),
    ({"model": {"rules": 1300}, "refine": "lm"}, "13,000 parameters in all"),
    ({"optimizer": SEARCH | {"population": 9_000_000}}, "Lower optimizer.population"),
]


@pytest.mark.parametrize(("config", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_a_refusal_names_its_cause(anfis, tmp_path, config, cause):
    write_table(tmp_path / "table.csv", rows=800)
    refused = anfis("train", write_config(tmp_path, config), status=2)
    assert cause in " ".join(refused.stderr.split())
    assert not list(tmp_path.rglob("model.json"))

import re

import numpy as np
import pytest

from anfis_cli.errors import InputError
from anfis_cli.export.formats import FORMATS
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.variables import Number
from anfis_cli.text.latex import PREAMBLE, escape
from tests.export.programs import all_models, by_the_formula, disagreement, pdflatex
from tests.made_models import (
    LOAD,
    handover,
    hard_models,
    metered_inputs,
    random_boosted,
    random_cases,
)

render = FORMATS["latex"].render


@pytest.mark.parametrize("name", [name for name in all_models() if name != "blend"])
def test_the_equations_agree_with_predict(name):
    model = all_models()[name]
    _, rows = random_cases(model, 200, beyond=0.2, seed=5)
    assert disagreement(model, rows, by_the_formula(render(handover(model)), model, rows)) < 1e-6


@pytest.mark.parametrize("name", ["trapezoidal ensemble", "metered gaussian"])
def test_it_compiles_with_every_rule(name, tmp_path):
    model = all_models()[name]
    printed = pdflatex(render(handover(model)), tmp_path)
    assert printed.count("µ(z) =") == 1
    assert all(f"f{len(member.centres)} = " in printed for member in model.members)


def test_a_tree_is_a_table_of_rules_in_words(tmp_path):
    printed = pdflatex(render(handover(all_models()["tree"])), tmp_path)
    table = printed[: printed.index("The exact formula")]
    assert re.findall(r"^ *(\d+) .*%$", table, re.M) == [str(k) for k in range(1, 15)]
    assert "RMSE 0.5 on 20 rows" in table
    assert "× area" in table


def test_a_thousand_boosted_rules_and_long_names_fit_a_few_pages(tmp_path):
    inputs = (Number("a_very_long_name" * 9, -1.5e-9, 2.5e17), *metered_inputs())
    boosted = random_boosted(inputs, np.random.default_rng(0), trees=170)
    model = Model(inputs, LOAD, (Ensemble((boosted,)),))
    assert pdflatex(render(handover(model)), tmp_path).count("\f") <= 10


def test_a_blend_is_refused_with_a_config_that_fits():
    with pytest.raises(InputError, match=r"readable.yaml.*--set model.blend=false"):
        render(handover(all_models()["blend"]))


def test_names_are_printed_as_text(tmp_path):
    printed = pdflatex(render(handover(hard_models()["names"], "100% }\\end{document}")), tmp_path)
    for name in ["</script>", "$x_1$", "=1+1", "two lines", "\\input{x} %#&~^", "[U+9762][U+79EF]"]:
        assert name in printed
    assert "100% }\\end{document}: the model" in printed


def test_every_european_character_compiles(tmp_path):
    codes = [*range(0x500), *range(0x2000, 0x2100), 0x1F600]
    body = "\n\n".join(escape(f"a{chr(code)}b") for code in codes)
    document = f"\\documentclass{{article}}\n{PREAMBLE}\n\\begin{{document}}{body}\\end{{document}}"
    assert "a[U+1F600]b" in pdflatex(document.encode(), tmp_path)

import pytest

from anfis_cli.export.formats import FORMATS
from anfis_cli.text.latex import PREAMBLE, escape
from tests.export.programs import by_the_formula, disagreement, pdflatex
from tests.made_models import handover, hard_models, random_rows

render = FORMATS["latex"].render


@pytest.mark.parametrize("name", hard_models())
def test_the_equations_agree_with_predict(name):
    model = hard_models()[name]
    rows = random_rows(model, 200, beyond=0.1, seed=5)
    assert disagreement(model, rows, by_the_formula(render(handover(model)), model, rows)) < 1e-6


@pytest.mark.parametrize("name", [name for name in hard_models() if " " in name])
def test_it_compiles_with_every_rule(name, tmp_path):
    model = hard_models()[name]
    printed = pdflatex(render(handover(model)), tmp_path)
    assert printed.count("µ(z) =") == 1
    assert all(f"f{len(member.centres)} = " in printed for member in model.members)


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

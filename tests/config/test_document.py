import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.config.document import MAX_BYTES, read_document, read_value
from anfis_cli.config.load import load_config
from anfis_cli.errors import InputError

TEXT = "# Höhe\ndata:\n  source: t.csv\n  target: Höhe\nseed: 3\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace(": ", ":\t").encode(),
        TEXT.replace("3", "3\u00a0").encode(),
        f"---\n{TEXT}---\n".encode(),
    ],
)
def test_ways_of_saving_give_the_same_values(tmp_path, content):
    (tmp_path / "c.yaml").write_bytes(content)
    expected = {"data": {"source": "t.csv", "target": "Höhe"}, "seed": 3}
    assert read_document(tmp_path / "c.yaml").plain() == expected


def test_aliases_and_merges_agree_with_pyyaml():
    text = "a: &x {p: 1, q: [2, 3]}\nb: *x\nc: {<<: *x, p: 4}"
    assert read_value(text, "here").plain() == yaml.safe_load(text)


BOMB = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)
)
DEEP_BY_ALIAS = "a0: &a0 [1]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 999))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("seed: 1\nname: a\nseed: 2", "line 3: the key 'seed' is repeated; it is also at line 1"),
        ("data:\n\tsource: a", "line 2: .*a tab"),
        ('data:\n  source: "C:\\Users\\a.csv"', "line 2: .*single quotes"),
        ("data:\n  units: {a: %}", "line 2: .*in quotes"),
        ("data:\n  source: a\n   target: b", "line 3: .*indentation"),
        ("name:\u00a0a\ndata:\n  source: a", "line 1: .*no-break space"),
        ("```yaml\nseed: 1\n```", "line 1: .*Markdown fence"),
        ("seed: 1\n---\nseed: 2", "line 3: .*one YAML document"),
        ("seed: !!python/object/apply:os.getpid []", "line 1: tags"),
        ("a: &a [*a]", "line 1: .*no finished &a"),
        ("name: Höhe".encode("cp1252"), "not UTF-8"),
        pytest.param(BOMB, "100,000 values", id="aliases"),
        pytest.param(DEEP_BY_ALIAS, "20 levels", id="deep aliases"),
        pytest.param("a: " + "[" * 100_000, "nest", id="deep"),
        pytest.param("#" * (MAX_BYTES + 1), "256 KB", id="large"),
    ],
)
def test_faults_name_the_file_and_line(tmp_path, content, message):
    (tmp_path / "c.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=f"c.yaml.*{message}"):
        read_document(tmp_path / "c.yaml")


WORDS = ["data", "model", "sweep", "cases", "seed", "rules", "optimizer", "from", "to", "name"]
VALUES = st.recursive(
    st.none() | st.integers(-1, 3) | st.sampled_from([*WORDS, "1e3", "nan", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(WORDS), VALUES, max_size=2), st.booleans())
def test_any_document_loads_or_is_refused_by_name(tmp_path_factory, extra, sweep):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(yaml.safe_dump({"data": {"source": "a"}} | extra))
    try:
        assert load_config(path, sweep=sweep).runs
    except InputError as error:
        assert str(error).startswith(str(path))

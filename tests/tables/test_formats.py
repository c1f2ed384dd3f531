import bz2
import datetime
import gzip
import lzma
import pickle
import sqlite3
import struct
import subprocess
import sys
import zipfile
import zlib
from contextlib import closing
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet
from scipy.io import savemat

from anfis_cli.errors import InputError
from anfis_cli.tables import limits
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading
from tests.tables.made import opened, values


def write_arff(frame, path, roles=""):
    attributes = "".join(f"@attribute {name} real\n" for name in frame)
    rows = frame.to_csv(index=False, header=False, na_rep="?")
    path.write_text(f'% From "nowhere"; made up\n@relation t\n{attributes}{roles}@data\n{rows}')


def write_mat(frame, path, **options):
    with path.open("wb") as file:
        savemat(file, {"data": frame.to_numpy()}, **options)


WRITERS = {
    "t.csv": lambda frame, path: frame.to_csv(path, index=False),
    "t.txt": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
    "t.tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "t.csv.gz": lambda frame, path: frame.to_csv(
        path, index=False, compression={"method": "gzip", "mtime": 0}
    ),
    "t.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "t.parquet": lambda frame, path: frame.to_parquet(path),
    "t.arff": write_arff,
    "t.dat": lambda frame, path: write_arff(frame, path, "@inputs a, b\n@outputs c\n"),
    "t.mat": write_mat,
    "packed.mat": lambda frame, path: write_mat(frame, path, do_compression=True),
    "old.mat": lambda frame, path: write_mat(frame, path, format="4"),
}
# A workbook keeps 15 digits.
NUMBERS = st.floats(-1e300, 1e300, allow_subnormal=False).map(lambda each: float(f"{each:.15g}"))


def read_all(path, **reading):
    table = FileTable(path, Reading(**reading))
    return values(table, len(table.names))


ROWS = st.lists(st.tuples(NUMBERS, NUMBERS | st.just(np.nan), st.just(0.5)), min_size=1)


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_reads_back_the_same(tmp_path, name):
    @settings(max_examples=4 if name.endswith(".mat") else 40)  # each of those starts a process
    @given(ROWS)
    def check(rows):
        WRITERS[name](pd.DataFrame(rows, columns=list("abc")), tmp_path / name)
        np.testing.assert_array_equal(read_all(tmp_path / name), rows)

    check()


def test_a_mat_file_that_crashes_scipy_gives_a_message(tmp_path):
    write_mat(pd.DataFrame(np.ones((7, 3))), path := tmp_path / "t.mat")
    doubles, unknown_type = (struct.pack("<II", kind, 7 * 3 * 8) for kind in (9, 0))
    path.write_bytes(path.read_bytes().replace(doubles, unknown_type))
    with pytest.raises(InputError, match="damaged"):
        read_all(path)


@pytest.mark.parametrize("name", WRITERS)
def test_damaged_bytes_give_a_message_or_a_table(tmp_path, name):
    rng, path = np.random.default_rng(0), tmp_path / name
    WRITERS[name](pd.DataFrame(rng.normal(size=(12, 3)).round(2), columns=list("abc")), path)
    whole = np.frombuffer(path.read_bytes(), np.uint8)
    refusals = []
    for trial in range(6 if name.endswith(".mat") else 150):
        damaged = whole[: rng.integers(len(whole)) if trial % 4 == 0 else None].copy()
        places = rng.integers(len(damaged) or 1, size=3 * bool(len(damaged)))
        damaged[places] = rng.integers(256, size=len(places))
        path.write_bytes(damaged.tobytes())
        try:
            read_all(path)
        except InputError as error:
            refusals.append(str(error))
    assert refusals and all(name in message or "type" in message for message in refusals)


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.arff"])
def test_gzip_holds_any_format(tmp_path, name):
    WRITERS[name](pd.DataFrame([[1.5, 2, 3]], columns=list("abc")), tmp_path / name)
    assert values(opened(tmp_path, gzip.compress((tmp_path / name).read_bytes()))) == [[1.5, 2, 3]]


def test_arff_has_quotes_comments_categories_and_lines(tmp_path):
    text = (
        "@RELATION t\n@ATTRIBUTE 'floor area' NUMERIC\n@attribute town string\n"
        "@attribute zone{1,2}\n@outputs zone\n@data\n% a remark, here\n"
        "1.250, 'Höxter, O\\'Hare', 1\n<null>,?,2\n"
    )
    table = opened(tmp_path, text)
    assert (table.names, table.categorical) == (["floor area", "town", "zone"], ["zone"])
    assert table.headings == {"zone": "outputs"}
    (area, town), lines = table.read([0, 1])
    np.testing.assert_array_equal(area.numbers, [1.25, np.nan])
    assert (town.categories[0], lines.tolist()) == (("Höxter, O'Hare",), [8, 9])
    with pytest.raises(InputError, match="line 10 has 2 cells"):
        values(opened(tmp_path, text + "1,2\n"))
    with pytest.raises(InputError, match="sparse"):
        opened(tmp_path, "@relation t\n@attribute a real\n@data\n{0 1}\n")


def test_parquet_has_typed_columns(tmp_path):
    count = 500
    columns = {
        "when": pa.array([0, None] * (count // 2), pa.timestamp("ns", "+09:00")),
        "took": [datetime.timedelta(minutes=90)] * count,
        "price": [Decimal("1.25")] * count,
        "whole": [7, None] * (count // 2),
        "wall": ["brick", None] * (count // 2),
        "zone": pa.array(["1"] * count).dictionary_encode(),
    }
    parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    table = FileTable(tmp_path / "t.parquet", Reading())
    found, lines = table.read(range(6))
    for row in (0, count - 2):
        first = [column.text(row) for column in found]
        assert first == ["1970-01-01 09:00:00", "1.5", "1.25", "7", "brick", "1"]
        assert [found[each].text(row + 1) for each in (0, 3, 4)] == ["", "", ""]
    assert (table.categorical, len(lines)) == (["zone"], count)


def test_a_mat_files_matrices_stand_side_by_side_or_are_chosen(tmp_path):
    path, inputs = tmp_path / "t.mat", np.arange(10.0).reshape(5, 2)
    for turn in (np.asarray, np.transpose):
        savemat(path, {"X": turn(inputs), "y": turn(inputs[:, :1]), "n": 5, "about": "text"})
        assert FileTable(path, Reading()).names == ["X_1", "X_2", "y"]
        assert read_all(path) == inputs[:, [0, 1, 0]].tolist()
    savemat(path, {"train": inputs, "test": -inputs})
    with pytest.raises(InputError, match=r"train \(5 × 2\), test \(5 × 2\).*data\.sheet"):
        read_all(path)
    assert read_all(path, sheet="test") == (-inputs).tolist()
    for content, message in (({"s": {"a": inputs}}, "writetable"), ({"z": 1j * inputs}, "complex")):
        savemat(path, content)
        with pytest.raises(InputError, match=message):
            read_all(path)


def test_other_formats_are_refused_by_their_names(tmp_path):
    frame, text = pd.DataFrame({"a": [1.5, 2]}), b"a,b\n1,2\n"
    with closing(sqlite3.connect(tmp_path / "SQLite")) as database:
        frame.to_sql("t", database)
    with zipfile.ZipFile(tmp_path / "zip", "w") as archive:
        archive.writestr("t.csv", text)
    frame.to_json(tmp_path / "JSON", orient="records")
    frame.to_html(tmp_path / "HTML")
    frame.to_feather(tmp_path / "Feather")
    frame.to_stata(tmp_path / "Stata")
    packed = {"bzip2": bz2.compress(text), "xz": lzma.compress(text), "pickle": pickle.dumps(frame)}
    for name, content in (packed | {"MATLAB 7.3": b"MATLAB 7.3 MAT-file"}).items():
        (tmp_path / name).write_bytes(content)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=f" is an? .*{path.name}"):
            read_all(path)


@pytest.mark.parametrize("name", ["t.csv.gz", "t.xlsx", "t.parquet", "packed.mat"])
def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    WRITERS[name](
        pd.DataFrame(np.arange(3000.0).reshape(-1, 3), columns=list("abc")), tmp_path / name
    )
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(InputError, match="more than 10,000 bytes"):
        read_all(tmp_path / name)


def huge_gzip(path):
    path.write_bytes(gzip.compress(b"1,2\n" * 2_500_000) * 300)


def huge_parquet(path):
    part = pa.table({name: np.zeros(1_000_000, np.int8) for name in "abcdefgh"})
    with parquet.ParquetWriter(path, part.schema) as writer:
        for _ in range(13):
            writer.write_table(part)


def huge_mat(path):
    """Only the start of a packed matrix of 3 GB, which is all that a refusal may look at."""
    write_mat(pd.DataFrame(np.zeros((7, 3))), path)
    content = path.read_bytes().replace(struct.pack("<ii", 7, 3), struct.pack("<ii", 2**27, 3))
    packed = zlib.compress(content[128:])
    path.write_bytes(content[:128] + struct.pack("<II", 15, len(packed)) + packed)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("write", [huge_gzip, huge_parquet, huge_mat])
def test_a_huge_file_is_refused_under_a_memory_cap(tmp_path, write):
    write(tmp_path / "huge")
    command = 'ulimit -d 500000; exec "$0" -m anfis_cli init huge --target 1'
    done = subprocess.run(
        ["bash", "-c", command, sys.executable], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 2 and "the limit" in done.stderr, done.stderr

import hashlib
import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import nullcontext, suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import solve_ivp

from anfis_cli.config.schema import DataSettings, SplitSettings
from anfis_cli.datasets import download, mackey_glass
from anfis_cli.datasets.catalogue import BUILT_IN, Published
from anfis_cli.datasets.load import load_dataset
from anfis_cli.errors import AnfisError, InputError
from tests.mirror import archive

CONTENT = b"1.5 2\n3 4\n"
PUBLISHED = Published(
    "1/a+set.zip",
    "set.dat",
    hashlib.sha256(np.array([1.5, 2, 3, 4]).tobytes()).hexdigest(),
)


@pytest.fixture(autouse=True)
def downloads_from_the_mirror(mirror, tmp_path, monkeypatch):
    for name, value in mirror.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("ANFIS_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(download, "PAUSES", (0, 0, 0))


def test_a_download_outlasts_a_502_and_a_cut_and_is_then_cached(mirror):
    mirror.replies = [502, "cut", archive(CONTENT.replace(b"\n", b"\r\n"))]
    progress = []
    path = download.obtain("set", PUBLISHED, lambda file: nullcontext(progress.append))
    assert path.read_bytes().split() == CONTENT.split()
    assert progress[-1] == 1
    assert mirror.asked.count("/1/a+set.zip") == 3
    mirror.asked.clear()
    assert (download.obtain("set", PUBLISHED), mirror.asked) == (path, [])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (502, "HTTP 502"),
        ("cut", "cut off"),
        ("silence", "no answer in 0.2 s"),
        (archive(b"1.5 2\n3 5\n"), "checksum differs"),
        (b"<html>Log in</html>", "checksum differs"),
    ],
    ids=["502", "cut", "silence", "wrong file", "login page"],
)
def test_a_failure_gives_the_cause_and_the_ways_out(mirror, tmp_path, monkeypatch, reply, cause):
    if reply == "silence":
        monkeypatch.setattr(download, "SILENCE_SECONDS", 0.2)
    mirror.replies = [reply] * 3
    with pytest.raises(AnfisError) as raised:
        download.obtain("set", PUBLISHED)
    for part in (cause, mirror.address, "--from", "mackey-glass.yaml"):
        assert part in str(raised.value)
    assert not (tmp_path / "data").exists()


def test_a_slow_server_is_waited_for(mirror):
    mirror.replies = ["slow", archive(CONTENT)]
    assert download.obtain("set", PUBLISHED).read_bytes() == CONTENT


def failure_over_tls(monkeypatch, greet):
    """The message, after a loopback server has treated each connection with `greet`."""

    def serve():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as connection, suppress(OSError):
                    greet(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        monkeypatch.setenv("ANFIS_MIRROR", f"https://127.0.0.1:{listener.getsockname()[1]}")
        with pytest.raises(AnfisError) as raised:
            download.obtain("set", PUBLISHED)
    return str(raised.value)


@pytest.mark.parametrize("reply", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n"], ids=["drop", "plain"])
def test_a_failed_handshake_is_no_certificate_error(monkeypatch, reply):
    message = failure_over_tls(monkeypatch, lambda client: (client.recv(9999), client.send(reply)))
    assert "the connection failed" in message and "certificate" not in message


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_certificate_error_is_called_one(monkeypatch, tmp_path):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out site.pem"
    subprocess.run(["openssl", *request.split()], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "site.pem", tmp_path / "key.pem")
    message = failure_over_tls(monkeypatch, lambda client: context.wrap_socket(client, True))
    assert "certificate is not valid (self" in message


def test_an_edited_copy_is_neither_used_nor_lost(mirror, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/set.dat").write_bytes(b"9 9\n")
    mirror.replies = [archive(CONTENT)]
    assert download.obtain("set", PUBLISHED).read_bytes() == CONTENT
    assert {path.read_bytes() for path in (tmp_path / "data").iterdir()} == {CONTENT, b"9 9\n"}


@pytest.mark.parametrize("content", [CONTENT, archive(CONTENT)], ids=["file", "archive"])
def test_a_file_obtained_by_hand(tmp_path, monkeypatch, content):
    monkeypatch.setitem(BUILT_IN, "set", replace(BUILT_IN["yacht"], published=PUBLISHED))
    (tmp_path / "given").write_bytes(content)
    name, path = download.adopt(tmp_path / "given", list(BUILT_IN))
    assert (name, path.read_bytes()) == ("set", CONTENT)
    with pytest.raises(InputError, match="not the published file of yacht"):
        download.adopt(tmp_path / "given", ["yacht"])


def test_the_command(anfis, mirror):
    env = {"ANFIS_MIRROR": mirror.address}
    assert "Tsanas" in anfis("fetch", "--list", env=env).stdout
    assert "HTTP 404" in anfis("fetch", "enb2012", status=1, env=env).stderr
    assert mirror.asked == ["/242/energy+efficiency.zip", "/ENB2012_data.xlsx"]
    assert "Did you mean 'yacht'" in anfis("fetch", "yaht", status=2, env=env).stderr


@pytest.mark.parametrize("command", ["fetch enb2012", "train c.yaml", "sweep c.yaml"])
def test_each_command_that_downloads_checks_what_arrives(anfis, mirror, tmp_path, command):
    (tmp_path / "c.yaml").write_text("data: {source: enb2012}")
    mirror.replies = [b"<html>Log in</html>"]
    log = anfis(*command.split(), status=1, env={"ANFIS_MIRROR": mirror.address}).stderr
    assert log.startswith("Downloading ENB2012_data.xlsx") and "checksum differs" in log


def test_train_downloads_into_an_empty_data_folder(anfis, mirror, shared, tmp_path):
    (tmp_path / "c.yaml").write_text("data: {source: enb2012}\nmodel: {rules: 1}")
    workbook = (shared / "data/ENB2012_data.xlsx").read_bytes()
    mirror.replies = [archive(workbook, "ENB2012_data.xlsx")]
    assert "heating_load" in anfis("train", "c.yaml", env={"ANFIS_MIRROR": mirror.address}).stdout
    assert (tmp_path / "data/ENB2012_data.xlsx").read_bytes() == workbook


@pytest.mark.parametrize("name", ["enb2012", "concrete", "airfoil", "yacht", "ccpp"])
def test_published_sets_equal_the_clean_tables(shared, monkeypatch, mirror, name):
    monkeypatch.setenv("ANFIS_DATA_DIR", str(shared / "data"))
    settings = DataSettings(source=name, inputs="all", categorical=[])
    dataset, _ = load_dataset(settings, SplitSettings(), shared)
    clean = pd.read_csv(shared / "tables" / f"{name.removesuffix('2012')}.csv")
    width = len(BUILT_IN[name].inputs)
    assert dataset.inputs.shape == (BUILT_IN[name].rows, width)
    np.testing.assert_allclose(dataset.inputs, clean.iloc[:, :width], rtol=1e-8)
    np.testing.assert_allclose(dataset.targets, clean.iloc[:, width], atol=0.0041)
    assert name == "enb2012" or [*dataset.input_names, dataset.target_name] == list(clean)
    assert mirror.asked == []


def test_the_energy_defaults(shared, monkeypatch):
    monkeypatch.setenv("ANFIS_DATA_DIR", str(shared / "data"))
    _, settings = load_dataset(DataSettings(source="enb2012", target="Y2"), SplitSettings(), shared)
    assert (settings.target, len(settings.inputs)) == ("cooling_load", 8)
    assert settings.categorical == ("orientation", "glazing_distribution")
    assert settings.units["surface_area"] == "m²"


def test_mackey_glass_agrees_with_scipy_by_the_method_of_steps():
    expected, start, past = [], 1.2, lambda time: [0.0]
    for first in range(0, 170, 17):

        def slope(time, x, past=past):
            delayed = past(time - 17)[0]
            return 0.2 * delayed / (1 + delayed**10) - 0.1 * x

        span = (first, first + 17)
        past = solve_ivp(slope, span, [start], dense_output=True, rtol=1e-10, atol=1e-12).sol
        expected += list(past(np.arange(*span))[0])
        start = past(first + 17)[0]
    np.testing.assert_allclose(mackey_glass.series(169), expected, atol=1e-5)
    rows = mackey_glass.rows()
    assert rows.shape == (1000, 5)
    np.testing.assert_allclose(rows[0], expected[100:125:6], atol=1e-5)

import pandas as pd
import pytest

from tests.mirror import published_archives


def states(anfis):
    rows = anfis("fetch", "--list").stdout.splitlines()[2:-1]
    return {row.split()[0]: row.split()[1] for row in rows}


def test_a_generated_set_needs_no_download(anfis, mirror):
    assert anfis("fetch", "Mackey-Glass", env=mirror.env).stdout == "mackey-glass: generated\n"
    assert mirror.asked == []


@pytest.mark.parametrize("file", ["energy.csv", "energy.XLSX"])
def test_a_set_is_saved_with_readable_names(anfis, shared, tmp_path, file):
    anfis("fetch", "enb2012", "--output", file, env={"ANFIS_DATA_DIR": str(shared / "data")})
    path = tmp_path / file
    saved = pd.read_csv(path) if file.endswith("csv") else pd.read_excel(path, engine="calamine")
    published = pd.read_excel(shared / "data" / "ENB2012_data.xlsx", engine="calamine")
    assert list(saved)[-3:] == ["glazing_distribution", "heating_load", "cooling_load"]
    assert saved.to_numpy() == pytest.approx(published.to_numpy(), rel=1e-14)


def test_saving_takes_one_set_and_replaces_no_file_of_the_users(anfis, tmp_path):
    assert "takes one set" in anfis("fetch", "--output", "all.csv", status=2).stderr
    (tmp_path / "mine.csv").write_text("mine")
    anfis("fetch", "mackey-glass", "--output", "mine.csv", status=2)
    assert (tmp_path / "mine.csv").read_text() == "mine"


def test_every_set_is_fetched_once_and_a_failure_stops_no_other(anfis, mirror, shared, tmp_path):
    mirror.files, mirror.replies = published_archives(shared), [404]
    done = anfis("fetch", status=1, env=mirror.env)
    assert "Cannot download enb2012" in done.stderr and "ccpp: " in done.stdout
    mirror.asked.clear()
    anfis("fetch", env=mirror.env)
    assert mirror.asked == ["/242/energy+efficiency.zip"]
    assert set(states(anfis).values()) == {"cached", "generated"}
    for path in (tmp_path / "data").iterdir():
        assert path.read_bytes() == (shared / "data" / path.name).read_bytes()


def test_a_file_obtained_by_hand_is_recognised(anfis, shared, tmp_path):
    name = "yacht_hydrodynamics.data"
    done = anfis("fetch", "--from", shared / "data" / name)
    assert done.stdout == f"yacht: {tmp_path / 'data' / name}\n"
    assert [name for name, state in states(anfis).items() if state == "cached"] == ["yacht"]


def test_another_file_is_not_taken_for_a_published_one(anfis, tmp_path):
    (tmp_path / "other.data").write_text("1 2 3\n")
    assert "checksum differs" in anfis("fetch", "yacht", "--from", "other.data", status=2).stderr
    assert not (tmp_path / "data").exists()

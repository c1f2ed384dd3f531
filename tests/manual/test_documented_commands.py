"""Every command in the manual's `sh` blocks, run as printed through the installed script.

The guides are followed in full: their files are saved, their edits made and their Python run.
"""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest

from tests.manual.reader import ROOT, edit, furnish, save
from tests.mirror import published_archives
from tests.terminal import run

BIN = Path(sys.executable).parent

NOT_RUN = {
    "make test": "it would run this test again",
    "tail -f sweep.log": "it never ends",
}
# Any other program fails the test, since it might install something or leave the machine.
PROGRAMS = {"anfis", "dask", "for", "fuzzylite", "make demo", "make papers", "mkdir", "nohup anfis"}
PYTHON = "python guide.py"
# What a page takes as done already.
ASSUMED = {
    "explain.md": ["anfis train configs/readable.yaml"],
    "export.md": ["anfis train configs/tlbo.yaml"],
    "ranking.md": [f"anfis sweep configs/{name}.yaml" for name in ("tlbo", "compare")],
    "report.md": [f"anfis sweep configs/{name}.yaml" for name in ("tlbo", "compare", "papers")],
}
# These begin another way to the same runs, which would otherwise have nothing left to do.
AFRESH = ("mkdir -p runs", "dask scheduler")
BEFORE_OUTPUT = {">", "-o", "--output", "--out", "--figures", "writes"}


def commands(page):
    """Shell commands, and functions of the folder for what the reader does in an editor."""
    text = page.read_text(encoding="utf-8")
    blocks = re.findall(r"^ *```(\w+)(?: title=(\S+))?\n(.*?)^ *```", text, re.M | re.S)
    python = [block for kind, _, block in blocks if kind == "python"]
    for kind, file, block in blocks:
        if kind == "sh":
            yield from shell_commands(block)
        elif file:
            yield partial(edit if kind == "diff" else save, file, block)
        elif page.name.startswith("guide-") and python and block is python[0]:
            yield partial(save, "guide.py", "\n".join(python))
            yield PYTHON


def shell_commands(block):
    for line in re.split(r"(?<!&&)(?<![|\\])\n", block):
        if not shlex.split(line, comments=True):
            continue
        if "$SLURM_ARRAY_TASK_ID" in line:
            first, last = map(int, re.search(r"--array=(\d+)-(\d+)", block).groups())
            for task in range(first, last + 1):
                yield line.replace("$SLURM_ARRAY_TASK_ID", str(task))
        else:
            yield line.strip()


PAGES = {
    page.name: found
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if (found := list(commands(page)))
}


def bare(command):
    return re.sub(r"\s+# .*", "", command)


def outputs(command):
    words = [*shlex.split(bare(command)), *command.removeprefix(bare(command)).split()]
    return [name for word, name in pairwise(words) if word in BEFORE_OUTPUT]


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return {"8786": str(a.getsockname()[1]), "8787": str(b.getsockname()[1])}


@contextmanager
def server(command, **options):
    with subprocess.Popen(shlex.split(command), start_new_session=True, **options) as process:
        try:
            yield
            assert process.poll() is None, f"{command} has ended"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def follow(tmp_path, mirror, request):
    """Run commands in order in a reader's folder, and check each."""
    with suppress(pytest.skip.Exception):  # only a page that asks the mirror needs the files
        mirror.files = published_archives(request.getfixturevalue("shared"))
    folder = tmp_path / "reader"
    furnish(folder)
    env = os.environ | mirror.env
    env |= {
        "PATH": f"{BIN}{os.pathsep}{env['PATH']}",
        "ANFIS_DATA_DIR": str(folder / "data"),
        "DASK_TEMPORARY_DIRECTORY": str(tmp_path),
        # Completion is installed in the home folder. The compiled code stays where it is.
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": env.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
    }
    actual = free_ports() | {"make": f"make --old-file=install BIN={shlex.quote(str(BIN))}"}

    def check(command, terminal):
        # Bare `wait` would hide a background job's status.
        script = re.sub(r"(?<!&)&$", "& wait $!", bare(command)) + "\nexit"
        done = run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=env, terminal=terminal
        )
        if mirror.asked and not mirror.files:
            pytest.skip("it needs the publishers' files: set ANFIS_SHARED_DIR")
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        assert "Traceback" not in done.stdout + done.stderr, f"{command}\n{done.stderr}"
        for name in outputs(command):
            assert (folder / name).stat().st_size, f"{command} left {name} empty"
        for log in folder.glob("*.log"):
            assert "Traceback" not in log.read_text(encoding="utf-8")
        return done.stdout

    def follow(printed, terminal):
        with ExitStack() as servers:
            for command in printed:
                if callable(command):
                    command(folder)
                    continue
                if bare(command) in NOT_RUN:
                    continue
                words = command.split()
                names = {words[0], " ".join(words[:2])}
                assert names & {*PROGRAMS, PYTHON}, f"unknown command: {command}"
                if words[0] == "fuzzylite" and not shutil.which("fuzzylite"):
                    pytest.skip("fuzzylite is not installed")
                if command.startswith(AFRESH):
                    shutil.rmtree(folder / "runs")
                for placeholder, value in actual.items():
                    command = re.sub(rf"\b{placeholder}\b", value, command)
                if words[0] == "dask":
                    servers.enter_context(server(command.removesuffix("&"), cwd=folder, env=env))
                elif saved := re.search(r"Saved in (\S+)", check(command, terminal)):
                    actual["RUN"] = saved[1]
        return folder

    return follow


@pytest.mark.parametrize("terminal", [False, True], ids=["pipes", "terminal"])
@pytest.mark.parametrize("page", PAGES)
def test_a_pages_commands_work_as_printed(follow, page, terminal):
    follow([*ASSUMED.get(page, []), *PAGES[page]], terminal)


def test_make_papers_runs_both_papers_experiments(follow):
    runs = follow(["make papers"], terminal=False) / "runs"
    trained = {record.parents[1].name for record in runs.glob("*/*/metrics.json")}
    assert trained == {"papers", "tlbo", "hho"}


def test_the_three_guides_are_followed():
    assert {"guide-papers.md", "guide-design.md"} < set(PAGES)
    assert PYTHON in PAGES["guide-python.md"]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_a_page_and_a_heading(page):
    links = re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        linked = page.parent / (file or page.name)
        assert linked.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in anchors, f"{file}#{anchor}"


def test_the_exceptions_are_still_in_the_manual():
    printed = {
        bare(command) for page in PAGES.values() for command in page if not callable(command)
    }
    assert printed >= set(NOT_RUN) and set(PAGES) >= set(ASSUMED)

"""Commands that write to a terminal, or to pipes."""

import os
import subprocess
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

COLUMNS = 90


def run(command, *, cwd, env, terminal):
    """On a terminal the two streams are one screen, which is given as both."""
    options = {"cwd": cwd, "stdin": subprocess.DEVNULL, "timeout": 300, "check": False}
    if not terminal:
        return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", **options)
    env = env | {"TERM": "xterm", "COLUMNS": str(COLUMNS)}
    screen, line = os.openpty()
    termios.tcsetwinsize(line, (24, COLUMNS))
    with ThreadPoolExecutor(1) as reader:
        shown = reader.submit(_read, screen)
        with os.fdopen(line, "wb") as output:
            done = subprocess.run(command, env=env, stdout=output, stderr=output, **options)
    done.stdout = done.stderr = shown.result()
    return done


def _read(screen):
    shown = b""
    # Linux reports a terminal's end as an error.
    with os.fdopen(screen, "rb", buffering=0) as file, suppress(OSError):
        while piece := file.read(65536):
            shown += piece
    return shown.decode().replace("\r\n", "\n")

"""One process at a time trains a run, also across machines that share a folder."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import SoftFileLease, Timeout

from anfis_cli.runs.folder import WORK

LEASE_SECONDS = 30
"""A holder renews its lock three times in this span. One that stops doing so has died."""


class RunLock:
    """A lease, because cluster file systems often lack `flock`, or apply it to one node only."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        path = folder.parent / WORK / f"{folder.name}.lease"
        self._lease = SoftFileLease(path, lease_duration=LEASE_SECONDS, thread_local=False)

    def acquire(self, on_wait: Callable[[str], None] | None = None) -> bool:
        """Without `on_wait`, give up at once if another process holds the lock."""
        with suppress(Timeout):
            self._lease.acquire(blocking=False)
            return True
        if on_wait is None:
            return False
        owner = self._lease.owner
        holder = f"process {owner.pid} on {owner.hostname}" if owner else "another process"
        on_wait(
            f"waiting for {self._folder}, which {holder} is training. "
            f"If that process has died, its lock expires within {LEASE_SECONDS} s."
        )
        self._lease.acquire()
        return True

    @property
    def is_lost(self) -> bool:
        """Whether another process took over, as it does when this one is suspended for long."""
        return self._lease.compromise is not None

    def release(self) -> None:
        self._lease.release()

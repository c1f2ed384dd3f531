"""Jobs on a Dask cluster. Data goes out and results come back over the network alone."""

import logging
import pickle
import warnings
from collections import defaultdict
from contextlib import suppress

from anfis_cli.errors import AnfisError, InputError
from anfis_cli.runs.jobs import AnyJob
from anfis_cli.runs.run import BaselineRun, Run
from anfis_cli.sweep.attempt import RunFailed
from anfis_cli.sweep.workers import Workers

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60

_children: defaultdict[str, Workers] = defaultdict(Workers)
"""On a Dask worker, each client's processes. A fit that crashes must not take the worker down."""


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, Security
            from distributed.comm import get_address_host_port
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from None

        # Faults are told in one message each; Dask would add its own tracebacks.
        for name in ("distributed", "distributed.client", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", "Sending large graph")
        self._address = address
        try:
            has_tls = Security().get_connection_args("client")["ssl_context"] is not None
        except OSError as error:
            raise InputError(f"--scheduler: Dask's TLS files cannot be used: {error}") from None
        if address.startswith(("tls://", "wss://")) and not has_tls:
            raise InputError(
                f"--scheduler {address} needs Dask's TLS settings: distributed.comm.tls.ca-file, "
                "client.cert and client.key. Without TLS, write tcp://HOST:PORT."
            )
        try:
            get_address_host_port(address)
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise InputError(f"--scheduler: {error}. Write it as tcp://HOST:PORT.") from None
        except RuntimeError as error:
            raise InputError(f"--scheduler: {error}") from None
        except OSError:
            raise AnfisError(f"no Dask scheduler answers at {address}") from None

    def slots(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise AnfisError(
                f"the cluster at {self._address} has no workers after {FIRST_WORKER_SECONDS} s"
            ) from None
        return max(1, sum(self._client.nthreads().values()))

    def perform(self, job: AnyJob, threads: int) -> Run | BaselineRun:
        # Not joblib's Dask backend: it never reports a task that the scheduler gave up on, and
        # it trains on this machine when the cluster has one core.
        parcel = pickle.dumps((job, threads))
        try:
            return self._client.submit(_perform, self._client.id, parcel, pure=False).result()
        except RunFailed:
            raise
        except Exception as error:
            if self._client.status != "running":
                raise AnfisError(f"lost the Dask scheduler at {self._address}") from None
            raise RunFailed(
                f"Dask could not run it ({type(error).__name__}: {error}). "
                "Every worker needs the same anfis-cli installed."
            ) from None

    def close(self) -> None:
        with suppress(Exception):
            self._client.run(_release, self._client.id, callback_timeout=1, on_error="ignore")
        with suppress(Exception):
            self._client.close(timeout=1)


def _perform(client: str, parcel: bytes) -> Run | BaselineRun:
    return _children[client].perform(*pickle.loads(parcel))


def _release(client: str) -> None:
    _children.pop(client, Workers()).close()
    # A client that was killed outright could not release its own.
    for workers in list(_children.values()):
        workers.release_idle()

"""A worker's process: it trains the jobs on its standard input for as long as that is open."""

import os
import pickle
import queue
import sys
import threading
import time

_REPORT_SECONDS = 0.25


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    requests = os.fdopen(os.dup(0), "rb")
    # A user's optimiser may print or read. That must not touch the two pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        # The pipe closes when the parent ends, even by SIGKILL, and this process ends with it.
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()

    # Imported now, while the parent is still compiling, and not with the first job.
    import anfis_cli.runs.fitting  # noqa: F401
    from anfis_cli.sweep.attempt import attempt, cause_of

    sending, reported = threading.Lock(), ("", 0.0)

    def send(message: object) -> None:
        try:
            with sending:
                pickle.dump(message, replies)
                replies.flush()
        except BrokenPipeError:
            os._exit(0)

    def report(stage: str, share: float, rmse: float | None) -> None:
        """A tuple is progress, and anything else is the job's result."""
        nonlocal reported
        if stage != reported[0] or time.monotonic() > reported[1] + _REPORT_SECONDS:
            reported = stage, time.monotonic()
            send((stage, float(share)))

    while True:
        request, reported = inbox.get(), ("", 0.0)
        try:
            job, threads = pickle.loads(request)
            reply: object = attempt(job, threads, report)
        except Exception as error:
            reply = cause_of(error)
        sys.stdout.flush()
        send(reply)


if __name__ == "__main__":
    serve()

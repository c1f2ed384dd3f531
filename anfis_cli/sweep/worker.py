"""A worker's process: it trains the jobs on its standard input for as long as that is open."""

import os
import pickle
import queue
import sys
import threading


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

    while True:
        request = inbox.get()
        try:
            reply: object = attempt(*pickle.loads(request))
        except Exception as error:
            reply = cause_of(error)
        sys.stdout.flush()
        try:
            pickle.dump(reply, replies)
            replies.flush()
        except BrokenPipeError:
            os._exit(0)


if __name__ == "__main__":
    serve()

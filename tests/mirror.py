"""A loopback server in place of the publisher's site."""

import io
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from anfis_cli.datasets.catalogue import BUILT_IN


def archive(content, name="folder/set.dat"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        file.writestr(name, content)
    return packed.getvalue()


def published_archives(shared):
    """The real files, packed and placed as the publisher has them."""
    return {
        f"/{each.archive}": archive((shared / "data" / each.file).read_bytes(), each.file)
        for entry in BUILT_IN.values()
        if (each := entry.published)
    }


@contextmanager
def serving():
    """Requests for archives get the `replies` in turn. After those come `files`, or 404."""
    release = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            scripted = server.replies and ".zip" in self.path
            reply = server.replies.pop(0) if scripted else server.files.get(self.path, 404)
            if reply == "slow":
                release.wait(7)
                reply = server.replies.pop(0)
            if reply == "silence":
                release.wait()
            elif isinstance(reply, int):
                self.send_error(reply)
            else:
                body = archive(b"") if reply == "cut" else reply
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body[:20] if reply == "cut" else body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.files, server.asked = [], {}, []
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.env = {"ANFIS_MIRROR": server.address, "no_proxy": "127.0.0.1"}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            release.set()
            server.shutdown()

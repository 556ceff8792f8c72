"""A static host on loopback that behaves like a distant one, and counts what it sends."""

import functools
import gzip
import mimetypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

BLANK = "/blank.html"
_BLANK_PAGE = b'<!doctype html><html lang="en"><link rel="icon" href="data:,"><title>Blank</title>'
_TEXT = (".js", ".json", ".css", ".html")
"""What hosts compress. They send every other file as it is."""


class Host(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.latency = 0.0
        """In seconds, on each request."""
        self.sent: list[tuple[str, int]] = []
        """The path of each request, and the size of the body that answered it."""

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"


@functools.cache
def _compressed(data: bytes) -> bytes:
    return gzip.compress(data, 6)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Host

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        file = self.server.folder / path.lstrip("/")
        if path != BLANK and not file.is_file():
            self.send_error(404)
            return
        body = _BLANK_PAGE if path == BLANK else file.read_bytes()
        time.sleep(self.server.latency)
        self.send_response(200)
        if path.endswith(_TEXT):
            body = _compressed(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header(
            "Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream"
        )
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.server.sent.append((path, len(body)))
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def hosted(folder: Path) -> Iterator[Host]:
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()

"""Serves a built site on the loopback interface, as a plain static host would."""

import functools
import os
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Self
from urllib.parse import quote, unquote, urlsplit

from ..base.errors import ChopsError
from .files import require_folder

PORT = 8421
_ADDRESS = "127.0.0.1"
_HOSTS = (_ADDRESS, "localhost")


class Preview:
    """Listens from the moment it is made. `port` 0 takes any free one; by default, 8421 if free."""

    def __init__(self, built: str | os.PathLike[str], base: str = "", port: int | None = None):
        require_folder(Path(built))
        base = f"/{base.strip('/')}".rstrip("/")
        handler = functools.partial(_Handler, base=base, directory=os.path.realpath(built))
        for number in (PORT, 0) if port is None else (port,):
            try:
                self._server = ThreadingHTTPServer((_ADDRESS, number), handler)
                break
            except OSError as error:
                cause = error.strerror
        else:
            raise ChopsError(f"cannot listen on port {number}: {cause}")
        self.url = f"http://{_ADDRESS}:{self._server.server_port}{quote(base)}/"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.server_close()

    def serve(self) -> None:
        """Answer until interrupted, or until another thread calls `stop`."""
        self._server.serve_forever()

    def stop(self) -> None:
        self._server.shutdown()


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Windows may call scripts plain text, which browsers then refuse to run.
    extensions_map: ClassVar = {".js": "text/javascript", ".mjs": "text/javascript"}  # type: ignore[misc]

    def __init__(self, *args: Any, base: str, directory: str) -> None:
        self.base = base
        super().__init__(*args, directory=directory)

    def translate_path(self, path: str) -> str:
        """The site answers under its base path and at the root, and `/a` may mean `a.html`."""
        path = unquote(urlsplit(path).path, errors="surrogateescape")
        if f"{path}/".startswith(f"{self.base}/"):
            path = path[len(self.base) :]
        file = super().translate_path(quote(path, errors="surrogateescape"))
        return f"{file}.html" if not os.path.exists(file) else file

    def send_head(self) -> BinaryIO | None:
        # Under another name, a web page has pointed its own domain at this machine.
        if self.headers.get("Host", _ADDRESS).partition(":")[0] not in _HOSTS:
            self.send_error(HTTPStatus.FORBIDDEN)
            return None
        file = self.translate_path(self.path)
        indexes = [os.path.join(file, name) for name in ("index.html", "index.htm")]
        if "\0" in file or not all(map(self._is_inside, (file, *indexes))):
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        return super().send_head()

    def _is_inside(self, file: str) -> bool:
        return Path(os.path.realpath(file)).is_relative_to(self.directory)

    def list_directory(self, path: str | os.PathLike[str]) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each request would bury the result of the export."""

"""A minimal blocking LSP client, so that every server is driven the same way."""

import itertools
import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

SERVE = [sys.executable, "-m", "chops_lsp", "serve"]


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


class Client:
    def __init__(self, command: Sequence[str], root: Path, environment: Mapping[str, str]) -> None:
        self.root = root
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("SERVER_LOG") else subprocess.DEVNULL,
            env={**os.environ, **environment},
        )
        self.diagnostics: dict[str, list[dict[str, Any]]] = {}
        self._ids = itertools.count()
        self._replies: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._published = threading.Condition()
        threading.Thread(target=self._read, daemon=True).start()
        folder = {"uri": root.as_uri(), "name": root.name}
        self.request(
            "initialize",
            {
                "processId": None,
                "rootUri": root.as_uri(),
                "workspaceFolders": [folder],
                "capabilities": {},
            },
        )
        self.notify("initialized", {})

    def _read(self) -> None:
        stream = self.process.stdout
        assert stream
        length = 0
        while header := stream.readline():
            if header.lower().startswith(b"content-length"):
                length = int(header.split(b":")[1])
            elif not header.strip():
                message = json.loads(stream.read(length))
                if "method" not in message:
                    self._replies.put(message)
                elif message["method"] == "textDocument/publishDiagnostics":
                    with self._published:
                        self.diagnostics[message["params"]["uri"]] = message["params"][
                            "diagnostics"
                        ]
                        self._published.notify_all()

    def _send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: object = None) -> Any:
        self._send({"id": next(self._ids), "method": method, "params": params})
        reply = self._replies.get(timeout=600)
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def search(self, query: str) -> list[dict[str, Any]]:
        return self.request("workspace/symbol", {"query": query}) or []

    def wait_until_ready(self) -> None:
        while not self.request("chops/status", {})["ready"]:
            time.sleep(0.02)

    def wait_for_verdicts(self) -> None:
        """Embedding may go on in the background after this."""
        while not self.request("chops/status", {})["cases"]:
            time.sleep(0.02)

    def wait_for_diagnostic(self, uri: str, opening: str, seconds: float) -> bool:
        def has_come() -> bool:
            return any(
                each["message"].startswith(opening) for each in self.diagnostics.get(uri, ())
            )

        with self._published:
            return self._published.wait_for(has_come, seconds)

    def open(self, file: Path) -> None:
        text = file.read_text("utf-8")
        document = {"uri": file.as_uri(), "languageId": "markdown", "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def save(self, file: Path, text: str) -> None:
        document = {"uri": file.as_uri(), "version": next(self._ids)}
        file.write_text(text, "utf-8")
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
        )
        self.notify("textDocument/didSave", {"textDocument": document})

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

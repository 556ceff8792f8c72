"""Runs LSP's life cycle on stdio, and sees that each request is answered.

Requests are served on the reading thread, since each takes milliseconds and a hand-over between
threads would cost as much again. A handler with more to do returns a function, which the endpoint
runs on another thread.
"""

import functools
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, BinaryIO

import msgspec
from pylsp_jsonrpc.endpoint import Endpoint
from pylsp_jsonrpc.exceptions import JsonRpcException, JsonRpcInvalidParams
from pylsp_jsonrpc.streams import JsonRpcStreamWriter

from chops_engine import ChopsError, Foreground

from .params import Json

_PARSE_ERROR, _INVALID_REQUEST, _NOT_INITIALIZED, _CANCELLED = -32700, -32600, -32002, -32800
_NEVER_HELD = ("initialize", "shutdown", "chops/status")
_SWITCH_SECONDS = 0.0002
"""A request must not wait the default 5 ms each time background work holds the interpreter."""


class Connection:
    def __init__(self) -> None:
        # Anything that a library prints must go to stderr, not into the protocol.
        output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self._write = JsonRpcStreamWriter(output, escape_forward_slashes=False).write
        self._handlers: dict[str, Callable[[Any], Any]] = {}
        self._endpoint = Endpoint(self._handlers, self._write, max_workers=1)
        self.notify: Callable[[str, Json], None] = self._endpoint.notify
        self.request: Callable[[str, Json | None], Future[Any]] = self._endpoint.request
        self.foreground = Foreground()
        self.must_wait: Callable[[str], bool] = lambda _: False
        """Whether a request needs what is still being read."""
        self._initialized = self._shut_down = False
        self._held: dict[int | str, Json] = {}

    def handle(self, method: str, handler: Callable[[Any], Any]) -> None:
        def guarded(params: Any) -> Any:
            result = _blaming_input(handler, params)
            self._initialized = True
            return functools.partial(_blaming_input, result) if callable(result) else result

        self._handlers[method] = guarded

    def run(self) -> int:
        """Serve until the client leaves, and return the exit code."""
        sys.setswitchinterval(_SWITCH_SECONDS)
        logging.getLogger("pylsp_jsonrpc.endpoint").addFilter(_is_our_fault)
        try:
            for body in _bodies(sys.stdin.buffer):
                self._receive(body)
        except SystemExit as leaving:
            return int(leaving.code or 0)
        except KeyboardInterrupt:
            pass
        return 0

    def _receive(self, body: bytes) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError) as error:
            self._refuse(None, _PARSE_ERROR, f"This message is not JSON: {error}")
            return
        match message:
            case {"method": str(), "id": int() | str()}:
                with self.foreground:
                    self._on_request(message)
            case {"method": str()} if "id" not in message:
                with self.foreground:
                    self._on_notification(message)
            case {"id": str()} if "method" not in message:
                # Only that a request failed matters, and the endpoint trips on an odd error.
                failed = message.get("error") and {"code": _INVALID_REQUEST, "message": "refused"}
                self._endpoint.consume(message | {"error": failed or None})
            case _:
                self._refuse(None, _INVALID_REQUEST, "This is no JSON-RPC message")

    def _on_request(self, message: Json) -> None:
        method, request = message["method"], message["id"]
        if self._shut_down:
            self._refuse(request, _INVALID_REQUEST, "The server is shutting down")
        elif method == "initialize" and self._initialized:
            self._refuse(request, _INVALID_REQUEST, "The server is already initialized")
        elif method != "initialize" and not self._initialized:
            self._refuse(request, _NOT_INITIALIZED, "The server is not initialized")
        elif method not in _NEVER_HELD and self.must_wait(method):
            self._held[request] = message
        else:
            if method == "shutdown":
                self._shut_down = True
                for held in list(self._held):
                    self._cancel(held)
            self._endpoint.consume(message)

    def _on_notification(self, message: Json) -> None:
        match message:
            case {"method": "exit"}:
                sys.exit(0 if self._shut_down else 1)
            case {"method": "$/cancelRequest", "params": {"id": int() | str() as request}}:
                self._cancel(request)
            case {"method": method} if method in self._handlers:
                if self._initialized and not self._shut_down:
                    self._endpoint.consume(message)

    def release(self) -> None:
        """Serve the requests that have waited, if what they need is there."""
        with self.foreground:
            held, self._held = self._held, {}
            for message in held.values():
                self._on_request(message)

    def _cancel(self, request: int | str) -> None:
        if self._held.pop(request, None):
            self._refuse(request, _CANCELLED, "The request was cancelled")

    def _refuse(self, request: int | str | None, code: int, message: str) -> None:
        self._write({"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": message}})


def _bodies(stream: BinaryIO) -> Iterator[bytes]:
    """The content of each message. The endpoint's own reader needs the length to come first."""
    length = None
    for line in stream:
        name, _, value = line.partition(b":")
        if name.lower() == b"content-length" and value.strip().isdigit():
            length = int(value)
        elif line.isspace() and length is not None:
            yield stream.read(length)
            length = None


def _blaming_input(work: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return work(*arguments)
    except (ChopsError, msgspec.ValidationError) as error:
        raise JsonRpcInvalidParams(str(error)) from None


def _is_our_fault(record: logging.LogRecord) -> bool:
    """The endpoint logs a traceback for each refusal too, though the client has been told."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))

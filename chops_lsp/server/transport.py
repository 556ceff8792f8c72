"""Runs the protocol on stdio without an event loop, and sees that each request is answered.

Requests are served on the reading thread, since each takes milliseconds and a hand-over between
threads would cost as much again.
"""

import os
import sys
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import io_
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcRequestCancelled,
)
from pygls.protocol import JsonRPCRequestMessage, JsonRPCResponseMessage, LanguageServerProtocol

from chops_engine.live.inbox import Foreground

_NEVER_HELD = (types.INITIALIZE, types.SHUTDOWN, "chops/status")


class Protocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.foreground = Foreground()
        self.is_loading: Callable[[], bool] = lambda: False
        self._held: dict[int | str, Any] = {}

    def structure_message(self, data: dict[str, Any]) -> Any:
        if "jsonrpc" not in data:
            return data
        method = str(data.get("method"))
        if "id" in data and method.startswith("chops/"):
            # pygls would insist on parameters, and build a class for each object among them.
            return JsonRPCRequestMessage(data["id"], method, data["jsonrpc"], data.get("params"))
        try:
            return super().structure_message(data)
        except JsonRpcException:
            # pygls would drop a request whose parameters have the wrong shape.
            if "id" in data and "method" in data:
                self._refuse(data["id"], JsonRpcInvalidParams(f"Invalid {data['method']} request"))
            return None

    def handle_message(self, message: Any) -> None:
        """Requests that come before the pages are read wait for them, and can be cancelled."""
        if not hasattr(message, "jsonrpc"):
            return
        with self.foreground:
            method = getattr(message, "method", None)
            is_request = method and hasattr(message, "id")
            if is_request and self._shutdown:
                self._refuse(message.id, JsonRpcInvalidRequest("The server is shutting down"))
                return
            if is_request and method not in _NEVER_HELD and self.is_loading():
                self._held[message.id] = message
                return
            if method == types.CANCEL_REQUEST and message.params.id in self._held:
                self._cancel(message.params.id)
                return
            if method == types.SHUTDOWN:
                for request in list(self._held):
                    self._cancel(request)
            super().handle_message(message)

    def _serialize_message(self, data: Any) -> dict[str, Any]:
        if isinstance(data, JsonRPCResponseMessage):
            # pygls would copy a result of plain values item by item before encoding it.
            return {"jsonrpc": data.jsonrpc, "id": data.id, "result": data.result}
        return super()._serialize_message(data)

    def release(self) -> None:
        with self.foreground:
            held, self._held = self._held, {}
            for message in held.values():
                self.handle_message(message)

    def _cancel(self, request: int | str) -> None:
        del self._held[request]
        self._refuse(request, JsonRpcRequestCancelled("The request was cancelled"))

    def _refuse(self, request: int | str, error: JsonRpcException) -> None:
        self._send_response(request, error=error.to_response_error())


class _Writer:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._lock = stream, threading.Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            try:
                self._stream.write(data)
                self._stream.flush()
            except OSError:
                os._exit(0)  # The client has gone.

    def close(self) -> None:
        pass


def serve(protocol: Protocol) -> int:
    """Serve until the client leaves, and return the exit code."""
    # Anything that a library prints must go to stderr, not into the protocol.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    protocol.set_writer(_Writer(output))
    # A request must not wait the default 5 ms each time background work holds the interpreter.
    sys.setswitchinterval(0.0002)
    try:
        io_.run(threading.Event(), sys.stdin.buffer, protocol)
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except KeyboardInterrupt:
        pass
    return 0

"""Runs the protocol on stdio without an event loop, and sees that each request is answered.

Requests are served on the reading thread, since each takes milliseconds and a hand-over between
threads would cost as much again. A handler with more to do returns it as `Later`.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, BinaryIO, NamedTuple

from lsprotocol import types
from pygls import io_
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import JsonRPCProtocol, default_converter
from pygls.server import JsonRPCServer

from chops_engine import ChopsError, Foreground

Handler = Callable[[Any], Any]
_Id = int | str

_NEVER_HELD = (types.INITIALIZE, types.SHUTDOWN, "chops/status")
_PLAIN_PARAMS = (
    types.INITIALIZE,
    types.INITIALIZED,
    types.WORKSPACE_SYMBOL,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    types.CANCEL_REQUEST,
)
"""Their handlers read the JSON itself: it may hold values newer than our types, or is raced for."""
_SWITCH_SECONDS = 0.0002
"""A request must not wait the default 5 ms each time background work holds the interpreter."""
_log = logging.getLogger(__name__)


class Later(NamedTuple):
    """A result that is worked out on another thread, so that searches need not wait for it."""

    work: Callable[[], Any]


class _Call(NamedTuple):
    method: str
    id: _Id | None
    """None for a notification."""
    params: Any


class Protocol(JsonRPCProtocol):
    """LSP's life cycle. pygls's own would keep a second copy of each document."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.foreground = Foreground()
        self.handlers: Mapping[str, Handler] = {}
        self.must_wait: Callable[[str], bool] = lambda _: False
        """Whether a request needs what is still being read."""
        self._initialized = False
        self._held: dict[_Id, _Call] = {}
        self._later: dict[_Id, Future[None]] = {}
        self._slow = ThreadPoolExecutor(1, "slow requests")

    def get_message_type(self, method: str) -> type[Any] | None:
        return types.METHOD_TO_TYPES.get(method, (None,))[0]

    def structure_message(self, data: dict[str, Any]) -> Any:
        return data

    def handle_message(self, message: Any) -> None:
        if not isinstance(message, dict):
            self._refuse(None, types.ErrorCodes.InvalidRequest, "A message must be an object")
        elif "method" in message:
            with self.foreground:
                self._route(_Call(str(message["method"]), message.get("id"), message.get("params")))
        elif (error := message.get("error")) is not None:
            refusal = types.ResponseError(error.get("code", 0), error.get("message", ""))
            self._handle_response(message["id"], error=refusal)
        else:
            self._handle_response(message["id"], message.get("result"))

    def _route(self, call: _Call) -> None:
        if call.method == types.EXIT:
            sys.exit(0 if self._shutdown else 1)
        elif refusal := self._out_of_turn(call.method):
            if call.id is not None:
                self._refuse(call.id, *refusal)
        elif call.method == types.CANCEL_REQUEST:
            self._cancel(call.params["id"])
        elif call.id is not None and call.method not in _NEVER_HELD and self.must_wait(call.method):
            self._held[call.id] = call
        else:
            if call.method == types.SHUTDOWN:
                self._shutdown = True
                for request in (*self._held, *self._later):
                    self._cancel(request)
            self._answer(call, lambda: self._handle(call))

    def _out_of_turn(self, method: str) -> tuple[int, str] | None:
        if self._shutdown:
            return types.ErrorCodes.InvalidRequest, "The server is shutting down"
        if method == types.INITIALIZE and self._initialized:
            return types.ErrorCodes.InvalidRequest, "The server is already initialized"
        if method != types.INITIALIZE and not self._initialized:
            return types.ErrorCodes.ServerNotInitialized, "The server is not initialized"
        return None

    def _handle(self, call: _Call) -> Any:
        if (handler := self.handlers.get(call.method)) is None:
            raise JsonRpcException(f"No method {call.method}", types.ErrorCodes.MethodNotFound)
        params = call.params
        kind: Any = types.METHOD_TO_TYPES.get(call.method, (None,) * 3)[2]
        if kind and call.method not in _PLAIN_PARAMS:
            try:
                params = self._converter.structure(params, kind)
            except Exception:  # cattrs raises whatever its hooks do.
                raise JsonRpcInvalidParams(f"Invalid {call.method} request") from None
        result = handler(params)
        self._initialized = True
        return result

    def _answer(self, call: _Call, work: Callable[[], Any]) -> None:
        reply: dict[str, Any]
        try:
            reply = {"result": (result := work())}
            if isinstance(result, Later) and call.id is not None:
                self._defer(call, call.id, result)
                return
        except JsonRpcException as error:
            reply = _error(error.code, error.message)
        except ChopsError as error:
            reply = _error(types.ErrorCodes.InvalidParams, str(error))
        except Exception as error:
            _log.exception("%s failed", call.method)
            reply = _error(types.ErrorCodes.InternalError, f"internal error: {error!r}")
        if call.id is not None:
            self._reply(call.id, reply)

    def _defer(self, call: _Call, request: _Id, later: Later) -> None:
        self._later = {other: each for other, each in self._later.items() if not each.done()}
        self._later[request] = self._slow.submit(self._answer, call, later.work)

    def release(self) -> None:
        """Serve the requests that have waited, if what they need is there."""
        with self.foreground:
            held, self._held = self._held, {}
            for call in held.values():
                self._route(call)

    def _cancel(self, request: _Id) -> None:
        later = self._later.pop(request, None)
        if self._held.pop(request, None) or (later and later.cancel()):
            self._refuse(request, types.LSPErrorCodes.RequestCancelled, "The request was cancelled")

    def _refuse(self, request: _Id | None, code: int, message: str) -> None:
        self._reply(request, _error(code, message))

    def _reply(self, request: _Id | None, reply: dict[str, Any]) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": request, **reply})

    def run(self) -> int:
        """Serve until the client leaves, and return the exit code."""
        # Anything that a library prints must go to stderr, not into the protocol.
        output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self.set_writer(_Writer(output))
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            io_.run(threading.Event(), sys.stdin.buffer, self, error_handler=self._unreadable)
        except SystemExit as leaving:
            return int(leaving.code or 0)
        except KeyboardInterrupt:
            pass
        return 0

    def _unreadable(self, error: Exception, _: object) -> None:
        if isinstance(error, ValueError | RecursionError):
            self._refuse(None, types.ErrorCodes.ParseError, f"The message is not JSON: {error}")


def connect() -> Protocol:
    protocol = JsonRPCServer(Protocol, default_converter).protocol
    assert isinstance(protocol, Protocol)
    return protocol


def text_param(params: Any, name: str) -> str:
    """An optional string among parameters that came as plain JSON."""
    value = params.get(name) if isinstance(params, dict) else None
    if not isinstance(value, str | None):
        raise JsonRpcInvalidParams(f"'{name}' must be a string")
    return value or ""


def _error(code: int, message: str) -> dict[str, Any]:
    return {"error": {"code": int(code), "message": message}}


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

"""Binds the handlers to their methods, and runs the server."""

import functools
import os
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec

import chops_engine

from .. import __version__
from . import actions, commands, explanations, params, references, search, sync, verdicts
from .params import Json
from .state import Server
from .transport import Connection

Handler = Callable[[Server, Any], Any]
_WHOLE_TEXTS = 1
_ALL_FILES = {"filters": [{"scheme": "file", "pattern": {"glob": "**/*"}}]}


def _initialize(ls: Server, asked: params.Initialize) -> Json:
    sync.initialize(ls, asked)
    literals = {"codeActionKinds": actions.KINDS, "resolveProvider": True}
    capabilities = {
        "positionEncoding": ls.can.encoding,
        "textDocumentSync": {"openClose": True, "change": _WHOLE_TEXTS, "save": True},
        "completionProvider": {"triggerCharacters": ['"', "/", "#"]},
        "hoverProvider": True,
        "definitionProvider": True,
        "codeActionProvider": literals if ls.can.action_literals else True,
        "codeLensProvider": {},
        "workspaceSymbolProvider": True,
        "executeCommandProvider": {"commands": list(_COMMANDS)},
        "workspace": {
            "workspaceFolders": {"supported": True, "changeNotifications": True},
            "fileOperations": dict.fromkeys(("willRename", "didRename", "didDelete"), _ALL_FILES),
        },
    }
    return {
        "capabilities": capabilities,
        "serverInfo": {"name": "chops-lsp", "version": __version__},
    }


def _call(handler: Handler, ls: Server, raw: Any) -> Any:
    """Give a handler its parameters as the type that it declares for them."""
    _, kind, *_ = handler.__annotations__.values()
    return handler(ls, msgspec.convert({} if raw is None else raw, kind))


def _execute(ls: Server, asked: params.Command) -> Any:
    if asked.command not in _COMMANDS:
        raise chops_engine.ChopsError(f"there is no command {asked.command!r}")
    return _call(_COMMANDS[asked.command], ls, asked.arguments[0] if asked.arguments else None)


def _status(ls: Server, _: Any) -> Json:
    return ls.status()


_COMMANDS: dict[str, Handler] = {
    commands.ADD_QUERY: commands.add_query,
    commands.EXPLAIN: commands.explain,
    actions.APPLY_FIX: actions.apply_fix,
}
_HANDLERS: dict[str, Handler] = {
    "initialize": _initialize,
    "initialized": sync.initialized,
    "shutdown": sync.shutdown,
    "textDocument/didOpen": sync.did_open,
    "textDocument/didChange": sync.did_change,
    "textDocument/didSave": sync.did_save,
    "textDocument/didClose": sync.did_close,
    "workspace/didChangeWorkspaceFolders": sync.folders_changed,
    "workspace/didChangeWatchedFiles": sync.files_changed,
    "workspace/didRenameFiles": sync.did_rename,
    "workspace/didDeleteFiles": sync.did_delete,
    "workspace/symbol": search.workspace_symbol,
    "textDocument/hover": explanations.hover,
    "textDocument/codeLens": verdicts.code_lens,
    "textDocument/codeAction": actions.code_action,
    "codeAction/resolve": actions.resolve,
    "workspace/willRenameFiles": actions.will_rename,
    "textDocument/completion": references.completion,
    "textDocument/definition": references.definition,
    "workspace/executeCommand": _execute,
    "chops/status": _status,
    "chops/search": search.search,
    "chops/explain": explanations.explain,
    "chops/cases": verdicts.cases,
}


def serve() -> NoReturn:
    client = Connection()
    server = Server(client)
    for method, handler in _HANDLERS.items():
        client.handle(method, functools.partial(_call, handler, server))
    code = client.run()
    chops_engine.clean_up()
    os._exit(code)  # Do not wait for embedding; the cache is safe to abandon at any moment.

"""Binds the handlers to their methods, and runs the server."""

import functools
import os
from collections.abc import Callable
from typing import Any, NoReturn

from lsprotocol import types

import chops_engine

from .. import __version__
from . import actions, commands, explanations, references, search, sync, verdicts
from .state import Server
from .transport import connect


def _initialize(ls: Server, params: Any) -> types.InitializeResult:
    sync.initialize(ls, params)
    files = types.FileOperationRegistrationOptions(
        [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
    )
    capabilities = types.ServerCapabilities(
        position_encoding=ls.can.encoding,
        text_document_sync=types.TextDocumentSyncOptions(
            open_close=True, change=types.TextDocumentSyncKind.Full, save=True
        ),
        completion_provider=types.CompletionOptions(['"', "/", "#"]),
        hover_provider=True,
        definition_provider=True,
        code_action_provider=not ls.can.action_literals
        or types.CodeActionOptions(actions.KINDS, resolve_provider=True),
        code_lens_provider=types.CodeLensOptions(),
        workspace_symbol_provider=True,
        execute_command_provider=types.ExecuteCommandOptions(list(_COMMANDS)),
        workspace=types.WorkspaceOptions(
            types.WorkspaceFoldersServerCapabilities(supported=True, change_notifications=True),
            types.FileOperationOptions(will_rename=files, did_rename=files, did_delete=files),
        ),
    )
    return types.InitializeResult(capabilities, types.ServerInfo("chops-lsp", __version__))


def _execute(ls: Server, params: types.ExecuteCommandParams) -> Any:
    if params.command not in _COMMANDS:
        raise chops_engine.ChopsError(f"there is no command {params.command!r}")
    return _COMMANDS[params.command](ls, params.arguments[0] if params.arguments else None)


_COMMANDS: dict[str, Callable[[Server, Any], Any]] = {
    commands.ADD_QUERY: commands.add_query,
    commands.EXPLAIN: commands.explain,
    actions.APPLY_FIX: actions.apply_fix,
}
_HANDLERS: dict[str, Callable[[Server, Any], Any]] = {
    types.INITIALIZE: _initialize,
    types.INITIALIZED: sync.initialized,
    types.SHUTDOWN: sync.shutdown,
    types.TEXT_DOCUMENT_DID_OPEN: sync.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: sync.did_change,
    types.TEXT_DOCUMENT_DID_SAVE: sync.did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: sync.did_close,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: sync.folders_changed,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: sync.files_changed,
    types.WORKSPACE_DID_RENAME_FILES: sync.did_rename,
    types.WORKSPACE_DID_DELETE_FILES: sync.did_delete,
    types.WORKSPACE_SYMBOL: search.workspace_symbol,
    types.TEXT_DOCUMENT_HOVER: explanations.hover,
    types.TEXT_DOCUMENT_CODE_LENS: verdicts.code_lens,
    types.TEXT_DOCUMENT_CODE_ACTION: actions.code_action,
    types.CODE_ACTION_RESOLVE: actions.resolve,
    types.WORKSPACE_WILL_RENAME_FILES: actions.will_rename,
    types.TEXT_DOCUMENT_COMPLETION: references.completion,
    types.TEXT_DOCUMENT_DEFINITION: references.definition,
    types.WORKSPACE_EXECUTE_COMMAND: _execute,
    "chops/status": lambda ls, _: ls.status(),
    "chops/search": search.search,
    "chops/explain": explanations.explain,
    "chops/cases": verdicts.cases,
}


def serve() -> NoReturn:
    protocol = connect()
    server = Server(protocol)
    protocol.handlers = {name: functools.partial(each, server) for name, each in _HANDLERS.items()}
    code = protocol.run()
    chops_engine.clean_up()
    os._exit(code)  # Do not wait for embedding; the cache is safe to abandon at any moment.

"""Binds the handlers to their methods."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types

from ..payloads import Json
from . import actions, commands, hover, references, search, sync, verdicts
from .state import Server

_RENAMES = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)
_ACTIONS = types.CodeActionOptions([types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor])


def _status(ls: Server, params: Any) -> Json:
    return ls.status()


_FEATURES: list[tuple[str, Callable[..., Any], Any]] = [
    (types.INITIALIZE, sync.initialize, None),
    (types.INITIALIZED, sync.initialized, None),
    (types.SHUTDOWN, sync.shutdown, None),
    (types.TEXT_DOCUMENT_DID_OPEN, sync.did_open, None),
    (types.TEXT_DOCUMENT_DID_CHANGE, sync.did_change, None),
    (types.TEXT_DOCUMENT_DID_SAVE, sync.did_save, None),
    (types.TEXT_DOCUMENT_DID_CLOSE, sync.did_close, None),
    (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, sync.folders_changed, None),
    (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, sync.files_changed, None),
    (types.WORKSPACE_SYMBOL, search.workspace_symbol, None),
    (types.TEXT_DOCUMENT_HOVER, hover.hover, None),
    (types.TEXT_DOCUMENT_CODE_LENS, verdicts.code_lens, None),
    (types.TEXT_DOCUMENT_CODE_ACTION, actions.code_action, _ACTIONS),
    (types.WORKSPACE_WILL_RENAME_FILES, actions.will_rename, _RENAMES),
    (types.TEXT_DOCUMENT_COMPLETION, references.completion, types.CompletionOptions(['"', "/"])),
    (types.TEXT_DOCUMENT_DEFINITION, references.definition, None),
    ("chops/status", _status, None),
    ("chops/search", search.search, None),
    ("chops/explain", hover.explain_request, None),
    ("chops/cases", verdicts.cases, None),
]


def create_server() -> Server:
    server = Server()
    for method, handler, options in _FEATURES:
        server.feature(method, options)(handler)
    server.command(commands.ADD_QUERY)(commands.add_query)
    server.command(commands.EXPLAIN)(commands.explain)
    return server

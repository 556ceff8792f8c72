"""What the client has said that it can do."""

from dataclasses import dataclass
from typing import Self

from .params import Initialize
from .positions import ENCODINGS


@dataclass(frozen=True)
class Capabilities:
    encoding: str = "utf-16"
    apply_edit: bool = False
    versioned_edits: bool = False
    create_file: bool = False
    action_literals: bool = False
    resolve_edits: bool = False
    markdown_hover: bool = True
    progress: bool = False
    lens_refresh: bool = False
    status_notifications: bool = False

    @classmethod
    def of(cls, asked: Initialize) -> Self:
        """Read `initialize`'s parameters. LSP has a server ignore any value that is new to it."""
        general = _at(asked.capabilities, "general")
        workspace = _at(asked.capabilities, "workspace")
        edit = _at(workspace, "workspaceEdit")
        action = _at(asked.capabilities, "textDocument", "codeAction")
        formats = _strings(asked.capabilities, "textDocument", "hover", "contentFormat")
        encodings = (name for name in _strings(general, "positionEncodings") if name in ENCODINGS)
        versioned = _at(edit, "documentChanges") is True
        return cls(
            encoding=next(encodings, cls.encoding),
            apply_edit=_at(workspace, "applyEdit") is True,
            versioned_edits=versioned,
            create_file=versioned and "create" in _strings(edit, "resourceOperations"),
            action_literals=isinstance(_at(action, "codeActionLiteralSupport"), dict),
            resolve_edits=_at(action, "dataSupport") is True
            and "edit" in _strings(action, "resolveSupport", "properties"),
            markdown_hover="markdown" in formats or not formats,
            progress=_at(asked.capabilities, "window", "workDoneProgress") is True,
            lens_refresh=_at(workspace, "codeLens", "refreshSupport") is True,
            status_notifications=_at(asked.initialization_options, "statusNotifications") is True,
        )


def _at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _strings(value: object, *keys: str) -> list[str]:
    items = _at(value, *keys)
    return [item for item in items if isinstance(item, str)] if isinstance(items, list) else []

"""The parameters that the server reads. Any other field, or any newer value, is passed over."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

Json = dict[str, Any]
_Unsigned = Annotated[int, Meta(ge=0)]
AUTOMATIC = 2
"""The `triggerKind` of a code action request that the user did not ask for."""


class _Params(Struct, rename="camel"):
    pass


class Resource(_Params):
    uri: str


class Initialize(_Params):
    capabilities: Any = None
    initialization_options: Any = None
    workspace_folders: list[Resource] | None = None
    root_uri: str | None = None
    root_path: str | None = None


class Position(_Params):
    line: _Unsigned
    character: _Unsigned


class Range(_Params):
    start: Position
    end: Position


class InDocument(_Params):
    text_document: Resource


class AtPosition(InDocument):
    position: Position


class Text(_Params):
    text: str


class Versioned(Resource):
    version: int | None = None
    text: str = ""


class Synced(_Params):
    text_document: Versioned
    content_changes: list[Text] = []


class ActionContext(_Params):
    only: list[str] | None = None
    trigger_kind: int | None = None


class CodeAction(InDocument):
    range: Range
    context: ActionContext


class OfferKey(Resource):
    """What finds an offer again, so that its edits come from the text of that later time."""

    version: int | None
    lines: tuple[int, int]
    title: str
    answers: list[int]


class Rename(_Params):
    old_uri: str
    new_uri: str


class Renames(_Params):
    files: list[Rename]


class Deletions(_Params):
    files: list[Resource]


class FileEvents(_Params):
    changes: list[Resource]


class FolderChange(_Params):
    added: list[Resource]
    removed: list[Resource]


class FolderEvent(_Params):
    event: FolderChange


class Command(_Params):
    command: str
    arguments: list[Any] | None = None


class Symbols(_Params):
    query: str


class Subject(_Params):
    """A page or a queries file, and a query about it."""

    uri: str | None = None
    query: str | None = None
    replace: bool = False
    last_search: str | UnsetType = UNSET

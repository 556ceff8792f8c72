"""Completion of pages, anchors and tags, and the way from `expect` to what it names."""

from lsprotocol import types

import chops_engine

from ..text import printable
from .positions import point
from .state import Server

_KINDS = {
    "page": types.CompletionItemKind.File,
    "anchor": types.CompletionItemKind.Reference,
    "tag": types.CompletionItemKind.Value,
}


def completion(ls: Server, params: types.CompletionParams) -> types.CompletionList | None:
    if (found := ls.file(params.text_document.uri)) is None:
        return None
    file, row = found[1], params.position.line
    offered = chops_engine.complete(file, row + 1, ls.positions.column(file.lines, params.position))
    if offered is None:
        return None
    span = ls.positions.span(row, file.lines[row], offered.start, offered.end)
    items = [
        types.CompletionItem(
            printable(choice.label),
            kind=_KINDS[offered.kind],
            detail=printable(choice.detail),
            sort_text=f"{place:04}",
            text_edit=types.TextEdit(span, choice.text),
        )
        for place, choice in enumerate(offered.choices)
    ]
    return types.CompletionList(is_incomplete=offered.partial, items=items)


def definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    if (found := ls.file(params.text_document.uri)) is None:
        return None
    folder, file = found
    column = ls.positions.column(file.lines, params.position)
    target = file.definition(params.position.line + 1, column)
    return target and types.Location(folder.uri(target[0]), point(target[1]))

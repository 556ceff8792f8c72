"""Completion of pages, anchors and tags, and the way from `expect` to what it names."""

import chops_engine

from ..text import printable
from .params import AtPosition, Json
from .positions import location
from .state import Server

_KINDS = {"page": 17, "anchor": 18, "tag": 12}
"""LSP's File, Reference and Value."""


def completion(ls: Server, at: AtPosition) -> Json | None:
    if (found := ls.file(at.text_document.uri)) is None:
        return None
    file, row = found[1], at.position.line
    offered = chops_engine.complete(file, row + 1, ls.positions.column(file.lines, at.position))
    if offered is None:
        return None
    span = ls.positions.span(row, file.lines[row], offered.start, offered.end)
    items = [
        {
            "label": printable(choice.label),
            "kind": _KINDS[offered.kind],
            "detail": printable(choice.detail),
            "sortText": f"{place:04}",
            "textEdit": {"range": span, "newText": choice.text},
        }
        for place, choice in enumerate(offered.choices)
    ]
    return {"isIncomplete": offered.partial, "items": items}


def definition(ls: Server, at: AtPosition) -> Json | None:
    if (found := ls.file(at.text_document.uri)) is None:
        return None
    folder, file = found
    target = file.definition(at.position.line + 1, ls.positions.column(file.lines, at.position))
    return target and location(folder.uri(target[0]), target[1])

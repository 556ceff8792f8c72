"""Completion of pages and tags, and the way from `expect` to a page."""

import json
import re
from collections import Counter

from lsprotocol import types

from chops_engine.assist.cursor import CompletionSpan, expect_span, tag_span
from chops_engine.base.wording import counted
from chops_engine.checks.cases import load_suite
from chops_engine.checks.run import in_style_of

from ..text import printable
from .documents import lines_of, point
from .state import Server

_ITEMS = 200


def completion(ls: Server, params: types.CompletionParams) -> types.CompletionList | None:
    if (document := ls.document(params.text_document.uri)) is None:
        return None
    folder, view, path = document
    disk, index, row = folder.session.disk(), view.searcher.index, params.position.line
    lines = lines_of(disk, path)
    if row >= len(lines):
        return None
    column = len(ls.positions.before(lines[row], params.position.character))
    pages = list(map(index.page, index.doc_ids))
    target: CompletionSpan | None
    if path in (view.settings.queries, view.settings.known_failures):
        if (target := expect_span(lines, row, column)) is None:
            return None
        example = re.search(r"""expect\s*=\s*\[\s*["']([^"'\n]+)["']""", "\n".join(lines))
        style = "/" if target.typed.startswith("/") else example[1] if example else ".md"
        if (
            target.typed
            and not target.typed.startswith("/")
            and any(p.path.startswith(target.typed) for p in pages)
        ):
            style = ".md"
        choices = {in_style_of(style, page): page.title for page in pages}
        kind = types.CompletionItemKind.File
    elif path in view.pages and (target := tag_span(lines, row, column)):
        used = Counter(tag for page in pages if page.path != path for tag in page.tags)
        choices = {tag: counted(count, "page") for tag, count in used.most_common()}
        kind = types.CompletionItemKind.Value
    else:
        return None

    if len(choices) > _ITEMS:
        choices = {
            name: text for name, text in choices.items() if target.typed.lower() in name.lower()
        }
        incomplete = True
    else:
        incomplete = False
    span = ls.positions.span(row, lines[row], target.start, target.end)
    items = []
    for place, (name, detail) in enumerate(list(choices.items())[:_ITEMS]):
        literal = json.dumps(name, ensure_ascii=False)
        bare = target.bare and re.fullmatch(r"\w[\w /.-]*", name)
        text = name if bare or target.quote == "'" else literal[1:-1] if target.quote else literal
        items.append(
            types.CompletionItem(
                printable(name),
                kind=kind,
                detail=printable(detail),
                sort_text=f"{place:04}",
                text_edit=types.TextEdit(span, text),
            )
        )
    return types.CompletionList(is_incomplete=incomplete, items=items)


def definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    if (document := ls.document(params.text_document.uri)) is None:
        return None
    folder, view, path = document
    disk, row = folder.session.disk(), params.position.line
    entries = [
        (token, name)
        for case in load_suite(view.settings, disk.read).cases
        for name, token in zip(case.expect, case.entries, strict=False)
        if case.path == path and token.line == row + 1
    ]
    if not entries:
        return None
    lines = lines_of(disk, path)
    before = ls.positions.before(lines[row], params.position.character)
    offset = sum(len(line) + 1 for line in lines[:row]) + len(before)
    name = next((name for token, name in entries if offset <= token.end), entries[-1][1])
    page = view.catalog.names.find(name)
    return page and types.Location(folder.uri(page.path), point(page.title_line))

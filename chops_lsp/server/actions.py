"""Quick fixes, and the edits that follow a rename."""

from collections.abc import Collection

from lsprotocol import types

from chops_engine.assist.edit import Fix
from chops_engine.assist.offers import case_fixes, follow_renames, page_fixes
from chops_engine.base.errors import ChopsError
from chops_engine.base.wording import excerpt

from ..text import printable
from .commands import ADD_QUERY
from .diagnostics import all_findings
from .documents import lines_of
from .folder import Folder
from .state import Server


def code_action(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    if (document := ls.document(uri)) is None:
        return []
    folder, view, path = document
    disk = folder.session.disk()
    asked = range(params.range.start.line + 1, params.range.end.line + 2)
    findings = [finding for finding in all_findings(view) if finding.path == path]

    def action(fix: Fix, codes: Collection[str], lines: range) -> types.CodeAction:
        answered = [f for f in findings if f.code in codes and f.line in lines]
        diagnostics = [folder.publisher.diagnostic(f, lines_of(disk, path)) for f in answered]
        return types.CodeAction(
            printable(fix.title),
            types.CodeActionKind.QuickFix if answered else types.CodeActionKind.RefactorRewrite,
            diagnostics or None,
            edit=folder.workspace_edit(fix.edits),
        )

    actions = []
    try:
        if page := view.pages.get(path):
            if (
                asked.start > page.front_matter_end
                and page.title_line not in asked
                and 1 not in asked
            ):
                return []
            for finding in findings:
                for fix in page_fixes(finding, page, disk, view.layout, view.searcher):
                    actions.append(
                        action(fix, [finding.code], range(finding.line, finding.line + 1))
                    )
            if ls.last_search and path in view.searcher.index.doc_ids:
                title = printable(
                    f"Record “{excerpt(ls.last_search, 40)}” as a query for this page"
                )
                argument = {"uri": uri, "query": ls.last_search}
                command = types.Command(title=title, command=ADD_QUERY, arguments=[argument])
                actions.append(
                    types.CodeAction(title, types.CodeActionKind.Refactor, command=command)
                )
        else:
            actions += [
                action(*each)
                for each in case_fixes(path, asked, disk, view.settings, view.catalog.names)
            ]
    except ChopsError:
        return []  # A file that cannot be read has a finding of its own.
    only = params.context.only
    return [
        a
        for a in actions
        if not only or any(f"{_name(a.kind)}.".startswith(f"{_name(k)}.") for k in only)
    ]


def _name(kind: types.CodeActionKind | str | None) -> str:
    return kind.value if isinstance(kind, types.CodeActionKind) else kind or ""


def will_rename(ls: Server, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    renames: dict[Folder, dict[str, str]] = {}
    for file in params.files:
        old, new = ls.document(file.old_uri), ls.document(file.new_uri)
        if old and new and old.folder is new.folder:
            renames.setdefault(old.folder, {})[old.path] = new.path
    changes: dict[str, list[types.TextEdit]] = {}
    for folder, view in ls.views():
        if folder in renames:
            disk = folder.session.disk()
            for edit in follow_renames(
                renames[folder], disk, view.settings, view.layout, view.catalog.names
            ):
                changes[folder.uri(edit.path)] = [ls.positions.text_edit(edit)]
    return types.WorkspaceEdit(changes=dict(changes)) if changes else None

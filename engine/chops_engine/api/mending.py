"""Proposes edits: those that mend failing cases, and those that clear findings."""

from collections.abc import Iterable

from ..assist import suggestions
from ..assist.fixing import Fixes, fix_all
from ..assist.preview import Preview
from ..base.errors import BadConfig
from ..base.findings import Finding
from ..base.progress import Report
from ..checks import gate
from ..workspace.workspace import Workspace


def suggest(
    workspace: Workspace, report: Report, query: str | None, page: str | None, queries: str | None
) -> suggestions.Suggestions:
    gate.require_pages(workspace)
    suite = gate.select_cases(workspace)
    chosen = gate.select_cases(workspace, queries) if queries else suite
    if problems := sorted({*suite.problems, *chosen.problems}):
        raise BadConfig(problems)  # A case that was not read cannot be protected.
    if query is None and not chosen.cases:
        gate.require_gate(workspace, chosen, queries)
    workspace.complete(report)
    preview = Preview.of(workspace, list(dict.fromkeys([*suite.cases, *chosen.cases])))
    cases = chosen.cases if query is None else [suggestions.case_for(query, page, preview)]
    return suggestions.suggest(preview, cases, report)


def fixes(workspace: Workspace, report: Report, findings: Iterable[Finding]) -> Fixes:
    gate.require_pages(workspace)
    cases = gate.select_cases(workspace).cases
    if cases:
        workspace.complete(report)
    return fix_all(Preview.of(workspace, cases), findings, report)

"""Runs what visitors searched for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..assist.edit import Edit
from ..assist.gaps import Gap, NewCase, Status, find_gaps, label
from ..assist.searches import read_searches
from ..base.progress import Report
from ..base.stages import Stage
from ..checks.gate import require_pages
from ..workspace.workspace import Workspace

_STATUSES: tuple[Status, ...] = ("answered", "weak", "unanswered")


@dataclass(frozen=True)
class GapReport:
    """Visitors' questions, and how well the site answers them."""

    stage: Stage
    queries: tuple[Gap, ...]
    """The weak and unanswered first, by traffic."""
    searches: Mapping[Status, int]
    """The traffic of each status."""
    counted_by: str | None
    """The file's column of traffic. With none, each row is one search."""
    warnings: tuple[str, ...]
    cases: tuple[NewCase, ...] = ()
    """Those that `edits` add."""
    edits: tuple[Edit, ...] = field(default=(), repr=False)


def gaps(
    workspace: Workspace,
    report: Report,
    file: Path,
    column: str | None = None,
    count_column: str | None = None,
    labelling: bool = False,
) -> GapReport:
    log = read_searches(file, column, count_column)
    require_pages(workspace)
    workspace.complete(report)
    found = find_gaps(workspace, log.queries, report)
    cases, edits = label(workspace, found) if labelling else ([], [])
    if labelling and not log.clicked_by:
        log.warnings.append(f"{file} has no column of clicked URLs, so no case is added")
    elif labelling and not any(gap.clicked for gap in found):
        log.warnings.append(f"no URL in '{log.clicked_by}' is a page of this site with most clicks")
    return GapReport(
        workspace.searcher().stage,
        tuple(found),
        {status: sum(gap.count for gap in found if gap.status == status) for status in _STATUSES},
        log.counted_by,
        tuple(log.warnings),
        tuple(cases),
        tuple(edits),
    )

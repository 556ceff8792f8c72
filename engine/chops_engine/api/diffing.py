"""Compares the site with a git revision, on queries that the revision's own text gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..base.errors import ChopsError
from ..base.progress import Report, counting
from ..base.stages import Stage
from ..base.steps import finish
from ..checks.baseline import Baseline
from ..checks.cases import load_suite
from ..checks.derived import derive
from ..checks.exposure import exposed
from ..checks.gate import require_pages
from ..checks.losses import Change, Comparison
from ..checks.provenance import Provenance
from ..checks.redirects import Redirect, redirects
from ..checks.verdicts import judge
from ..pages.page import Page
from ..storage.patterns import compile_patterns
from ..workspace.workspace import Workspace

_ORDER = ("buried", "removed", "moved")


@dataclass(frozen=True)
class DiffReport:
    """The answers that a change moves, removes or buries."""

    passed: bool
    """Whether none is buried."""
    against: str
    stage: Stage
    queries: int
    """How many derived queries the change could affect."""
    changes: tuple[Change, ...]
    redirects: tuple[Redirect, ...]
    """Those that the site does not have yet."""


def diff(workspace: Workspace, report: Report, against: str) -> DiffReport:
    require_pages(workspace)
    baseline = Baseline.named(workspace, against)
    if baseline.is_empty:
        raise ChopsError(f"{against} has none of this site's pages, so there is nothing to compare")
    workspace.complete(report)
    then, now = finish(baseline.searcher(workspace)), workspace.searcher()
    catalog = workspace.catalog
    provenance = Provenance(baseline.catalog.pages, catalog.pages, baseline.renames(catalog))
    old_pages = list(map(then.index.page, then.index.doc_ids))
    claims = derive(old_pages)
    queries = list(claims.values())
    if not then.settings.ranks_unlike(now.settings):
        queries = list(exposed(claims, old_pages, provenance, now.index.analyzer))
    comparison = Comparison(then, now, provenance, workspace.why_not_indexed)
    found = map(comparison.change, counting(report, f"Comparing with {against}", queries))
    changes = sorted(
        _unsettled(workspace, list(filter(None, found))),
        key=lambda change: (_ORDER.index(change.status), change.was),
    )
    return DiffReport(
        passed=all(change.status != "buried" for change in changes),
        against=against,
        stage=now.stage,
        queries=len(queries),
        changes=tuple(changes),
        redirects=tuple(redirects(_moves(old_pages, provenance), workspace)),
    )


def _unsettled(workspace: Workspace, changes: Sequence[Change]) -> Iterator[Change]:
    """Leaves out a buried answer that a passing case settles, or that `ignore` names by code."""
    rules = [
        compile_patterns(paths) for codes, paths in workspace.settings.ignore if "buried" in codes
    ]
    cases = load_suite(workspace.settings, workspace.disk.read).cases
    labelled = {" ".join(case.q.casefold().split()): case for case in cases if case.gate}
    for change in changes:
        if change.status == "buried":
            if any(paths is None or paths.match_file(change.path or "") for paths in rules):
                continue
            case = labelled.get(change.q.casefold())
            if case and judge(case, workspace.searcher(), workspace.catalog.names).passed:
                continue
        yield change


def _moves(old_pages: Sequence[Page], provenance: Provenance) -> Iterator[tuple[Page, Page]]:
    """Each old page that has left its address, with the page that has most of its text."""
    for old in old_pages:
        page = provenance.successor(old)
        if page is None or page.url != old.url:
            heirs = [page] if page else provenance.homes(old, provenance.passage(old))
            if heirs and not heirs[0].hidden:
                yield old, heirs[0]

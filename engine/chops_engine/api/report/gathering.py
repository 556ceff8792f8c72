"""Gathers what the report shows."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...assist.preview import Preview
from ...assist.suggestions import Suggestions, suggest
from ...base import limits
from ...base.errors import BadConfig, ChopsError
from ...base.progress import Report, counting
from ...base.stages import Stage
from ...base.steps import finish
from ...checks import gate
from ...checks.baseline import Baseline
from ...checks.cases import Case
from ...checks.derived import names_of
from ...checks.run import evaluate
from ...checks.verdicts import Recall, recall_by_kind
from ...storage import git
from ...workspace.workspace import Workspace
from ..gaps import GapReport, gaps
from ..results import CaseResult, LostTitle
from ..view import case_result

COMMITS = 12
SUGGESTED = 40
"""How many failing cases get a suggested edit, since each runs every case."""
_NAMES_TRIED = 8


@dataclass(frozen=True)
class PastRecall:
    """How today's cases fare on the site of an earlier commit."""

    commit: str
    date: str
    subject: str
    recall: Recall


@dataclass(frozen=True)
class SiteReport:
    """The state of a site's search. Known failures count as cases."""

    name: str
    stage: Stage
    ranking: str
    pages: int
    cases: tuple[CaseResult, ...]
    """The failing ones first: the gate's, and then by traffic."""
    recall: Recall
    recall_by_kind: dict[str, Recall]
    recall_by_traffic: Recall | None
    history: tuple[PastRecall, ...]
    """The oldest first."""
    suggestions: Suggestions
    gaps: GapReport | None
    unfound: tuple[LostTitle, ...]
    """The pages that come first for none of their names, and for no case or visitor's search."""


def gather(
    workspace: Workspace,
    report: Report,
    searches: Path | None,
    column: str | None,
    count_column: str | None,
) -> SiteReport:
    gate.require_pages(workspace)
    suite = gate.select_cases(workspace)
    if suite.problems:
        raise BadConfig(suite.problems)
    visitors = gaps(workspace, report, searches, column, count_column) if searches else None
    workspace.complete(report)
    cases = counting(report, "Running the labelled queries", suite.cases)
    outcomes = sorted(
        finish(evaluate(workspace, cases, None)).outcomes,
        key=lambda outcome: (outcome.passed, not outcome.case.gate, -(outcome.case.searches or 0)),
    )
    failing = [outcome.case for outcome in outcomes if not outcome.passed]
    found = {path for outcome in outcomes for path in outcome.top[:1]}
    found.update(path for gap in (visitors.queries if visitors else ()) for path in gap.top[:1])
    return SiteReport(
        name=workspace.settings.root.name,
        stage=workspace.searcher().stage,
        ranking=workspace.settings.ranking,
        pages=len(workspace.index),
        cases=tuple(map(case_result, outcomes)),
        recall=Recall.of(outcomes),
        recall_by_kind=recall_by_kind(outcomes),
        recall_by_traffic=Recall.by_traffic(outcomes),
        history=tuple(_history(workspace, suite.cases, report)),
        suggestions=suggest(Preview.of(workspace, suite.cases), failing[:SUGGESTED], report),
        gaps=visitors,
        unfound=tuple(_unfound(workspace, found, report)),
    )


def _history(workspace: Workspace, cases: Sequence[Case], report: Report) -> Iterator[PastRecall]:
    """Today's cases at each commit, so that adding a hard one does not look like a decline."""
    commits = git.recent_commits(workspace.disk.root, workspace.layout.tops, COMMITS)
    for commit in counting(
        report, "Running them at earlier commits", commits[::-1] if cases else []
    ):
        try:
            baseline = Baseline.at(workspace, commit.id)
        except ChopsError:
            continue  # A partial clone lacks the files of its older commits.
        if not baseline.is_empty:
            renames = baseline.renames(workspace.catalog, cases)
            outcomes = [finish(baseline.outcome(case, workspace, renames)) for case in cases]
            yield PastRecall(*commit, Recall.of(outcomes))


def _unfound(workspace: Workspace, found: set[str], report: Report) -> Iterator[LostTitle]:
    searcher = workspace.searcher()
    pages = map(searcher.index.page, searcher.index.doc_ids)
    doubtful = [page for page in pages if not page.edition and page.path not in found]
    for page in counting(report, "Searching for each page", doubtful):
        names = dict.fromkeys(name.q for name in itertools.islice(names_of(page), _NAMES_TRIED))
        rankings = map(searcher.search, names or [page.title[: limits.QUERY_CHARS]])
        by_title = next(rankings)
        if not any(each.rank(page.path) == 1 for each in itertools.chain([by_title], rankings)):
            winner = next(iter(by_title.paths(1)), None)
            yield LostTitle(page.path, page.title, by_title.rank(page.path), winner)

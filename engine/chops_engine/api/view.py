"""One consistent state of a site, which any thread may read."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..base.errors import ChopsError
from ..base.stages import Stage
from ..checks.cases import Case
from ..checks.regressions import Regression
from ..checks.run import failure_message
from ..checks.targets import Target, find_target, why_no_page
from ..checks.verdicts import Outcome, judge
from ..config.settings import Settings
from ..pages.page import Page
from ..search import ranking as rankings
from ..search.explanation import explain
from ..search.ranking import Group, Hit, Ranking
from ..search.searcher import Searcher
from ..search.snippets import Snippet, snippet
from ..workspace.catalog import Catalog
from .results import (
    CaseResult,
    ExplainedPage,
    Explanation,
    Heading,
    Match,
    Reason,
    Result,
    Results,
    Row,
    ScoredResult,
    Share,
    Source,
)

RESULTS = 10
EXPLAINED = 5
"""How many results an explanation lists."""
CASE_RESULTS = 3
"""The same for a case, whose verdict looks no further."""


@dataclass(frozen=True)
class View:
    searcher: Searcher
    catalog: Catalog

    @property
    def settings(self) -> Settings:
        return self.searcher.settings

    @property
    def stage(self) -> Stage:
        """The stage of its searches, which is below the configured one until that is ready."""
        return self.searcher.stage

    @property
    def pages(self) -> Mapping[str, Page]:
        """Every Markdown file by path, searchable or not."""
        return self.catalog.pages

    @property
    def size(self) -> int:
        """How many pages are searchable."""
        return len(self.searcher.index)

    def is_searchable(self, path: str) -> bool:
        return path in self.searcher.index.doc_ids

    def find(self, name: str) -> Target:
        """The searchable page with this path or URL, which may end in an anchor."""
        target = find_target(name, self.catalog.names)
        if target is None:
            raise ChopsError(why_no_page(name, self.catalog.names))
        if not self.is_searchable(target.page.path):
            reason = f": {target.page.hidden}" if target.page.hidden else ""
            raise ChopsError(f"'{name}' is not searchable{reason}.")
        return target

    def search(self, query: str, limit: int = RESULTS, *, evidence: bool = False) -> Results:
        """The best pages. With `evidence`, each is a `ScoredResult`."""
        if limit < 1:
            raise ChopsError(f"the limit must be at least 1, not {limit}")
        ranking = self.searcher.search(query)
        result = _scored if evidence else _result
        return Results(ranking.stage, tuple(result(hit, ranking) for hit in ranking.hits(limit)))

    def matches(self, query: str, limit: int = RESULTS) -> tuple[Match, ...]:
        """As `search`, without the cost of snippets."""
        ranking = self.searcher.search(query)
        hits = ranking.hits(limit)
        return tuple(_match(h, snippet(h, ranking) if _spans_files(h) else None) for h in hits)

    def listing(self, limit: int) -> Results:
        """Some pages in no order of merit, for a picker in which nothing is typed yet."""
        index = self.searcher.index
        pages = map(index.page, itertools.islice(index.doc_ids, limit))
        results = (_result(Hit(page, 0.0, 0), None) for page in pages)
        return Results(self.stage, tuple(ScoredResult(**vars(r), evidence=()) for r in results))

    def explain(self, query: str, page: str | None = None, top: int = EXPLAINED) -> Explanation:
        """Why the page with this path or URL, or else the winner, ranks where it does."""
        paths = [self.find(page).page.path] if page else []
        return explanation(self.searcher.search(query), paths, top)

    def judge(self, case: Case) -> CaseResult:
        return case_result(judge(case, self.searcher, self.catalog.names))

    def explain_case(self, case: Case | CaseResult, top: int = CASE_RESULTS) -> Explanation:
        """Explain the best placed of the pages that a case expects."""
        targets = (find_target(name, self.catalog.names) for name in case.expect)
        paths = [target.page.path for target in targets if target]
        return explanation(self.searcher.search(case.q), paths, top)


def heading_of(hit: Hit) -> Heading:
    return Heading(hit.heading, hit.anchor, hit.line, Source(*hit.origin))


def _spans_files(hit: Hit) -> bool:
    """Whether the hit's snippet could come from another file than its heading."""
    if not hit.page.includes:
        return False
    section = hit.page.sections[hit.section]
    return not section.text or bool(set(section.sources) - {hit.origin.path})


def _match(hit: Hit, shown: Snippet | None) -> Match:
    """It opens the file that holds the snippet, which may be included under the page's heading."""
    page, origin = hit.page, hit.origin
    if shown and shown.origin and shown.origin.path != origin.path:
        origin = shown.origin
    place = hit.heading, hit.anchor, hit.line
    return Match(page.path, page.url, page.title, *place, hit.score, Source(*origin))


def _result(hit: Hit, ranking: Ranking | None) -> Result:
    page = hit.page
    shown = snippet(hit, ranking) if ranking else Snippet(page.description, [], hit.line)
    return Result(
        **vars(_match(hit, shown)),
        sections=tuple(map(heading_of, hit.sections)),
        snippet=shown.text,
        highlights=tuple(shown.highlights),
        snippetLine=shown.line,
    )


def _reasons(reasons: Sequence[rankings.Reason]) -> tuple[Reason, ...]:
    return tuple(Reason(reason.signal, reason.points, reason.text) for reason in reasons)


def _scored(hit: Hit, ranking: Ranking) -> ScoredResult:
    evidence = _reasons(ranking.reasons(hit.page.path))
    return ScoredResult(**vars(_result(hit, ranking)), evidence=evidence)


def _share(group: Group) -> Share:
    return Share(group.points, group.quote, group.line, group.remark)


def explanation(ranking: Ranking, paths: Sequence[str], top: int) -> Explanation:
    found = explain(ranking, paths, top)
    page = None
    if evidence := found.evidence:
        page = ExplainedPage(
            **vars(_result(evidence.hit, ranking)),
            evidence=_reasons(evidence.reasons),
            rank=found.rank,
            words=evidence.words,
            details=tuple(evidence.details),
            passage=evidence.passage.passage if evidence.passage else None,
            cosine=evidence.cosine,
            lacks=_reasons(found.lacks),
            missing_words=tuple(found.missing_words),
        )
    results = tuple(_scored(hit, ranking) for hit in found.top)
    notes = tuple(ranking.notes())
    rows = tuple(
        Row(label, _share(own), _share(other) if other else None)
        for label, own, other in found.rows
    )
    return Explanation(ranking.stage, ranking.query, notes, results, page, rows, ranking.digits)


def case_result(outcome: Outcome, regression: Regression | None = None) -> CaseResult:
    case = outcome.case
    story = regression.told_on("") if regression else None
    return CaseResult(
        case.q,
        case.kind,
        case.expect,
        case.searches,
        case.gate,
        case.path,
        case.line,
        outcome.verdict,
        tuple(outcome.top),
        outcome.rank,
        outcome.margin,
        outcome.fragile,
        tuple(outcome.expected),
        outcome.standing,
        None if outcome.passed else story or failure_message(outcome),
        story,
        moved=bool(regression and regression.move),
    )

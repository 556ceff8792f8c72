"""Mends failing cases with the smallest edit that wins and breaks no other case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..base.errors import ChopsError
from ..base.progress import Report, counting, silent
from ..base.wording import listed
from ..checks.cases import Case
from ..checks.targets import find_target, targets_of, why_no_page, why_no_section
from ..models.embedder import UNIT
from ..pages.page import Page
from ..search.searcher import Searcher
from .candidates import Candidate, Candidates
from .edit import Edit
from .offers import case_of, check_query
from .preview import Preview
from .tags import SiteTags
from .terms import body_of, names_of, stems_of

Reason = Literal["new-page", "unknown-page", "conflict", "no-edit"]

_PAGES = 2
"""How many of a case's expected pages are tried, from the best ranked."""
_PASSAGES = 400
_SHARED_WORDS = 0.5
_RELATED = 0.25
"""A page with no more than that share of a query's words, and no passage with this cosine to
it, is about something else."""
_RELATED_WORD = 0.15
"""The same for a query of one word, which is often a loose synonym."""


@dataclass(frozen=True)
class Suggestion:
    q: str
    path: str
    title: str
    diff: str
    """From the page as the suggestions before this one leave it."""
    edit: Edit = field(repr=False)
    """From the page on disk, so it includes those suggestions."""


@dataclass(frozen=True)
class Unmended:
    q: str
    reason: Reason
    message: str


@dataclass(frozen=True)
class Suggestions:
    suggestions: tuple[Suggestion, ...]
    unmended: tuple[Unmended, ...]
    also_mended: tuple[str, ...]
    """Queries that an edit for another one mends too."""
    edits: tuple[Edit, ...] = field(repr=False)
    """All the suggestions, as one edit for each page."""


def case_for(query: str, page: str | None, preview: Preview) -> Case:
    """The case that expects `page`, a path or URL with any `#anchor`; or else the query's own."""
    check_query(query)
    if page is None:
        if case := case_of(query, preview.cases):
            return case
        raise ChopsError(f"“{query}” has no case, so name the page that should answer it")
    target = find_target(page, preview.catalog.names)
    if target is None:
        raise ChopsError(why_no_page(page, preview.catalog.names))
    if target.page.path not in preview.searcher.index.doc_ids:
        raise ChopsError(f"'{page}' is not a searchable page")
    if not target.sections():
        raise ChopsError(why_no_section(target))
    return Case(query, (page,), "unlabelled", False, "", 0, 1, 1, 1, ())


def suggest(
    preview: Preview, cases: Sequence[Case] | None = None, report: Report = silent
) -> Suggestions:
    """Mend `cases`, or else every case. Each edit is judged with those before it in place."""
    cases = preview.cases if cases is None else cases
    preview = start = replace(preview, cases=list(dict.fromkeys([*preview.cases, *cases])))
    failing = [
        case
        for case in counting(report, "Running the cases", cases)
        if not preview.outcome(case).passed
    ]
    site_tags = SiteTags(preview.searcher, preview.layout)
    mended: dict[Case, Suggestion] = {}
    tried: dict[Case, tuple[Preview, Unmended]] = {}
    # A case that could not be mended is tried again after later edits, as a second run would.
    while pending := [
        case
        for case in failing
        if not preview.outcome(case).passed and (case not in tried or tried[case][0] is not preview)
    ]:
        for case in counting(report, "Trying edits", pending):
            if preview.outcome(case).passed:
                continue
            result = _mend(preview, case, site_tags)
            if isinstance(result, Unmended):
                tried[case] = preview, result
            else:
                mended[case], preview = result
    left = [case for case in failing if not preview.outcome(case).passed]
    return Suggestions(
        tuple(mended.values()),
        tuple(tried[case][1] for case in left),
        tuple(case.q for case in failing if case not in mended and case not in left),
        tuple(edit for path, edit in preview.edits.items() if edit != start.edits.get(path)),
    )


def _mend(
    preview: Preview, case: Case, site_tags: SiteTags
) -> tuple[Suggestion, Preview] | Unmended:
    outcome = preview.outcome(case)
    if not case.expect:
        message = f"It should find nothing, but {outcome.standing}. Adding words cannot help."
        return Unmended(case.q, "no-edit", message)
    if not outcome.expected:
        message = f"No page answers to {listed(case.expect)}. Mend the label, or write a new page."
        return Unmended(case.q, "unknown-page", message)
    targets = [
        target
        for target in targets_of(case, preview.catalog.names)
        if target.page.path in outcome.expected
    ]
    if not any(target.sections() for target in targets):
        return Unmended(case.q, "unknown-page", why_no_section(targets[0]))
    pages = map(preview.searcher.index.page, outcome.expected)
    paths = [page.path for page in pages if _covers(page, case.q, preview.searcher)][:_PAGES]
    if not paths:
        message = f"{outcome.expected[0]} is not about this. The query needs a new page or section."
        return Unmended(case.q, "new-page", message)

    broken: list[Case] = []
    try:
        for candidate, after in _winners(preview, case, paths, site_tags):
            if harmed := next(after.broken_since(preview, broken), None):
                broken.append(harmed)
                continue
            edit = candidate.edit
            step = Edit(edit.path, preview.edit(edit.path).new, edit.new)
            return Suggestion(case.q, edit.path, candidate.title, step.diff, edit), after
    except ChopsError as error:
        return Unmended(case.q, "no-edit", f"No edit is possible: {error}.")
    if broken:
        queries = listed(dict.fromkeys(f"“{other.q}”" for other in broken))
        return Unmended(case.q, "conflict", f"Every edit that wins would break {queries}.")
    message = f"No small edit to {paths[0]} is enough ({outcome.standing})."
    return Unmended(case.q, "no-edit", message)


def _winners(
    preview: Preview, case: Case, paths: Sequence[str], site_tags: SiteTags
) -> Iterator[tuple[Candidate, Preview]]:
    """The edits that make a case pass, smallest first, each with the site that it makes."""
    for path in paths:
        targets = targets_of(case, preview.catalog.names)
        anchors = [t.anchor for t in targets if t.page.path == path and t.sections()]
        if not anchors:
            continue
        anchor = "" if "" in anchors else anchors[0]
        candidates = Candidates(preview, case.q, path, site_tags)
        leads = preview.outcome(case).top[:1] == [path]
        leading: list[tuple[Candidate, Preview]] = []
        for candidate in () if anchor and leads else candidates.for_page():
            after = preview.after([candidate.edit])
            if after.outcome(case).passed:
                yield candidate, after
            elif after.outcome(case).top[:1] == [path]:
                leading.append((candidate, after))
        # Words in the section, alone or on top of an edit that puts its page first.
        for first, base in [(None, preview), *leading[:1], *leading[1:][-1:]]:
            for title, edit in Candidates(base, case.q, path, site_tags).for_section(anchor):
                after = preview.after([edit])
                if after.outcome(case).passed:
                    title = f"{first.title}, and {title[0].lower()}{title[1:]}" if first else title
                    yield Candidate(title, edit), after


def _covers(page: Page, query: str, searcher: Searcher) -> bool:
    """Whether a page may be about a query. Where no model can tell, the label is believed."""
    analyzer, dense = searcher.index.analyzer, searcher.dense.get("static")
    asked = stems_of(analyzer, query)
    shared = asked & stems_of(analyzer, f"{names_of(page)} {body_of(page)}")
    if dense is None or not asked or len(shared) > _SHARED_WORDS * len(asked):
        return True
    embedder = dense.space.embedder
    if not any(map(embedder.knows, query.lower().split())):
        return True
    if searcher.stage == "contextual":  # The encoder sees a paraphrase that static vectors miss.
        ranking = searcher.search(query)
        if ranking.rank(page.path) and (ranking.evidence(page.path).cosine or 0) >= _RELATED:
            return True
    texts = (text for s in page.sections for text in (s.heading, *s.text.split("\n")) if text)
    passages = [page.title, names_of(page), *list(texts)[:_PASSAGES]]
    cosines = embedder.embed(passages) @ embedder.embed_query(query).rows[0] / UNIT**2
    return bool(cosines.max() >= (_RELATED if len(asked) > 1 else _RELATED_WORD))

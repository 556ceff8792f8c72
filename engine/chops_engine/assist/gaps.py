"""Finds what visitors search for and the site does not answer, and labels what they clicked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..base.errors import BadConfig
from ..base.progress import Report, counting
from ..checks.cases import load_suite
from ..checks.targets import find_target
from ..search.ranking import Ranking
from ..search.searcher import Searcher
from ..workspace.workspace import Workspace
from . import cases
from .edit import Edit
from .offers import entry_for
from .searches import Searched
from .terms import stems_of
from .variants import Question, questions

Status = Literal["unanswered", "weak", "answered"]

WEAK = 0.7
"""A first result that is less likely than this to answer its query is a weak answer."""
_TOP = 3
_CLICK_SHARE = 1 / 3
"""A page with more than this share of a question's clicks is a right answer to it."""
_KIND = "clicked"


@dataclass(frozen=True)
class Gap:
    """A question that visitors ask, in its most searched wording."""

    q: str
    count: int
    """Over all its variants."""
    status: Status
    top: tuple[str, ...]
    """The first results that visitors get."""
    nearest: str | None
    """The first result, or the best page where none is good enough to show."""
    confidence: float | None
    """The chance that the first result answers it."""
    variants: tuple[str, ...]
    clicked: tuple[str, ...]
    """The pages that most of those visitors went on to."""


@dataclass(frozen=True)
class NewCase:
    q: str
    expect: tuple[str, ...]
    count: int
    path: str
    """The gate if it passes today, and otherwise the known failures."""


class _Answer(NamedTuple):
    searched: Searched
    status: Status
    top: tuple[str, ...]
    nearest: str | None
    confidence: float | None


def find_gaps(workspace: Workspace, log: Sequence[Searched], report: Report) -> list[Gap]:
    """Every question of a log. What is not answered comes first, by traffic."""
    searcher = workspace.searcher()
    log = sorted(log, key=lambda searched: -searched.count)
    groups: dict[Question, list[_Answer]] = defaultdict(list)
    asked = questions(log, searcher)
    for searched, question in zip(counting(report, "Searching", log), asked, strict=True):
        groups[question].append(_answer(searched, searcher))
    gaps = [_gap(part, workspace) for group in groups.values() for part in _by_outcome(group)]
    return sorted(gaps, key=lambda gap: (gap.status == "answered", -gap.count, gap.q))


def _answer(searched: Searched, searcher: Searcher) -> _Answer:
    ranking = searcher.search(searched.q)
    top, confidence = tuple(ranking.paths(_TOP)), ranking.confidence
    if not top:
        return _Answer(searched, "unanswered", top, ranking.nearest, None)
    if ranking.stems and not any(map(searcher.index.spellings, ranking.stems)):
        # Meaning alone is a guess, however far it leads on a small site.
        return _Answer(searched, "weak", top, top[0], None)
    is_weak = _lacks_words(ranking) if confidence is None else confidence < WEAK
    return _Answer(searched, "weak" if is_weak else "answered", top, top[0], confidence)


def _lacks_words(ranking: Ranking) -> bool:
    """For a ranker with no calibrated chance: whether the first result has at most half of them."""
    analyzer = ranking.index.analyzer
    asked = stems_of(analyzer, ranking.query)
    held = stems_of(analyzer, " ".join(ranking.evidence(ranking.paths(1)[0]).words))
    return 2 * len(asked & held) <= len(asked)


def _by_outcome(group: Sequence[_Answer]) -> list[list[_Answer]]:
    """Wordings that lead to different answers stay apart, so that none hides another's gap."""
    answers = {answer.top[0] for answer in group if answer.status == "answered"}
    parts: dict[str | None, list[_Answer]] = defaultdict(list)
    for answer in group:
        parts[answer.top[0] if answers.intersection(answer.top[:1]) else None].append(answer)
    return list(parts.values())


def _gap(answers: Sequence[_Answer], workspace: Workspace) -> Gap:
    head, *others = answers
    clicks: Counter[str] = Counter()
    for answer in answers:
        for url, times in answer.searched.clicks.items():
            target = find_target(url, workspace.catalog.names)
            clicks[target.page.path if target else url] += times
    most = (path for path, times in clicks.most_common() if times > _CLICK_SHARE * clicks.total())
    return Gap(
        head.searched.q,
        sum(answer.searched.count for answer in answers),
        head.status,
        head.top,
        head.nearest,
        head.confidence,
        tuple(other.searched.q for other in others),
        tuple(path for path in most if path in workspace.index.doc_ids),
    )


def label(workspace: Workspace, gaps: Sequence[Gap]) -> tuple[list[NewCase], list[Edit]]:
    """A case for each question that has clicks and no case yet. Our own ranking is no evidence."""
    settings, names = workspace.settings, workspace.catalog.names
    suite = load_suite(settings, workspace.disk.read)
    if suite.problems:
        raise BadConfig(suite.problems)
    labelled = {cases.query_key(case.q) for case in suite.cases}
    style = next((name for case in suite.cases for name in case.expect), None)

    def new_cases() -> Iterator[NewCase]:
        for gap in sorted(gaps, key=lambda gap: -gap.count):
            if gap.clicked and labelled.isdisjoint(map(cases.query_key, (gap.q, *gap.variants))):
                expect = tuple(entry_for(names.pages[path], style, names) for path in gap.clicked)
                passes = set(gap.top[:1]).intersection(gap.clicked)
                path = settings.queries if passes else settings.known_failures
                yield NewCase(gap.q, expect, gap.count, path)

    added = list(new_cases())
    blocks = defaultdict(list)
    for case in added:
        blocks[case.path].append(cases.format_case(case.q, case.expect, _KIND, case.count))
    return added, [
        cases.append(Edit.unchanged(workspace.disk, path), each) for path, each in blocks.items()
    ]

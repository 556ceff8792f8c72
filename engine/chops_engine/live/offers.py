"""The edits that an editor can offer at a place in a file, each made from the newest text."""

import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from ..assist import offers
from ..assist.edit import Edit, Fix
from ..assist.fixing import FIXABLE, fix_all
from ..assist.preview import Preview
from ..assist.suggestions import suggest
from ..base.errors import ChopsError
from ..base.findings import Finding
from ..base.wording import excerpt
from ..checks.cases import Case
from .files import FileView

_FAILURES = ("eval-failure", "eval-regression")
_FIX_ALL = "Fix all findings in this file"
_QUERY_CHARS = 40
_SUGGESTIONS = 3
"""The most for one request, since each runs every case."""


class Offer(NamedTuple):
    title: str
    answers: Sequence[Finding]
    fix: Callable[[], Fix]
    """Works it out, perhaps under a more exact title. Raises `ChopsError` to say why it cannot."""
    searches: int = 0
    """About how many searches that takes."""
    whole_file: bool = False


def offers_at(file: FileView, lines: range) -> list[Offer]:
    findings = [finding for finding in file.view.findings if finding.path == file.path]
    try:
        return [
            *_for_page(file, lines, findings),
            *_suggestion(file, lines, findings),
            *_for_cases(file, lines, findings),
            *_for_file(file, findings),
        ]
    except ChopsError:
        return []  # A file that cannot be read has a finding of its own.


def _ready(fix: Fix, answers: Sequence[Finding]) -> Offer:
    return Offer(fix.title, answers, lambda: fix)


def _among(findings: Sequence[Finding], codes: Collection[str], lines: range) -> list[Finding]:
    return [finding for finding in findings if finding.code in codes and finding.line in lines]


def _for_page(file: FileView, lines: range, findings: Sequence[Finding]) -> Iterator[Offer]:
    view = file.view
    if file.page and (file.names_page(lines) or 1 in lines):
        for finding in findings:
            for fix in offers.page_fixes(
                finding, file.page, file.text.disk, view.layout, view.searcher
            ):
                yield _ready(fix, [finding])


def _for_cases(file: FileView, lines: range, findings: Sequence[Finding]) -> Iterator[Offer]:
    view = file.view
    if file.holds_cases:
        for fix, codes, span in offers.case_fixes(
            file.path, lines, file.text.disk, view.settings, view.catalog.names, findings
        ):
            yield _ready(fix, _among(findings, codes, span))


def _preview(file: FileView) -> Preview:
    view = file.view
    return Preview(
        file.text.disk, view.layout, view.judged.searcher, view.catalog, view.suite.cases
    )


def _suggestion(file: FileView, lines: range, findings: Sequence[Finding]) -> Iterator[Offer]:
    """For the one failing case at the cursor, or those whose regression is marked there."""
    view = file.view
    if file.holds_cases:
        touched = file.cases_in(lines)
        places = [(c, range(c.first_line, c.last_line + 1)) for c in touched if len(touched) == 1]
    else:
        regressions = view.evaluation.regressions if view.evaluation else {}
        places = [
            (case, range(place.line, place.line + 1))
            for case, regression in regressions.items()
            if (place := regression.loser) and place.path == file.path and place.line in lines
        ]
    searches = len(view.suite.cases)
    for case, span in places[:_SUGGESTIONS]:
        result = view.result_of(case)
        moved = _among(findings, ["eval-moved"], span)  # Then the label is what needs mending.
        if result and result.expected and not (result.passed or moved):
            title = f"Edit {result.expected[0]} so that “{excerpt(case.q, _QUERY_CHARS)}” finds it"
            answers = _among(findings, _FAILURES, span)
            yield Offer(title, answers, functools.partial(_suggest, file, case), searches)


def _suggest(file: FileView, case: Case) -> Fix:
    found = suggest(_preview(file), [case])
    for suggestion in found.suggestions:
        return Fix(f"{suggestion.path}: {suggestion.title}", lambda: list(found.edits))
    raise ChopsError(found.unmended[0].message if found.unmended else "This case passes.")


def _for_file(file: FileView, findings: Sequence[Finding]) -> Iterator[Offer]:
    def fix() -> Fix:
        fixes = fix_all(_preview(file), fixable)
        if not fixes.edits:
            harm = "would break a case" if fixes.withheld else "needs a decision"
            raise ChopsError(f"Nothing is fixed: each fix {harm}.")
        return Fix(_FIX_ALL, lambda: list(fixes.edits))

    if fixable := [finding for finding in findings if finding.code in FIXABLE]:
        yield Offer(_FIX_ALL, fixable, fix, len(file.view.suite.cases) + 1, whole_file=True)


def record_query(file: FileView, query: str, *, replace: bool = False) -> Edit:
    """Make a page a right answer to a query, or the only one, in the case that the query has."""
    view, page = file.view, file.view.find(file.path).page
    names = view.catalog.names
    return offers.record_query(query, page, file.text.disk, view.settings, names, replace=replace)


def follow_renames(renames: Sequence[tuple[FileView, FileView]]) -> list[Edit]:
    """The edits that keep `expect` true when some files or folders of one site are renamed."""
    view, text = renames[0][0].view, renames[0][0].text
    moves = {old.path: new.path for old, new in renames}
    return offers.follow_renames(moves, text.disk, view.settings, view.layout, view.catalog.names)

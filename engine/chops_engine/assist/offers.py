"""Which repairs fit a finding, and the edits behind recording a query or renaming a page."""

import functools
import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ..base import limits
from ..base.errors import ChopsError, Unreadable
from ..base.findings import Finding
from ..base.paths import is_markdown, under
from ..base.structured import Token
from ..base.wording import excerpt
from ..checks.cases import Case, load_suite
from ..checks.targets import find_target, in_style_of
from ..config.settings import Settings
from ..pages.page import Page
from ..search.searcher import Searcher
from ..sites.layout import Layout
from ..sites.reader import SiteReader
from ..storage.disk import Disk
from ..workspace.names import PageNames
from . import cases
from .drafts import draft_description
from .edit import Edit, Fix
from .front_matter import with_value
from .tags import SiteTags

CaseFix = tuple[Fix, tuple[str, ...], range]
"""A fix, with the codes and the lines of the findings that it answers."""

_ENTRY_FIXES = 10
"""The most "Change to" fixes for one request, since each looks through every page."""


class Describer:
    """Makes fixes for `missing-description`, no two of which give the same description."""

    def __init__(self, searcher: Searcher, layout: Layout) -> None:
        self._analyzer, self._generator = searcher.index.analyzer, layout.generator
        pages = map(searcher.index.page, searcher.index.doc_ids)
        self._taken = {(page.edition, page.description.casefold()) for page in pages}

    def fix(self, edit: Edit, page: Page) -> Fix | None:
        draft = draft_description(page, edit.new, self._generator, self._analyzer)
        if not draft or (page.edition, draft.casefold()) in self._taken:
            return None
        if not (text := with_value(edit.new, self._generator, "description", draft)):
            return None
        self._taken.add((page.edition, draft.casefold()))
        return Fix(f"{_verb(page)} description: “{excerpt(draft, 60)}”", lambda: [edit.to(text)])


def tagged(edit: Edit, page: Page, layout: Layout, site_tags: SiteTags) -> Fix | None:
    """The fix for `missing-tags`."""
    tags = site_tags.for_page(page)
    if not tags or not (text := with_value(edit.new, layout.generator, site_tags.key, tags)):
        return None
    return Fix(f"{_verb(page)} tags: {', '.join(tags)}", lambda: [edit.to(text)])


def _verb(page: Page) -> str:
    return "Add" if page.front_matter_end else "Create front matter with"


def page_fixes(
    finding: Finding, page: Page, disk: Disk, layout: Layout, searcher: Searcher
) -> Iterator[Fix]:
    fix = None
    if finding.code == "missing-description":
        fix = Describer(searcher, layout).fix(Edit.unchanged(disk, page.path), page)
    elif finding.code == "missing-tags":
        fix = tagged(Edit.unchanged(disk, page.path), page, layout, SiteTags(searcher, layout))
    if fix:
        yield fix


def case_fixes(
    path: str,
    lines: range,
    disk: Disk,
    settings: Settings,
    names: PageNames,
    findings: Iterable[Finding] = (),
) -> Iterator[CaseFix]:
    """A bounded number of fixes for the cases that touch `lines`."""
    touched = [
        case
        for case in load_suite(settings, disk.read).cases
        if case.path == path and case.first_line < lines.stop and lines.start <= case.last_line
    ]
    if not touched:
        return
    edit = Edit.unchanged(disk, path)
    findings = list(findings)
    moved = list(moved_entries(touched, findings))
    for finding, token, mended in moved[:_ENTRY_FIXES]:
        fix = Fix(
            f"Follow the answer to {mended}", functools.partial(_renamed, edit, token, mended)
        )
        yield fix, ("eval-moved", "unknown-page"), range(finding.line, token.line + 1)
    followed = {token for _, token, _ in moved}
    for name, token in itertools.islice(stale_entries(touched, names), _ENTRY_FIXES):
        if token not in followed and (nearest := names.nearest(split_anchor(name)[0])):
            mended = relabelled(name, nearest)
            fix = Fix(f"Change to {mended}", functools.partial(_renamed, edit, token, mended))
            yield fix, ("unknown-page",), range(token.line, token.line + 1)

    gate = touched[0].gate
    codes = ("eval-failure", "eval-regression") if gate else ("eval-fixed",)
    span = range(touched[0].first_line, touched[-1].last_line + 1)
    if len(touched) == 1:
        yield _move(touched, "", disk, settings), codes, span
        return
    flagged = {f.line for f in findings if f.path == path and f.code in codes}
    if chosen := [case for case in touched if case.line in flagged]:
        what = f"{len(chosen):,} {'failing' if gate else 'passing'} case{'s' * (len(chosen) > 1)} "
        yield _move(chosen, what, disk, settings), codes, span
    if len(chosen) < len(touched):
        yield _move(touched, f"{len(touched):,} cases ", disk, settings), (), span


def _renamed(edit: Edit, token: Token, name: str) -> list[Edit]:
    return [cases.rename_entries(edit, {token: name})]


def _move(moved: Sequence[Case], what: str, disk: Disk, settings: Settings) -> Fix:
    gate = moved[0].gate
    destination = settings.known_failures if gate else settings.queries
    title = f"Move {what}to {'known failures' if gate else 'the gate'}"
    return Fix(title, lambda: cases.move(disk, moved, destination))


def stale_entries(among: Collection[Case], names: PageNames) -> Iterator[tuple[str, Token]]:
    """The entries of `expect` that name no page."""
    for case in among:
        for name, token in zip(case.expect, case.entries, strict=False):
            if not find_target(name, names):
                yield name, token


def moved_entries(
    among: Collection[Case], findings: Iterable[Finding]
) -> Iterator[tuple[Finding, Token, str]]:
    """Each `eval-moved` about these cases, with the entry of `expect` and the name to put there."""
    moves = {(f.path, *f.relabel[:2]): f for f in findings if f.relabel}
    for case in among if moves else ():
        for name, token in zip(case.expect, case.entries, strict=False):
            if finding := moves.get((case.path, case.q, name)):
                yield finding, token, finding.relabel[2]


def split_anchor(name: str) -> tuple[str, str]:
    """An entry of `expect` as its page, and its anchor with the `#`."""
    page, mark, anchor = name.rpartition("#")
    is_file = is_markdown(name) and not is_markdown(page)  # Such as c#.md.
    return (page, mark + anchor) if page and not is_file else (name, "")


def relabelled(name: str, page: Page) -> str:
    """An entry of `expect` for another page, in the same style and with the same anchor."""
    old, anchor = split_anchor(name)
    return (in_style_of(old, page) or page.path) + anchor


def entry_for(page: Page, style: str | None, names: PageNames) -> str:
    """An entry of `expect` for a page: its URL or path, whichever the entry `style` is."""
    name = in_style_of(split_anchor(style or page.path)[0], page)
    return name if names.paths([name]) == [page.path] else page.path


def check_query(query: str) -> None:
    if not query.strip() or len(query) > limits.QUERY_CHARS:
        raise ChopsError(f"a query must have between 1 and {limits.QUERY_CHARS:,} characters")


def case_of(query: str, among: Iterable[Case]) -> Case | None:
    """The case that a query has, whatever its capitals and spacing."""
    key = cases.query_key(query)
    return next((case for case in among if cases.query_key(case.q) == key), None)


def record_query(
    query: str,
    page: Page,
    disk: Disk,
    settings: Settings,
    names: PageNames,
    *,
    replace: bool = False,
) -> Edit:
    """Make `page` a right answer to a query, or with `replace` the only one.

    A query that has a case keeps it, in whichever file it is. Any other gets one in the gate.
    """
    check_query(query)
    suite = load_suite(settings, disk.read)
    case = case_of(query, suite.cases)
    expect = case.expect if case else ()
    expected = names.paths(split_anchor(name)[0] for name in expect)
    if case and page.path in expected and not (replace and len(expect) > 1):
        raise ChopsError(f"“{query}” already expects this page, at {case.path}:{case.line}")
    style = next(itertools.chain(expect, *(other.expect for other in suite.cases)), None)
    name = entry_for(page, style, names)
    if case:
        return cases.add_entries(Edit.unchanged(disk, case.path), {case: [name]}, replace=replace)
    block = cases.format_case(query, [name], "recorded")
    return cases.append(Edit.unchanged(disk, settings.queries), [block])


class _Renamed(Disk):
    """The files as they will be after some renames, whether or not those have happened."""

    def __init__(self, disk: Disk, renames: Mapping[str, str]) -> None:
        super().__init__(disk.root, disk.buffers)
        self._renames = renames

    def source(self, path: str, *, listed: bool = False) -> str | None:
        for old, new in self._renames.items():
            if under(path, new) and (text := super().source(old + path[len(new) :])) is not None:
                return text
        return super().source(path)


def follow_renames(
    renames: Mapping[str, str],
    disk: Disk,
    settings: Settings,
    layout: Layout,
    names: PageNames,
) -> list[Edit]:
    """Update the `expect` entries for files or folders that are about to be renamed."""
    moved = {
        path: new + path[len(old) :]
        for old, new in renames.items()
        for path in names.pages
        if under(path, old)
    }
    tree = _Renamed(disk, renames)
    reader = SiteReader(layout, tree, {moved.get(path, path) for path in names.pages})

    @functools.cache
    def page_at(path: str) -> Page:
        try:
            return reader.page(path, tree.read(path) or "")
        except Unreadable:
            return reader.page(path, "")

    suite = load_suite(settings, disk.read)
    edits = []
    for path in suite.files:
        changes = {}
        for case in (case for case in suite.cases if case.path == path):
            for name, token in zip(case.expect, case.entries, strict=False):
                target = find_target(name, names)
                if target and is_markdown(new := moved.get(target.page.path, "")):
                    after = relabelled(name, page_at(new))
                    if after != relabelled(name, target.page):
                        changes[token] = after
        if changes:
            edits.append(cases.rename_entries(Edit.unchanged(disk, path), changes))
    return edits

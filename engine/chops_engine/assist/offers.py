"""Which repairs fit a finding, and the edits behind recording a query or renaming a page."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ..base.errors import ChopsError, Unreadable
from ..base.findings import Finding
from ..base.paths import is_markdown, under
from ..base.wording import excerpt
from ..checks.cases import load_suite
from ..checks.run import in_style_of
from ..config.settings import Settings
from ..pages.page import Page
from ..search.searcher import Searcher
from ..sites.context import Site
from ..sites.generators import ZOLA
from ..sites.layout import Layout
from ..sites.reader import read_page
from ..storage.disk import Disk
from ..workspace.names import PageNames
from . import cases
from .drafts import draft_description, suggest_tags
from .edit import Edit, Fix
from .front_matter import Value, with_value


def page_fixes(
    finding: Finding, page: Page, disk: Disk, layout: Layout, searcher: Searcher
) -> Iterator[Fix]:
    """Fixes for `missing-description` and `missing-tags`."""
    edit = Edit.unchanged(disk, page.path)
    values: dict[str, Value] = {}
    if finding.code == "missing-description":
        values["description"] = draft = draft_description(page, searcher) or page.title
        title = f"Add description: “{excerpt(draft, 60)}”"
    elif finding.code == "missing-tags" and (tags := suggest_tags(page, searcher)):
        values[_tag_key(layout, searcher)] = tags
        title = f"Add tags: {', '.join(tags)}"
    for key, value in values.items():
        if text := with_value(edit.new, layout.generator, key, value):
            if not page.front_matter_end:
                title = title.replace("Add", "Create front matter with", 1)
            yield Fix(title, [edit._replace(new=text)])


def _tag_key(layout: Layout, searcher: Searcher) -> str:
    if layout.generator is ZOLA and layout.options.declares_tags:
        return "taxonomies.tags"
    used = Counter(p.tag_key for p in searcher.index.pages if p.tag_key.endswith("tags"))
    return used.most_common(1)[0][0] if used else "tags"


def case_fixes(
    path: str, lines: range, disk: Disk, settings: Settings, names: PageNames
) -> Iterator[tuple[Fix, tuple[str, ...], range]]:
    """Fixes for the cases that touch `lines`, each with the codes and lines that it answers."""
    for case in load_suite(settings, disk.read).cases:
        own = range(case.first_line, case.last_line + 1)
        if case.path != path or own.stop <= lines.start or lines.stop <= own.start:
            continue
        for name, token in zip(case.expect, case.entries, strict=False):
            if names.find(name) is None and (nearest := names.nearest(name)):
                mended = in_style_of(name, nearest)
                edit = cases.rename_entries(disk, path, {token: mended})
                at = range(token.line, token.line + 1)
                yield Fix(f"Change to {mended}", [edit]), ("unknown-page",), at
        try:
            edits = cases.move(
                disk, case, settings.known_failures if case.gate else settings.queries
            )
        except ChopsError:
            continue
        if case.gate:
            yield Fix("Move to known failures", edits), ("eval-failure", "eval-regression"), own
        else:
            yield Fix("Move to the gate", edits), ("eval-fixed",), own


def record_query(query: str, page: Page, disk: Disk, settings: Settings, names: PageNames) -> Edit:
    """Add a gate case that expects `page`, named as the other cases name theirs."""
    suite = load_suite(settings, disk.read)
    for case in suite.cases:
        if case.q == query and page.path in names.paths(case.expect):
            raise ChopsError(f"“{query}” already expects this page, at {case.path}:{case.line}")
    style = next((name for case in suite.cases for name in case.expect), page.path)
    name = in_style_of(style, page)
    name = name if names.find(name) is page else page.path
    return cases.append(disk, settings.queries, cases.format_case(query, [name], "recorded"))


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
    origins = {new: old for old, new in moved.items()}

    def read(path: str) -> str | None:
        try:
            return disk.read(origins.get(path, path)) or disk.read(path)
        except Unreadable:
            return None

    site = Site(layout, {moved.get(path, path) for path in names.pages}, read)
    suite = load_suite(settings, disk.read)
    edits = []
    for path in suite.files:
        changes = {}
        for case in (case for case in suite.cases if case.path == path):
            for name, token in zip(case.expect, case.entries, strict=False):
                page = names.find(name)
                if page and is_markdown(new := moved.get(page.path, "")):
                    after = read_page(site, new, read(new) or "", site.context(new))
                    if in_style_of(name, after) not in ("", in_style_of(name, page)):
                        changes[token] = in_style_of(name, after)
        if changes:
            edits.append(cases.rename_entries(disk, path, changes))
    return edits

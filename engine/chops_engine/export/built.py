"""Reads a built site into the pages that visitors can search."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..base.paths import join
from ..base.progress import Report, silent
from ..models.loader import usable_cores
from ..pages.html import HtmlPage
from ..pages.page import Page
from ..workspace.workspace import Workspace
from . import merging, sources
from .boilerplate import is_listing, without_theme_lines
from .editions import fallbacks, with_editions
from .files import html_files, url_of, why_no_page
from .links import links_of
from .reading import Reading, Task, read_all


class BuiltSite(NamedTuple):
    pages: list[Page]
    files: frozenset[str]
    """Those that the pages were read from."""
    left_out: dict[str, str]
    """Each other HTML file, with why."""
    unreadable: list[str]
    """Those among them that could not be read."""
    language: str
    """The commonest `<html lang>` of the main edition."""


def read_built(built: Path, workspace: Workspace, report: Report = silent) -> BuiltSite:
    # Of `index.htm` and `index.html`, hosts serve the second.
    files = {url_of(file): file for file in html_files(built)}
    written = sources.source_pages(workspace)
    source_of = sources.by_url(written, files)
    unwanted = {
        url: source_of[url].hidden if url in source_of else _why_unwanted(url, file, workspace)
        for url, file in files.items()
    }
    tasks = [Task(file, url in source_of) for url, file in files.items() if not unwanted[url]]
    readings = read_all(built, tasks, usable_cores(), report)
    unreadable = [task.file for task in tasks if isinstance(readings[task.file], str)]
    read = {url: _as_page(unwanted[url] or readings[file]) for url, file in files.items()}
    source_of |= _moved(read, source_of, written)
    languages = {url: html.language for url, html in read.items() if url not in source_of}
    untranslated = fallbacks(source_of, languages)
    source_of |= untranslated

    hidden = _hidden(read, source_of)
    found = {url: html for url, html in read.items() if url not in hidden}
    pages = _pages(found, {url: source_of[url] for url in found if url in source_of}, workspace)
    hidden |= {page.url: page.hidden for page in pages if page.hidden}
    left_out = {files[url]: hidden[url] for url in files if url in hidden}
    # A path names one page, so the original keeps its source's.
    pages = [page._replace(path=page.url) if page.url in untranslated else page for page in pages]
    shown = sorted((page for page in pages if not page.hidden), key=lambda page: page.path)
    spoken = Counter(read[page.url].language for page in shown if not page.edition)
    language = max(spoken, key=spoken.__getitem__, default="")
    searchable = frozenset(files[page.url] for page in shown)
    return BuiltSite(shown, searchable, left_out, unreadable, language)


def _as_page(reading: Reading) -> HtmlPage:
    return HtmlPage(hidden=reading) if isinstance(reading, str) else reading


def _why_unwanted(url: str, file: str, workspace: Workspace) -> str:
    """Why a file with no source is left out, whatever it holds."""
    names = (file, join(workspace.layout.folder, file))
    if workspace.exclude and any(map(workspace.exclude.match_file, names)):
        return "`exclude` in the config matches it"
    return why_no_page(url)


def _moved(
    read: Mapping[str, HtmlPage], source_of: Mapping[str, Page], written: Iterable[Page]
) -> dict[str, Page]:
    taken = {page.path for page in source_of.values()}
    titles = {
        url: merging.title_of(url, html)
        for url, html in read.items()
        if url not in source_of and not html.hidden
    }
    return sources.by_title((page for page in written if page.path not in taken), titles)


def _hidden(read: Mapping[str, HtmlPage], source_of: Mapping[str, Page]) -> dict[str, str]:
    """Why each page is left out that its source or its own markup leaves out."""
    # As in Pagefind, whose users keep a page out by not marking it.
    must_mark = any(html.marked for html in read.values())
    unmarked = "other pages mark their content for search, and it does not" if must_mark else ""
    reasons = {url: html.hidden or ("" if html.marked else unmarked) for url, html in read.items()}
    reasons |= {url: page.hidden for url, page in source_of.items() if page.hidden}
    return {url: why for url, why in reasons.items() if why}


def _pages(
    found: Mapping[str, HtmlPage], source_of: Mapping[str, Page], workspace: Workspace
) -> list[Page]:
    found = without_theme_lines(found, source_of)
    links = links_of(found)
    wholes = sources.unmarked(workspace, source_of.values())
    descriptions = Counter(html.description for html in found.values())
    sourced, unsourced = [], []
    for url, html in found.items():
        description = html.description if descriptions[html.description] == 1 else ""
        if source := source_of.get(url):
            is_bare = not any(section.text for section in source.sections)
            if is_bare and is_listing(html, len(links[url])):
                html = _headline_only(html)
            sourced.append(merging.sourced(url, html, description, source, wholes.get(source.path)))
        else:
            page = merging.unsourced(url, html, description)
            unsourced.append(page._replace(links=links[url], hidden=_why_empty(html, links[url])))
    languages = {url: html.language for url, html in found.items()}
    unsourced = with_editions(unsourced, sourced, languages, workspace.settings.language)
    return [*sourced, *_without_copies(unsourced, sourced)]


def _headline_only(html: HtmlPage) -> HtmlPage:
    bare = [s._replace(text="", kinds="", defined="") for s in html.content.sections[:1]]
    return html._replace(content=html.content._replace(sections=bare))


def _why_empty(html: HtmlPage, links: list[list[str]]) -> str:
    if is_listing(html, len(links)):
        return "it only lists other pages"
    has_text = any(section.text or section.level > 1 for section in html.content.sections)
    return "" if has_text else "it has no text"


def _without_copies(unsourced: Iterable[Page], sourced: Iterable[Page]) -> list[Page]:
    """Hide a page that repeats another, as mdBook's home page does its first chapter."""

    def content(page: Page) -> tuple[str, ...]:
        headings = (page.heading(number) for number in range(1, len(page.sections)))
        return page.edition, page.title, *headings, *(section.text for section in page.sections)

    first = {content(page): page.url for page in sourced}
    kept = []
    for page in sorted(unsourced, key=lambda page: (page.url == "/", len(page.url), page.url)):
        original = page.url if page.hidden else first.setdefault(content(page), page.url)
        kept.append(
            page if original == page.url else page._replace(hidden=f"it repeats {original}")
        )
    return kept

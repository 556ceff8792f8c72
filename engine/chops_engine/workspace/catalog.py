"""Every Markdown file of the site as a `Page`, whether or not it is searchable."""

import functools
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base import limits
from ..base.errors import Unreadable
from ..base.paths import is_markdown
from ..base.strings import digest_of
from ..pages.page import Page
from ..sites.context import Context, Site
from ..sites.reader import SCHEDULED, context_id, read_page, unreadable
from .names import PageNames

Read = Callable[[str], str | None]


class Change(NamedTuple):
    pages: list[Page]
    removed: list[str]

    def __bool__(self) -> bool:
        return bool(self.pages or self.removed)


@dataclass(frozen=True)
class Catalog:
    pages: Mapping[str, Page] = field(default_factory=dict)
    stamps: Mapping[str, str] = field(default_factory=dict)
    """The mark of each file when it was read; blank for one that must be read again."""
    base: str = ""
    """The path at which the site is served."""

    @functools.cached_property
    def names(self) -> PageNames:
        return PageNames(self.pages, self.base)

    def synced(
        self,
        site: Site,
        stamps: Mapping[str, str],
        read: Read,
        only: Collection[str] | None = None,
    ) -> tuple["Catalog", Change]:
        """Read what differs from the files that `stamps` lists, looking at `only` if given."""
        pages, changed = dict(self.pages), []
        removed = [path for path in (pages if only is None else only) if path not in stamps]
        paths: Iterable[str] = stamps if only is None else filter(stamps.__contains__, only)
        excess = _over_limit(stamps)
        for path in filter(is_markdown, paths):
            old, context = pages.get(path), site.context(path)
            if old and (
                old.context != context_id(context) or old.hidden == SCHEDULED or path in excess
            ):
                old = None
            if old and old.digest and stamps[path] and stamps[path] == self.stamps.get(path):
                continue
            if path in excess:
                cause = f"the workspace is over the limit of {limits.PAGES:,} pages"
                page: Page | None = unreadable(path, context, cause, 1)
            else:
                page = _read(site, path, context, read, old)
            if page is None:
                removed.append(path)
            elif page is not old and page != pages.get(path):
                pages[path] = page
                changed.append(page)
        removed = [path for path in removed if pages.pop(path, None)]
        return Catalog(pages, dict(stamps), site.layout.options.base), Change(changed, removed)


def _over_limit(paths: Collection[str]) -> set[str]:
    if len(paths) <= limits.PAGES:
        return set()
    return set(sorted(filter(is_markdown, paths))[limits.PAGES :])


def _read(site: Site, path: str, context: Context, read: Read, old: Page | None) -> Page | None:
    try:
        if not path.isascii():
            path.encode()
        text = read(path)
    except UnicodeEncodeError:
        return unreadable(path, context, "its file name is not UTF-8", 1)
    except Unreadable as error:
        return unreadable(path, context, str(error), error.line)
    if text is None:
        return None
    return old if old and old.digest == digest_of(text) else read_page(site, path, text, context)

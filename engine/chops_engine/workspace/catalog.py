"""Every Markdown file of the site as a `Page`, whether or not it is searchable."""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base import limits
from ..base.errors import Unreadable
from ..base.paths import is_markdown
from ..base.strings import digest_of
from ..pages.page import Page
from ..sites.includes import BY_NAME
from ..sites.reader import Context, SiteReader, unreadable
from .names import PageNames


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
    witness: Sequence[str] = ()
    """What the pages' contexts rest on. While it holds, an update need not work them out again."""

    @functools.cached_property
    def names(self) -> PageNames:
        return PageNames(self.pages, self.base)

    @functools.cached_property
    def included(self) -> dict[str, list[str]]:
        """Each file that a page includes or looked for, with those pages."""
        includers = defaultdict(list)
        for page in self.pages.values():
            for path, _ in page.includes:
                if not path.startswith(BY_NAME):
                    includers[path].append(page.path)
        return dict(includers)

    def updated(
        self,
        reader: SiteReader,
        stamps: Mapping[str, str],
        only: Collection[str] | None = None,
        forced: Collection[str] = (),
    ) -> tuple["Catalog", Change]:
        """Read what differs from the files that `stamps` lists.

        Given `only`, look just at those files and at the pages that include them.
        A file in `forced` is read whatever its stamp.
        """
        forced = set(forced)

        def is_same(path: str) -> bool:
            stamp = stamps.get(path)
            return bool(stamp) and stamp == self.stamps.get(path) and path not in forced

        pages, changed = dict(self.pages), []
        same_paths = stamps.keys() == self.stamps.keys()
        paths: Iterable[str] = stamps
        if only is not None:
            reader.partials.forget(only)
            includers = (page for path in only for page in self.included.get(path, ()))
            paths = filter(stamps.__contains__, dict.fromkeys((*only, *includers)))
        elif same_paths and reader.adopt(self.witness, is_same):
            paths = [
                path
                for path in stamps
                if not (is_same(path) and (page := pages.get(path)) and page.digest)
                or not reader.is_current(page, None, is_same)
            ]
        removed = [path for path in (pages if only is None else only) if path not in stamps]
        excess = _over_limit(stamps)
        for path in filter(is_markdown, paths):
            old, context = pages.get(path), reader.context(path)
            if old and (path in excess or not reader.is_current(old, context)):
                old = None
            if old and old.digest and is_same(path):
                continue
            if path in excess:
                cause = f"the workspace is over the limit of {limits.PAGES:,} pages"
                page = unreadable(path, context, cause, 1)
            else:
                page = _read(reader, path, context, old)
            if page is None:
                removed.append(path)
            elif page is not old and page != pages.get(path):
                pages[path] = page
                changed.append(page)
        removed = [path for path in removed if pages.pop(path, None)]
        holds = same_paths and all(map(is_same, self.witness[1:]))
        witness = reader.witness if only is None else self.witness if holds else ()
        catalog = Catalog(pages, dict(stamps), reader.layout.base, witness)
        unmoved = (self.pages[p.path].includes == p.includes for p in changed)
        if only is not None and pages.keys() == self.pages.keys() and all(unmoved):
            vars(catalog)["included"] = self.included  # Spares a pass over every page.
        return catalog, Change(changed, removed)


def _over_limit(paths: Collection[str]) -> set[str]:
    if len(paths) <= limits.PAGES:
        return set()
    return set(sorted(filter(is_markdown, paths))[limits.PAGES :])


def _read(reader: SiteReader, path: str, context: Context, old: Page | None) -> Page | None:
    try:
        if not path.isascii():
            path.encode()
        text = reader.tree.read(path, listed=True)
    except UnicodeEncodeError:
        return unreadable(path, context, "its file name is not UTF-8", 1)
    except Unreadable as error:
        return unreadable(path, context, str(error), error.line)
    if text is None:
        return None
    return old if old and old.digest == digest_of(text) else reader.page(path, text, context)

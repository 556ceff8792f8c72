"""Reads each file as its site's generator would."""

import functools
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from ..base.errors import Unreadable
from ..base.paths import join
from ..base.strings import composed, digest_of
from ..base.structured import lookup
from ..pages import front_matter
from ..pages.front_matter import FrontMatter
from ..pages.page import Page, Problem, Section
from ..pages.routes import link_routes
from ..storage.tree import Tree
from ..storage.tree import is_listed as is_listed
from .description import described, readable
from .editions import edition_folders, language_suffix
from .files import SiteFiles
from .generator import Mount, Source
from .includes import Expansion, Partials
from .layout import Layout

if TYPE_CHECKING:
    from ..pages.markdown import Body

_OPENING_TITLES = ("overview", "introduction", "index", "home", "readme", "welcome")
"""Titles that any folder's first page may have. The folder's own name says more."""
_UNTIL = "@"
"""In a page's context, stands before the time at which it is published or expires."""
_Place = tuple[Mount, list[str], tuple[str, ...]]
"""What the pages of one folder share: their mount, `folders` and `parents`."""


class Context(NamedTuple):
    """What a page takes from the config and the other files of its site."""

    hidden: str = ""
    label: str = ""
    breadcrumbs: tuple[str, ...] = ()
    edition: str = ""
    inherited: dict[str, Any] | None = None
    source: Source | None = None
    id: str = ""


class SiteReader:
    """Holds while the set of paths stands, and no file that `shapes_others` changes."""

    def __init__(self, layout: Layout, tree: Tree, paths: Collection[str]) -> None:
        self.layout = layout
        self.tree = tree
        self.generator = generator = layout.generator
        self._files = SiteFiles(tree, paths, layout.tops)
        self.partials = Partials(self._files)
        self._languages = {code.lower(): code for code in generator.languages}
        self._anchor_rule = generator.anchor_rule()
        self._places: dict[str, _Place | None] = {}
        self._trails: dict[tuple[str, str], tuple[str, ...]] = {}

    @functools.cached_property
    def _editions(self) -> dict[str, str]:
        folders = list(dict.fromkeys(mount.folder for mount in self.layout.mounts))
        return edition_folders(self._files.paths, folders, self.generator.language)

    @property
    def witness(self) -> list[str]:
        """What the contexts rest on, beside the set of paths: the layout, then some listed files.

        Empty where they rest on anything else.
        """
        files = self._files
        is_whole = not files.looked_outside and all(path in files.paths for path in files.consulted)
        return [self.layout.identity, *sorted(files.consulted)] if is_whole else []

    def adopt(self, witness: Sequence[str], is_same: Callable[[str], bool]) -> bool:
        """Whether an earlier reader's contexts hold for the same paths; if so, stand in for it."""
        if not witness or witness[0] != self.layout.identity or not all(map(is_same, witness[1:])):
            return False
        self._files.consulted.update(witness[1:])
        return True

    @property
    def consulted(self) -> frozenset[str]:
        """Every file that `shapes_others`."""
        return frozenset(self._files.consulted)

    def shapes_others(self, path: str) -> bool:
        """Whether the context of a page was taken from this file's text."""
        return path in self._files.consulted

    def context(self, path: str) -> Context:
        source = self._source(path)
        if source is None:
            return Context("it is outside the content folder", id=self.layout.identity)
        generator, files, mount = self.generator, self._files, source.mount
        edition = mount.edition or source.language
        if not edition and source.name.count(".") > 1:
            edition = language_suffix(path, files.paths)
        if not edition and self._editions and source.folders:
            edition = self._editions.get(f"{mount.folder}/{source.folders[0]}".lstrip("/"), "")
        if path.lower().endswith(generator.extensions):
            hidden = mount.hidden or generator.hides_file(source, files)
        else:
            hidden = f"{generator.name} makes no page of a .{path.rpartition('.')[2]} file"
        label, groups = generator.nav_entry(source, files) or ("", ())
        taken = (
            hidden,
            label,
            groups or self._trail(source),
            "" if edition == generator.language else edition,
            generator.inherited(source, files) | generator.url_context(source, files),
        )
        checksum = zlib.crc32(ascii(taken).encode())
        return Context(*taken, source, f"{self.layout.identity}{checksum:x}")

    def _source(self, path: str) -> Source | None:
        folder, _, name = path.rpartition("/")
        if folder not in self._places:
            self._places[folder] = self._place(folder)
        if not (place := self._places[folder]):
            return None
        mount, folders, parents = place
        name = composed(name)
        inner, stem = "/".join([*folders, name]), name.rpartition(".")[0] or name
        prefix, language = mount.prefix, ""
        if self._languages and "." in stem:
            name, _, code = stem.rpartition(".")
            if name and (language := self._languages.get(code.lower(), "")):
                stem, prefix = name, prefix if language == self.generator.language else language
        return Source(path, mount, inner, prefix, folders, parents, stem, language)

    def _place(self, folder: str) -> _Place | None:
        if not (mount := self.layout.mount_of(folder)):
            return None
        names = list(filter(None, folder[len(mount.folder) :].split("/")))
        parents = tuple(accumulate(names, join, initial=mount.folder))
        return mount, [composed(name) for name in names], parents

    def _trail(self, source: Source) -> tuple[str, ...]:
        """The titles of the folders above a page. An index page is not below its own folder."""
        folder, depth = source.folder, len(source.folders)
        if depth and source.stem.lower() in self.generator.index_stems:
            folder, depth = folder.rpartition("/")[0], depth - 1
        key = folder, source.language
        if key not in self._trails:
            self._trails[key] = tuple(
                self._folder_name(each, source.language)
                for each in source.parents[1 : depth + 1]
                if each not in self._editions
            )
        return self._trails[key]

    def _folder_name(self, folder: str, language: str) -> str:
        title = self._files.once(self.generator.folder_title, folder, language)
        says_nothing = not title or title.lower() in _OPENING_TITLES
        return readable(composed(folder.rpartition("/")[2])) if says_nothing else title

    def is_current(
        self, page: Page, context: Context | None, is_same: Callable[[str], bool] = lambda _: False
    ) -> bool:
        """Whether a page with the same text would be read the same.

        No `context` means the one it had. An included file that `is_same` is not read.
        """
        known, _, until = page.context.partition(_UNTIL)
        if (context and known != context.id) or (until and float(until) <= time.time()):
            return False
        return not page.includes or all(
            is_same(path) or self.partials.get(path)[1] == digest for path, digest in page.includes
        )

    def page(self, path: str, text: str, context: Context | None = None) -> Page:
        context = context or self.context(path)
        digest = digest_of(text)
        if context.source is None:
            return Page(path, digest, context.id, hidden=context.hidden)
        # A no-break space after `##` or `title:` is a slip that no author can see.
        text = composed(text).replace("\xa0", " ")
        front = front_matter.split(text, self.generator.unfenced)
        source = context.source._replace(values=(context.inherited or {}) | front.values, text=text)
        hidden, until = (context.hidden, None) if context.hidden else self._hidden(source, front)
        url = self.generator.url(source)
        known = context.id if until is None else f"{context.id}{_UNTIL}{until}"
        if hidden:
            return Page(path, digest, known, url, source.get("title") or source.stem, hidden=hidden)
        expansion = Expansion(
            self.partials,
            self.generator.prepare,
            lambda text, path: self.generator.includes(text, path, source, self._files),
        )
        try:
            sections, links = self._body(source, front, expansion)
        except Unreadable as error:
            line = expansion.places[error.line][0] if expansion.places else error.line
            failed = unreadable(path, context, str(error), line)
            return failed._replace(digest=digest, includes=expansion.includes)
        content, base = source.mount.folder, self.layout.base
        # Lists, not tuples, so that the page equals its copy from the snapshot.
        routed = [
            [text, to]
            for text, link in links
            if (to := link_routes(link, path, url, content, base))
        ]
        page = Page(
            path,
            digest,
            known,
            url,
            includes=expansion.includes,
            breadcrumbs=list(context.breadcrumbs),
            edition=context.edition,
            problem=front.problem or expansion.problem,
            sections=sections,
            links=routed,
        )
        return described(page, self.generator, source, front, context.label)

    def _hidden(self, source: Source, front: FrontMatter) -> tuple[str, float | None]:
        """Why a page is not searchable, and the time at which that will change."""
        for key, hiding in self.generator.hidden_by:
            value = source.get(key) if key.partition(".")[0] in source.values else ""
            if value and (not hiding or value.lower() in hiding):
                own = lookup(front.values, key) is not None
                return f"{'its front matter sets' if own else 'it inherits'} {key} = {value}", None
        if reason := self.generator.hides_page(source):
            return reason, None
        published, expires = self.generator.lifetime(source)
        if expires and expires.timestamp() <= time.time():
            return "its expiry date has passed", None
        if published and published.timestamp() > time.time():
            return "its publish date has not come", published.timestamp()
        return "", expires.timestamp() if expires else None

    def _body(
        self, source: Source, front: FrontMatter, expansion: Expansion
    ) -> tuple[list[Section], list[tuple[str, str]]]:
        from ..pages.markdown import Dialect, parse_body

        first_line = source.text.count("\n", 0, front.body) + 1
        text = expansion.expand(source.text[front.body :], source.path, first_line)
        mdx = self.generator.mdx or source.path.lower().endswith(".mdx")
        rules = self.generator
        dialect = Dialect(mdx, rules.emoji, rules.cross_references, rules.whole_html)
        body = parse_body(text, 0 if expansion.places else first_line, dialect)
        if expansion.places:
            body.sections[:] = (expansion.locate(section, source.path) for section in body.sections)
        return self._anchored(body, source.path, mdx), body.links

    def _anchored(self, body: "Body", path: str, mdx: bool) -> list[Section]:
        rule, sections = self._anchor_rule, body.sections
        # MDX compiles each file alone, so the ids in one know nothing of those in another.
        by_file = defaultdict(list)
        for index, heading in body.headings:
            sources = sections[index].sources if mdx and index is not None else ()
            by_file[sources[0] if sources else path].append((index, heading))
        for headings in by_file.values():
            anchors = rule.anchors([heading for _, heading in headings])
            for (index, _), anchor in zip(headings, anchors, strict=True):
                if index is not None:
                    sections[index] = sections[index]._replace(anchor=anchor)
        return sections


def unreadable(path: str, context: Context, cause: str, line: int) -> Page:
    if context.hidden:
        return Page(path, "", context.id, hidden=context.hidden)
    problem = Problem("unreadable-page", line, f"This page cannot be read: {cause}.")
    return Page(path, "", context.id, hidden=cause, problem=problem)

"""Reads each file as its site's generator would."""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from ..base.errors import Unreadable
from ..base.paths import join
from ..base.strings import composed, digest_of, visible
from ..base.structured import as_list, as_text, lookup
from ..pages import front_matter
from ..pages.front_matter import FrontMatter, read_tags
from ..pages.page import CELL, ROW, Page, Problem, Section
from ..pages.routes import link_routes
from ..storage.tree import Tree
from ..storage.tree import is_listed as is_listed
from .editions import edition_folders, language_suffix
from .files import SiteFiles
from .generator import Mount, Source
from .includes import Expansion, Partials
from .layout import Layout

if TYPE_CHECKING:
    from ..pages.markdown import Body

_OPENING_TITLES = ("overview", "introduction", "index", "home", "readme", "welcome")
"""Titles that any folder's first page may have. The folder's own name says more."""
_TIMED = "timed"
"""The context of a page that comes or goes with time. No context has this id, so it is re-read."""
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
        folders = list(dict.fromkeys(mount.folder for mount in layout.mounts))
        self._editions = edition_folders(paths, folders, generator.language)
        self._places: dict[str, _Place | None] = {}
        self._trails: dict[tuple[str, str], tuple[str, ...]] = {}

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
        return _readable(composed(folder.rpartition("/")[2])) if says_nothing else title

    def is_current(self, page: Page, context: Context) -> bool:
        """Whether a page would be read the same again, if its own text is the same."""
        return page.context == context.id and all(
            self.partials.get(path)[1] == digest for path, digest in page.includes
        )

    def page(self, path: str, text: str, context: Context | None = None) -> Page:
        context = context or self.context(path)
        page = Page(path, digest_of(text), context.id, hidden=context.hidden)
        if context.source is None:
            return page
        # A no-break space after `##` or `title:` is a slip that no author can see.
        text = composed(text).replace("\xa0", " ")
        front = front_matter.split(text, self.generator.unfenced)
        source = context.source._replace(values=(context.inherited or {}) | front.values, text=text)
        hidden, timed = (context.hidden, False) if context.hidden else self._hidden(source, front)
        page = page._replace(
            url=self.generator.url(source), context=_TIMED if timed else context.id
        )
        if hidden:
            return page._replace(title=source.get("title") or source.stem, hidden=hidden)
        expansion = Expansion(
            self.partials,
            self.generator.prepare,
            lambda text, path: self.generator.includes(text, path, source, self._files),
        )
        try:
            sections, links = self._body(source, front, expansion)
            page = self._described(page, source, front, context, sections)
            mount, base = source.mount, self.layout.base
            routed = (
                (label, link_routes(to, path, page.url, mount.folder, base)) for label, to in links
            )
            # Lists, not tuples, so that the page equals its copy from the snapshot.
            page = page._replace(links=[[label, routes] for label, routes in routed if routes])
        except Unreadable as error:
            line = expansion.places[error.line][0] if expansion.places else error.line
            page = unreadable(path, context, str(error), line)._replace(digest=page.digest)
        includes = [list(pair) for pair in expansion.digests.items()]
        return page._replace(includes=includes, problem=page.problem or expansion.problem)

    def _hidden(self, source: Source, front: FrontMatter) -> tuple[str, bool]:
        """Why a page is not searchable, and whether that will change with time."""
        for key, hiding in self.generator.hidden_by:
            value = source.get(key)
            if value and (not hiding or value.lower() in hiding):
                own = lookup(front.values, key) is not None
                return f"{'its front matter sets' if own else 'it inherits'} {key} = {value}", False
        if reason := self.generator.hides_page(source):
            return reason, False
        published, expires = self.generator.lifetime(source)
        if expires and expires <= datetime.now(UTC):
            return "its expiry date has passed", False
        if published and published > datetime.now(UTC):
            return "its publish date has not come", True
        return "", bool(expires)

    def _body(
        self, source: Source, front: FrontMatter, expansion: Expansion
    ) -> tuple[list[Section], list[tuple[str, str]]]:
        from ..pages.markdown import Dialect, parse_body

        first_line = source.text.count("\n", 0, front.body) + 1
        text = expansion.expand(source.text[front.body :], source.path, first_line)
        mdx = self.generator.mdx or source.path.lower().endswith(".mdx")
        dialect = Dialect(mdx, self.generator.emoji, self.generator.cross_references)
        body = parse_body(text, 0 if expansion.places else first_line, dialect)
        if expansion.places:
            body.sections[:] = (expansion.locate(section, source.path) for section in body.sections)
        return self._anchored(body, source.path, mdx), body.links

    def _anchored(self, body: "Body", path: str, mdx: bool) -> list[Section]:
        rule, sections = self.generator.anchor_rule(), body.sections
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

    def _described(
        self,
        page: Page,
        source: Source,
        front: FrontMatter,
        context: Context,
        sections: list[Section],
    ) -> Page:
        generator, text = self.generator, source.text
        given, headline = visible(source.get("title")), _headline(sections)
        heading = headline.heading if headline and not given else ""
        # A lower heading that opens the page is a title only for want of a label.
        first = heading if headline and headline.level == 1 else ""
        names = [given or generator.default_title(source), first, context.label, heading]
        titled = any(names)
        if not titled:
            is_index = source.folders and source.stem.lower() in generator.index_stems
            names = [_readable(source.folders[-1] if is_index else source.stem)]
        names += [as_text(v) for key in generator.alias_keys for v in as_list(source.value(key))]
        title, *aliases = _distinct(names) or [source.path]
        tags = {
            key: found
            for key in (*generator.tag_keys, "taxonomies.tags")
            if (found := read_tags(source.value(key), generator.spaced_tags))
        }
        title_line = (front.line_of(text, "title") if given else headline and headline.line) or 1
        mount = source.mount
        if properties := generator.shown_properties(front.values):
            sections = [_properties(properties, front, text), *sections]
        return page._replace(
            title=title,
            aliases=aliases,
            keywords=_distinct(
                k for key in generator.keyword_keys for k in read_tags(source.value(key))
            ),
            breadcrumbs=list(context.breadcrumbs),
            description=""
            if source.get("description") == "false"
            else visible(source.get("description")),
            tags=_distinct(
                [*(t for found in tags.values() for t in found), *generator.inline_tags(sections)]
            ),
            tag_key=next(iter(tags), ""),
            edition=context.edition,
            canonical=mount.series and "/".join([mount.series, *source.folders, source.stem]),
            age=mount.age,
            title_line=title_line,
            description_line=front.line_of(text, "description")
            if "description" in front.values
            else 0,
            front_matter_end=text.count("\n", 0, front.body - 1) + 1 if front.body else 0,
            titled=titled,
            problem=front.problem,
            sections=sections or [Section("", 0, title_line, "", "", [], "", "", [], [])],
        )


def unreadable(path: str, context: Context, cause: str, line: int) -> Page:
    if context.hidden:
        return Page(path, "", context.id, hidden=context.hidden)
    problem = Problem("unreadable-page", line, f"This page cannot be read: {cause}.")
    return Page(path, "", context.id, hidden=cause, problem=problem)


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))


def _readable(name: str) -> str:
    """A file's or folder's name as a title."""
    name = re.sub(r"[-_]+", " ", name).strip() or name
    return name[:1].upper() + name[1:]


def _headline(sections: Sequence[Section]) -> Section | None:
    """The heading that can stand as the title: one that opens the page, or a first H1."""
    first = next((section for section in sections[:2] if section.heading), None)
    return first if first and (first is sections[0] or first.level == 1) else None


def _properties(properties: dict[str, str], front: FrontMatter, text: str) -> Section:
    """Front matter as the table that readers see above the page."""
    lines = [front.line_of(text, re.escape(key)) or 1 for key in properties]
    rows = "\n".join(f"{as_text(key)}{CELL}{value}" for key, value in properties.items())
    return Section("", 0, lines[0], rows, ROW * len(lines), lines, "", "", [], [])

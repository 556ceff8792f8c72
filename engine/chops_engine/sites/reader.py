"""Reads one file as its site's generator would."""

import posixpath
import re
import time

from ..base.errors import Unreadable
from ..base.strings import composed, digest_of
from ..base.structured import as_list, as_text, lookup
from ..pages import front_matter
from ..pages.page import CODE, Page, Problem, Section
from ..pages.routes import link_routes
from .context import Context, Site
from .generators import HUGO, JEKYLL, OBSIDIAN, Generator
from .urls import Route, hugo_date

_INLINE_TAG = re.compile(r"(?<!\S)#([\d/-]*+[^\W\d][\w/-]*)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
SCHEDULED = "its publish date has not come"


def context_id(context: Context) -> str:
    return repr(tuple(context)) if any(context) else ""


def unreadable(path: str, context: Context, cause: str, line: int) -> Page:
    problem = Problem("unreadable-page", line, f"This page cannot be read: {cause}.")
    if context.hidden:
        return Page(path, "", context_id(context), hidden=context.hidden)
    return Page(path, "", context_id(context), hidden=cause, problem=problem)


def read_page(site: Site, path: str, text: str, context: Context) -> Page:
    layout, generator = site.layout, site.layout.generator
    page = Page(path, digest_of(text), context_id(context), hidden=context.hidden)
    mount = layout.mount_of(path)
    if mount is None:
        return page
    # A no-break space after `##` or `title:` is a slip that no author can see.
    text = composed(text).replace("\xa0", " ")
    front = front_matter.split(text, generator.unfenced)
    values = (context.defaults or {}) | front.values

    inner = composed(posixpath.splitext(path[len(mount.folder) :])[0])
    *folders, stem = inner.lstrip("/").split("/")
    prefix = mount.prefix
    if (code := site.language_suffix(path)) in layout.options.languages:
        stem = stem[: -len(code) - 1]
        prefix = code if context.edition else prefix
    route = Route(prefix, folders, stem, values, layout.options)
    url = generator.url(route)
    hidden = context.hidden or _hidden(generator, front, route)
    title = as_text(values.get("title"))
    if hidden:
        return page._replace(url=url, title=title or stem, hidden=hidden)

    if generator is HUGO and "expirydate" in values:
        page = page._replace(context="expires")  # No context has this id, so it is always re-read.

    from ..pages.markdown import parse_body

    body_line = text.count("\n", 0, front.body) + 1
    mdx = generator.mdx or path.lower().endswith(".mdx")
    try:
        sections, links = parse_body(text[front.body :], body_line, mdx)
    except Unreadable as error:
        return unreadable(path, context, str(error), error.line)._replace(digest=page.digest)
    headline = _headline(sections)
    names = [context.title, title, headline.heading if headline and not title else ""]
    if generator is OBSIDIAN and not title:
        names.insert(0, stem)
    titled = any(names)
    names += [as_text(v) for key in generator.alias_keys for v in as_list(lookup(values, key))]
    if not titled:
        name = folders[-1] if folders and stem.lower() in ("index", "_index", "readme") else stem
        name = re.sub(r"[-_]+", " ", name).strip() or name
        names.insert(0, name[:1].upper() + name[1:])
    shown, *aliases = list(dict.fromkeys(filter(None, names))) or [path]

    tags_by_key = {
        key: tags
        for key in dict.fromkeys((*generator.tag_keys, "taxonomies.tags"))
        if (tags := front_matter.read_tags(lookup(values, key), generator in (JEKYLL, OBSIDIAN)))
    }
    tags = [tag for found in tags_by_key.values() for tag in found]
    if generator is OBSIDIAN:
        prose = (block.text for s in sections for block in s.blocks() if block.kind != CODE)
        tags += _INLINE_TAG.findall("\n".join(prose))
    title_line = front.line_of(text, "title") if title else headline.line if headline else 0
    return page._replace(
        url=url,
        title=shown,
        aliases=aliases,
        keywords=[],
        breadcrumbs=[],
        description=as_text(values.get("description")),
        tags=list(dict.fromkeys(tags)),
        tag_key=next(iter(tags_by_key), ""),
        edition=context.edition,
        title_line=title_line or 1,
        description_line=front.line_of(text, "description") if "description" in front.values else 0,
        front_matter_end=text.count("\n", 0, front.body - 1) + 1 if front.body else 0,
        titled=titled,
        problem=front.problem,
        # Lists, not tuples, so that the page equals its copy from the snapshot.
        sections=sections or [Section("", 0, title_line or 1, "", "", [], "")],
        links=[
            [label, routes]
            for label, target in links
            if (routes := link_routes(target, path, url, mount.folder, layout.options.base))
        ],
    )


def _headline(sections: list[Section]) -> Section | None:
    """The heading that can stand as the title: one that opens the page, or a first H1."""
    first = next((section for section in sections[:2] if section.heading), None)
    return first if first and (first is sections[0] or first.level == 1) else None


def _hidden(generator: Generator, front: front_matter.FrontMatter, route: Route) -> str:
    for key, hiding in generator.hidden_by + route.options.hidden_by:
        value = route.get(key) if key.partition(".")[0] in route.values else ""
        if value and (not hiding or value.lower() in hiding):
            own = lookup(front.values, key) is not None
            return f"{'its front matter sets' if own else 'it inherits'} {key} = {value}"
    published = expires = ""
    if generator is JEKYLL and "_posts" in route.folders:
        published = "" if "future" in route.options.flags else route.get("date") or route.stem
    elif generator is JEKYLL and not front.syntax and "bare_pages" not in route.options.flags:
        return "Jekyll only makes pages of files with front matter"
    elif generator is HUGO:
        published = as_text(route.values.get("publishdate")) or hugo_date(route)[0]
        expires = as_text(route.values.get("expirydate"))
    if _DATE.match(published) and published[:10] > time.strftime("%Y-%m-%d"):
        return SCHEDULED
    if _DATE.match(expires) and expires[:10] <= time.strftime("%Y-%m-%d"):
        return "its expiry date has passed"
    return ""

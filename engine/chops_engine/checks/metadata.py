"""Findings about front matter. They need no model, and ask only for what the site can use."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from ..base.findings import Finding, Place
from ..pages.page import Page
from ..sites.layout import Layout, is_repository_file

_TAGGED_ONE_IN = 10
_RELATED = 5


def page_findings(
    read: Mapping[str, Page],
    layout: Layout,
    require: Collection[str] | None,
    denied: Mapping[str, str] | None = None,
) -> Iterator[Finding]:
    """`denied` gives each folder that could not be listed, with the cause."""
    for folder, cause in (denied or {}).items():
        yield Finding(folder or ".", 1, "unreadable-page", f"This folder cannot be read: {cause}.")
    pages = []
    for page in read.values():
        if page.problem:
            yield Finding(page.path, page.problem.line, page.problem.code, page.problem.message)
        elif not page.hidden and not _belongs_to_repository(page.path, layout):
            pages.append(page)

    has_front_matter = bool(layout.generator.syntax)
    if has_front_matter if require is None else "description" in require:
        for page in pages:
            if not page.description:
                message = "This page has no description. Search ranks by it, and results show it."
                yield Finding(page.path, page.description_line or 1, "missing-description", message)
    if has_front_matter if require is None else "tags" in require:
        for group in _taggable(pages, layout):
            if require or _uses_tags(group, layout):
                message = "This page has no tags."
                yield from (
                    Finding(p.path, 1, "missing-tags", message) for p in group if not p.tags
                )
    yield from _duplicates([page for page in pages if page.titled], "title")
    yield from _duplicates([page for page in pages if page.description_line], "description")


def _belongs_to_repository(path: str, layout: Layout) -> bool:
    folder = path.rpartition("/")[0]
    anywhere = layout.generator.is_plain
    return (anywhere or folder in ("", layout.folder)) and is_repository_file(path)


def _taggable(pages: Sequence[Page], layout: Layout) -> list[Sequence[Page]]:
    """The groups of pages that can carry tags."""
    groups = defaultdict(list)
    for page in pages:
        groups[layout.generator.tag_group(page.path)].append(page)
    return [group for name, group in groups.items() if name is not None]


def _uses_tags(pages: Sequence[Page], layout: Layout) -> bool:
    if layout.generator.declares_tags:
        return True
    tagged = sum(page.tag_key.endswith(("tags", "tag")) for page in pages)
    return tagged * _TAGGED_ONE_IN >= len(pages)


def _duplicates(pages: Sequence[Page], key: str) -> Iterator[Finding]:
    groups: dict[tuple[str, str], list[Page]] = defaultdict(list)
    for page in pages:
        if text := getattr(page, key):
            groups[page.edition, text.casefold()].append(page)
    for group in groups.values():
        if len(group) < 2:
            continue
        places = sorted(Place(p.path, getattr(p, f"{key}_line"), f"The same {key}") for p in group)
        more = f" and {len(places) - 2} more" if len(places) > 2 else ""
        for place in places:
            others = tuple(other for other in places[: _RELATED + 1] if other is not place)
            message = f"This {key} is also that of {others[0].path}{more}."
            yield Finding(place.path, place.line, f"duplicate-{key}", message, others)

"""Lists a site's pages, and reads one."""

from collections import defaultdict
from collections.abc import Sequence

from ..base.errors import ChopsError, Unreadable
from ..checks.targets import Target, why_no_section
from ..pages.page import CODE, Section
from ..search.ranking import Hit
from ..workspace.workspace import Workspace
from .results import LeftOut, PageList, PageName, PageText
from .view import heading_of


def pages(workspace: Workspace, asked: Sequence[str]) -> PageList:
    index, reasons = workspace.index, workspace.left_out()
    if asked:
        reasons = {
            path: workspace.why_not_indexed(path) or reasons.get(path, "there is no such file")
            for path in asked
            if path not in index.doc_ids
        }
    found = (index.page(path) for path in asked or index.doc_ids if path in index.doc_ids)
    return PageList(
        workspace.layout.generator.name,
        tuple(PageName(page.path, page.url, page.title) for page in found),
        tuple(LeftOut(path, reason) for path, reason in reasons.items()),
    )


def read(workspace: Workspace, target: Target, anchor: str | None, limit: int | None) -> PageText:
    if anchor:
        target = target._replace(anchor=anchor.removeprefix("#"))
    page, span = target.page, target.sections()
    if not span:
        raise ChopsError(why_no_section(target))
    try:
        lines = (workspace.disk.read(page.path) or "").split("\n")
    except Unreadable as error:
        raise ChopsError(f"cannot read {page.path}: {error}") from None
    sections = list(page.sections)
    first = sections[span.start].line if target.anchor else 1
    end = sections[span.stop].line if span.stop < len(sections) else len(lines) + 1
    included = _included(page.path, sections[span.start : span.stop])
    shown = dict(enumerate(lines[first - 1 : end - 1], first)) | included
    text = "\n".join(shown[number] for number in sorted(shown)).strip("\n")
    return PageText(
        page.path,
        page.url,
        page.title,
        target.anchor,
        first,
        text[:limit],
        limit is not None and len(text) > limit,
        tuple(heading_of(Hit(page, 0.0, at)) for at in span if page.heading(at)),
    )


def _included(path: str, sections: Sequence[Section]) -> dict[int, str]:
    """By the line of its directive, the text that a page takes from other files."""
    texts = defaultdict(list)
    for section in sections:
        if section.sources:
            if section.heading and section.sources[0] != path:
                texts[section.line].append(f"{'#' * section.level} {section.heading}")
            for block, source in zip(section.blocks(), section.sources[1:], strict=False):
                if source != path:
                    texts[block.line].append("    " * (block.kind == CODE) + block.text)
    return {line: "\n\n".join(blocks) for line, blocks in texts.items()}

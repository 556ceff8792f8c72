"""Lists a site's pages, and reads one."""

from collections.abc import Sequence

from ..base.errors import ChopsError
from ..checks.targets import Target, why_no_section
from ..pages.page import CODE, Section
from ..search.ranking import Hit
from ..workspace.workspace import Workspace
from .results import Heading, LeftOut, PageList, PageName, PageText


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
    sections = page.sections[span.start : span.stop]
    text = "\n\n".join(filter(None, map(_text, sections)))
    truncated = limit is not None and len(text) > limit
    return PageText(
        page.path,
        page.url,
        page.title,
        target.anchor,
        Hit(page, 0.0, span.start).line,
        text[:limit],
        truncated,
        tuple(Heading(s.heading, s.anchor, s.line) for s in sections if s.heading),
    )


def _text(section: Section) -> str:
    heading = [f"{'#' * section.level} {section.heading}"] if section.heading else []
    blocks = (f"    {b.text}" if b.kind == CODE else b.text for b in section.blocks())
    return "\n\n".join([*heading, *blocks])

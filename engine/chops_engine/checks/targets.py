"""What an `expect` entry names: a page, and perhaps one section of it."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ..base.paths import is_markdown
from ..base.strings import composed
from ..config.settings import suggestion
from ..pages.page import Page
from ..search.ranking import Hit
from ..workspace.names import PageNames
from .cases import Case


class Target(NamedTuple):
    page: Page
    anchor: str = ""
    """Blank for the whole page."""

    def sections(self) -> range:
        """The named section and those inside it; none if the page lacks the anchor."""
        sections = self.page.sections
        if not self.anchor:
            return range(len(sections))
        for start, section in enumerate(sections):
            if section.anchor == self.anchor:
                after = range(start + 1, len(sections))
                ends = (at for at in after if sections[at].level <= section.level)
                return range(start, next(ends, len(sections)))
        return range(0)

    def holds(self, hit: Hit) -> bool:
        return hit.page.path == self.page.path and hit.section in self.sections()


def find_target(name: str, names: PageNames) -> Target | None:
    place, mark, anchor = name.rpartition("#")
    # A file's own name may hold the mark, as `c#.md` does.
    if not mark or name in names.pages or not (page := names.find(place)):
        return Target(whole) if (whole := names.find(name)) else None
    return Target(page, composed(unquote(anchor.strip())))


def targets_of(case: Case, names: PageNames) -> Iterator[Target]:
    return filter(None, (find_target(name, names) for name in case.expect))


def why_no_page(name: str, names: PageNames) -> str:
    place = name.partition("#")[0] or name
    nearest = names.nearest(place)
    hint = f" The nearest is {in_style_of(place, nearest)}." if nearest else ""
    return f"'{name}' is not a page.{hint}"


def why_no_section(target: Target) -> str:
    anchors = [f"#{section.anchor}" for section in target.page.sections if section.anchor]
    nearest = suggestion(f"#{target.anchor}", anchors)
    return f"{target.page.path} has no section '#{target.anchor}'{nearest}."


def in_style_of(name: str, page: Page) -> str:
    """A page's URL or path, whichever `name` is."""
    return page.path if is_markdown(name) and not name.startswith("/") else page.url

"""What chops-search indexes: no code, no section pages, and headings as text."""

from collections.abc import Iterator

from ...index.fields import Field, Schema, is_listing
from ...pages.page import CODE, Page
from ...text.analyzer import ClassicAnalyzer


class ClassicSchema(Schema):
    def __init__(self) -> None:
        super().__init__(ClassicAnalyzer())

    def refusal(self, page: Page) -> str:
        return page.hidden or ("classic leaves out section pages" if is_listing(page) else "")

    def spans(self, page: Page) -> Iterator[tuple[int, int, str]]:
        yield Field.TITLE, 0, page.title
        yield Field.TAGS, 0, " ".join(page.tags)
        yield Field.DESCRIPTION, 0, page.description
        for number, section in enumerate(page.sections):
            prose = (block.text for block in section.blocks() if block.kind != CODE)
            yield Field.BODY, number, " ".join([section.heading, *prose])

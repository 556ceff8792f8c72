"""The words of a text that carry its subject."""

from ..pages.page import Page
from ..search.query import STOP_WORDS
from ..text.analyzer import Analyzer


def stems_of(analyzer: Analyzer, text: str) -> set[str]:
    """The stems of all but the stop words, with those of the parts of camelCase names."""
    words = {
        word
        for piece in set(text.split())
        for words in analyzer.words(piece)[:2]
        for word in words
        if word.isalnum()
    }
    return set(analyzer.stems([word for word in words if word not in STOP_WORDS]))


def names_of(page: Page) -> str:
    """The text by which a page says what it is about."""
    return " ".join([page.title, *page.aliases, *page.keywords, *page.tags, page.description])


def body_of(page: Page) -> str:
    return " ".join(f"{section.heading} {section.text}" for section in page.sections)

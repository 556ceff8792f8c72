"""Tells which pages are not in English, by their function words and their script."""

from collections.abc import Callable, Sequence

from ..base.arrays import Bools, Floats, Ints
from ..pages.page import Page
from ..text.analyzer import is_latin

MOSTLY = 0.7
"""The share of its text that makes a site foreign."""
_OTHERS_LEAD = 0.02
_LEAST_ENGLISH = 0.03
"""Shares of a page's words. Under the second, its script decides."""
_SAMPLE_CHARS = 200
_ENGLISH = "the and of to is with you this for"
_OTHERS = (
    "der die das und ist mit nicht ein eine sie fur le les des une est pour dans el los las que"
    " una para con por di che della het een van voor zijn nao com uma och att som ikke jest"
    " dla ve bir icin ja yang dan untuk cua"
)


def foreign_pages(
    pages: Sequence[Page], lengths: Floats | Ints, count: Callable[[list[str]], Floats]
) -> Bools:
    """`count` gives how often each page's text holds any of some words."""
    english = count(_ENGLISH.split())
    foreign: Bools = count(_OTHERS.split()) > english + _OTHERS_LEAD * lengths
    for doc in (~foreign & (english < _LEAST_ENGLISH * lengths)).nonzero()[0].tolist():
        page = pages[doc]
        foreign[doc] = not is_latin(page.title + page.sections[0].text[:_SAMPLE_CHARS])
    return foreign

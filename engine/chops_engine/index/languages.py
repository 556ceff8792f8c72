"""Tells which pages are not in English, by their function words and their script."""

from typing import TYPE_CHECKING

from ..arrays import Bools, Floats, sum_by
from .words import Field, is_latin

if TYPE_CHECKING:
    from .index import Index

_ENGLISH = "the and of to is with you this for"
_OTHERS = (
    "der die das und ist mit nicht ein eine sie fur le les des une est pour dans el los las que"
    " una para con por di che della het een van voor zijn nao com uma och att som ikke jest"
    " dla ve bir icin ja yang dan untuk cua"
)


def foreign_pages(index: "Index") -> Bools:
    def count(words: str) -> Floats:
        found = index.matches(index.analyzer.stems(words.split()))
        return sum_by(found.slots, found.counts * (found.fields == Field.BODY), index.size + 1)[:-1]

    english, lengths = count(_ENGLISH), index.field_lengths[:, Field.BODY]
    foreign: Bools = count(_OTHERS) > english + 0.02 * lengths
    for slot in (index.live & ~foreign & (english < 0.03 * lengths)).nonzero()[0].tolist():
        page = index.pages[slot]
        foreign[slot] = not is_latin(page.title + page.sections[0].text[:200])
    return foreign

"""Picks the words to show under a result."""

from collections.abc import Sequence
from typing import NamedTuple

from ..pages.page import PROSE, Block
from ..text.excerpts import excerpt
from .ranking import Hit, Ranking

_OPENING_SECTIONS = 3


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]
    line: int


def best_block(blocks: Sequence[Block], ranking: Ranking) -> Block:
    return blocks[excerpt(blocks, ranking.stems, ranking.index.analyzer).block]


def snippet(hit: Hit, ranking: Ranking) -> Snippet:
    """An excerpt of the hit's section, or of the sections after it if it is only a heading."""
    page = hit.page
    blocks = list(page.sections[hit.section].blocks())
    if page.description and not hit.heading:
        blocks.insert(0, Block(PROSE, page.title_line, page.description))
    following = page.sections[hit.section : hit.section + _OPENING_SECTIONS]
    blocks = blocks or [block for section in following for block in section.blocks()]
    if not blocks:
        return Snippet("", [], hit.line)
    text, highlights, block = excerpt(blocks, ranking.stems, ranking.index.analyzer)
    return Snippet(text, highlights, blocks[block].line)

"""Picks the words to show under a result."""

from collections.abc import Sequence
from typing import NamedTuple

from ..pages.page import PROSE, Block, Origin
from ..text.excerpts import excerpt
from .ranking import Hit, Ranking

_OPENING_SECTIONS = 3


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]
    line: int
    origin: Origin | None = None
    """Where to open it, which may be in a file that the page includes."""


def best_block(blocks: Sequence[Block], ranking: Ranking) -> Block:
    return blocks[excerpt(blocks, ranking.stems, ranking.index.analyzer).block]


def snippet(hit: Hit, ranking: Ranking) -> Snippet:
    """An excerpt of the hit's section, or of the sections after it if it is only a heading."""
    page = hit.page
    blocks = list(page.sections[hit.section].blocks())
    places: list[tuple[int, int] | None] = [(hit.section, at) for at in range(len(blocks))]
    if page.description and not hit.heading:
        blocks.insert(0, Block(PROSE, page.title_line, page.description))
        places.insert(0, None)
    if not blocks:
        for section in range(len(page.sections))[hit.section : hit.section + _OPENING_SECTIONS]:
            for at, block in enumerate(page.sections[section].blocks()):
                blocks.append(block)
                places.append((section, at))
    if not blocks:
        return Snippet("", [], hit.line, hit.origin)
    text, highlights, chosen = excerpt(blocks, ranking.stems, ranking.index.analyzer)
    place = places[chosen]
    origin = page.origin(*place) if place else hit.origin
    return Snippet(text, highlights, blocks[chosen].line, origin)

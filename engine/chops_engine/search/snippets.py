"""Picks the words to show under a result."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..pages.page import CODE, Block
from ..text.analyzer import Analyzer, has_unspaced_script
from .ranking import Hit, Ranking

_PIECE = re.compile(r"[^\W_]+")
_LENGTH = 160
_LEAD = 40
_SCANNED = 20_000


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]
    line: int


@functools.lru_cache(maxsize=16384)
def _stems(analyzer: Analyzer, piece: str) -> frozenset[str]:
    words, others = analyzer.words(piece)
    return frozenset(analyzer.stems(words + others))


def _marks(text: str, ranking: Ranking) -> list[tuple[int, int, frozenset[str]]]:
    wanted, analyzer, marks = frozenset(ranking.stems), ranking.index.analyzer, []
    for match in _PIECE.finditer(text, 0, _SCANNED):
        if found := _stems(analyzer, match[0]) & wanted:
            if has_unspaced_script(match[0]):
                inner = re.finditer("|".join(map(re.escape, sorted(found))), match[0], re.I)
                marks += [
                    (match.start() + m.start(), match.start() + m.end(), found) for m in inner
                ]
            else:
                marks.append((*match.span(), found))
    return marks


def best_block(blocks: Sequence[Block], ranking: Ranking) -> Block:
    """The first block with the most query words, and prose before code."""

    def worth(block: Block) -> tuple[int, bool]:
        stems = {stem for *_, found in _marks(block.text, ranking) for stem in found}
        return len(stems), block.kind != CODE

    return max(blocks[:500], key=worth)


def snippet(hit: Hit, ranking: Ranking) -> Snippet:
    page = hit.page
    blocks = list(page.sections[hit.section].blocks())
    if page.description and not hit.heading:
        blocks.insert(0, Block("p", page.title_line, page.description))
    blocks = blocks or [block for section in page.sections[:3] for block in section.blocks()]
    if not blocks:
        return Snippet("", [], hit.line)
    block = best_block(blocks, ranking)
    marks = _marks(block.text, ranking)

    def seen_from(start: int) -> int:
        return len(
            {s for at, _, found in marks if start <= at < start + _LENGTH - _LEAD for s in found}
        )

    anchor = max((at for at, *_ in marks[:40]), key=seen_from, default=0)
    start = 0 if anchor < _LEAD * 2 else block.text.find(" ", anchor - _LEAD, anchor) + 1 or anchor
    end = len(block.text)
    if end > start + _LENGTH:
        end = max(block.text.rfind(" ", start, start + _LENGTH), start + _LENGTH - 20)
    opening, closing = "…" * (start > 0), "…" * (end < len(block.text))
    shift = len(opening) - start
    highlights = [(a + shift, b + shift) for a, b, _ in marks if start <= a and b <= end]
    return Snippet(opening + block.text[start:end] + closing, highlights, block.line)

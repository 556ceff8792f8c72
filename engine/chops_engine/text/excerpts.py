"""Finds the sentence or table row that answers a query, and the words in it that matched."""

import itertools
import operator
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..pages.page import CODE, PROSE, ROW, Block
from .analyzer import Analyzer

_LENGTH = 160
_LEAD = 40
_LONGEST_SCANNED = 20_000


class Cuts(NamedTuple):
    """Where text is cut, and how much is read. JavaScript reads the patterns alike."""

    scanned: str = f"^.{{0,{_LONGEST_SCANNED}}}"
    sentence_end: str = """[.!?]["')”’]? (?![a-z])|[。！？।؟] ?"""
    window: str = f"^(?:.{{0,{_LENGTH}}}$|.{{{_LENGTH - _LEAD},{_LENGTH}}}(?= )|.{{{_LENGTH}}})"
    lead: str = f"(?<= ).{{0,{_LEAD}}}$"
    """What is shown before a match that lies deep in a sentence."""
    first_cell: str = rf"^.{{1,{_LEAD}}}? \| "
    max_blocks: int = 1000
    max_windows: int = 20
    stem_worth: int = 1000
    """What a stem adds to a sentence. As much again is shared by all that have it."""


CUTS = Cuts()

_PIECE = re.compile(r"\S+")
_SENTENCE_END = re.compile(CUTS.sentence_end)
_WINDOW = re.compile(CUTS.window, re.DOTALL)
_LEAD_IN = re.compile(CUTS.lead, re.DOTALL)
_FIRST_CELL = re.compile(CUTS.first_cell, re.DOTALL)


class Excerpt(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]
    block: int
    """The position of its block among those given."""


class _Sentence(NamedTuple):
    block: int
    start: int
    end: int
    stems: frozenset[str]


def excerpt(blocks: Sequence[Block], stems: Collection[str], analyzer: Analyzer) -> Excerpt:
    """Some 160 characters from the best sentence on. There must be a block."""
    wanted = frozenset(stems)
    best = _best_sentence(blocks, wanted, analyzer)
    block = blocks[best.block]
    text = block.text[:_LONGEST_SCANNED]
    if block.kind == PROSE and text.endswith(":") and best.block + 1 < len(blocks):
        # What a colon announces is the answer.
        text += " " + blocks[best.block + 1].text[:_LONGEST_SCANNED]
    text = text[best.start :]
    start = _best_start(text[: best.end - best.start], wanted, analyzer)
    window = _match(_WINDOW, text[start:])
    subject = _match(_FIRST_CELL, text[:start]) if block.kind == ROW else ""
    shown = subject + "…" * (start > 0) + window + "…" * (start + len(window) < len(text))
    return Excerpt(shown, highlights(shown, wanted, analyzer), best.block)


def highlights(text: str, stems: Collection[str], analyzer: Analyzer) -> list[tuple[int, int]]:
    """The stretches of text that have one of the stems, in order and apart."""
    merged: list[tuple[int, int]] = []
    for start, end, _ in _matches(text, frozenset(stems), analyzer):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _best_sentence(
    blocks: Sequence[Block], wanted: frozenset[str], analyzer: Analyzer
) -> _Sentence:
    """The one with the most stems, the rarer counting more. Code loses a tie."""
    blocks = blocks[: CUTS.max_blocks]
    texts = [block.text[:_LONGEST_SCANNED] for block in blocks]
    held = _holding(" ".join(texts), wanted, analyzer)
    sentences = [
        _Sentence(number, start, end, frozenset().union(*map(held.__getitem__, found)))
        for number, text in enumerate(texts)
        if not held.keys().isdisjoint(text.split())
        for start, end in _sentences(text, blocks[number].kind)
        if (found := held.keys() & text[start:end].split())
    ]
    frequency = Counter(stem for sentence in sentences for stem in sentence.stems)

    def worth(sentence: _Sentence) -> tuple[int, bool]:
        rarity = sum(
            CUTS.stem_worth + CUTS.stem_worth // frequency[stem] for stem in sentence.stems
        )
        return rarity, blocks[sentence.block].kind in (PROSE, ROW)

    first = next((number for number, block in enumerate(blocks) if block.kind != CODE), 0)
    return max(sentences, key=worth, default=_Sentence(first, 0, 0, frozenset()))


def _sentences(text: str, kind: str) -> Iterator[tuple[int, int]]:
    stops = _SENTENCE_END.finditer(text) if kind == PROSE else ()
    return itertools.pairwise([0, *(stop.end() for stop in stops), len(text)])


def _best_start(sentence: str, wanted: frozenset[str], analyzer: Analyzer) -> int:
    """The first place from which a window shows the most stems."""
    if _match(_WINDOW, sentence) == sentence:
        return 0
    matches = list(_matches(sentence, wanted, analyzer))
    starts = [
        at - len(_match(_LEAD_IN, sentence[max(at - _LEAD - 1, 0) : at]))
        for at, *_ in matches[: CUTS.max_windows]
    ]

    def shown(start: int) -> int:
        stop = start + len(_match(_WINDOW, sentence[start:]))
        return len({stem for at, end, stem in matches if start <= at and end <= stop})

    return max([0, *starts], key=shown)


def _matches(
    text: str, wanted: frozenset[str], analyzer: Analyzer
) -> Iterator[tuple[int, int, str]]:
    held = _holding(text, wanted, analyzer)
    for piece in _PIECE.finditer(text):
        if found := held.get(piece[0]):
            yield from sorted(
                (piece.start() + start, piece.start() + end, stem)
                for term, start, end in analyzer.spans(piece[0])
                if (stem := analyzer.stem(term)) in found
            )


def _holding(text: str, wanted: frozenset[str], analyzer: Analyzer) -> dict[str, frozenset[str]]:
    """The pieces of a text that have some of the stems, with those stems."""
    pieces = list(set(text.split()))
    lacking = map(wanted.isdisjoint, map(analyzer.piece_stems, pieces))
    return {
        piece: wanted.intersection(analyzer.piece_stems(piece))
        for piece in itertools.compress(pieces, map(operator.not_, lacking))
    }


def _match(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.search(text)
    return match[0] if match else ""

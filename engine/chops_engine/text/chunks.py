"""Cuts a page into the passages that are embedded."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..pages.page import CODE, PROSE, Block, Page

_BREAKS = (re.compile(r".*(?:[.!?] |[。！？])", re.S), re.compile(r".* ", re.S))
_CODE_CHARS = 200
_SUMMARY_CHARS = 200
_PREFIX_CHARS = 100
_NAME_JOINT = re.compile(r"(?<=[a-z])(?:(?=[A-Z])|[._](?=[A-Za-z]))")


class Chunk(NamedTuple):
    section: int
    line: int
    passage: str
    prefix: str = ""
    prose: str = ""
    """The passage without its code, for quoting."""

    @property
    def quote(self) -> str:
        return self.prose or self.passage

    @property
    def text(self) -> str:
        return self.prefix + self.passage


@dataclass(frozen=True)
class Chunker:
    """Cuts each section by itself, and opens each chunk with the headings that lead to it."""

    size: int
    usual_size: ClassVar[int] = 300

    @property
    def key(self) -> str:
        return f"{type(self).__name__}{self.size}"

    def __call__(self, page: Page) -> list[Chunk]:
        """A page's chunks. The first one says what the page as a whole is about."""
        title = _NAME_JOINT.sub(" ", page.title)  # The encoder reads `GetRemote` better as words.
        prose = (b.text for s in page.sections for b in s.blocks() if b.kind != CODE)
        summary = page.description or next(prose, "")[:_SUMMARY_CHARS]
        labels = [*page.keywords, *page.tags]
        about = " ".join(filter(None, [f"{title}.", summary, ", ".join(labels)]))
        chunks = [Chunk(0, page.title_line, about[: 2 * self.size])]
        trail: list[tuple[int, str]] = []
        for number, section in enumerate(page.sections):
            trail = [above for above in trail if above[0] < section.level]
            trail.append((section.level, page.heading(number)[:_PREFIX_CHARS]))
            names = ": ".join(filter(None, [title[:_PREFIX_CHARS], *(name for _, name in trail)]))
            prefix = f"{names}. "
            blocks = (
                (number, block._replace(text=block.text[:_CODE_CHARS]))
                if block.kind == CODE
                else (number, block)
                for block in section.blocks()
            )
            chunks += (chunk._replace(prefix=prefix) for chunk in self._pack(blocks))
        return chunks

    def _pack(self, blocks: Iterable[tuple[int, Block]]) -> Iterator[Chunk]:
        texts: list[str] = []
        prose: list[str] = []
        length = section = line = 0
        for number, block in blocks:
            for text in self._cut(block.text):
                if texts and length + len(text) > self.size:
                    yield Chunk(section, line, " ".join(texts), "", " ".join(prose))
                    texts, prose = [], []
                if not texts:
                    length, section, line = 0, number, block.line
                texts.append(text)
                prose += [text] * (block.kind != CODE)
                length += len(text) + 1
        if texts:
            yield Chunk(section, line, " ".join(texts), "", " ".join(prose))

    def _cut(self, text: str) -> Iterator[str]:
        """Pieces that fit a chunk, ending with a sentence where possible."""
        start = 0
        while len(text) - start > self.size:
            window = (start + self.size // 2, start + self.size)
            found = next(filter(None, (pattern.match(text, *window) for pattern in _BREAKS)), None)
            end = found.end() if found else window[1]
            yield text[start:end].strip()
            start = end
        yield text[start:]


class PageChunker(Chunker):
    """chops-search's way: the title and tags, then the prose without regard to sections."""

    usual_size = 600

    def __call__(self, page: Page) -> list[Chunk]:
        blocks = (
            (number, block)
            for number, section in enumerate(page.sections)
            for block in (Block(PROSE, section.line, section.heading), *section.blocks())
            if block.kind != CODE and block.text
        )
        return [Chunk(0, page.title_line, " ".join([page.title, *page.tags])), *self._pack(blocks)]

"""All that the blend may ask of an index. The live index and the published files both answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from ..base.arrays import Bools, Floats, Ints
from ..pages.page import Page
from ..text.analyzer import Analyzer
from ..text.chunks import Chunk


@dataclass(frozen=True, eq=False)
class Documents:
    """A few numbers for each page, by doc id."""

    live: Bools
    """Whether the page is to be searched."""
    order: Ints
    """Breaks ties."""
    title_lengths: Floats
    text_lengths: Floats
    inbound: Ints
    """How many pages link here."""
    is_news: Bools
    """A changelog or a blog post."""
    in_edition: Bools
    """A translation, or another version than the main one."""
    ages: Ints
    """Among the versions of a page, 0 is the newest."""

    @cached_property
    def count(self) -> int:
        return int(self.live.sum())

    @cached_property
    def word_count(self) -> float:
        return float(self.text_lengths[self.live].sum())


class Postings(NamedTuple):
    """How often live pages hold some stems, by field. Rows that share all three keys add up."""

    stems: Ints
    """Positions in the list of stems that was asked for."""
    docs: Ints
    fields: Ints
    counts: Ints


class Occurrences(NamedTuple):
    """Where some stems stand in some pages, in reading order, but for the text of links."""

    pages: Ints
    """Positions in the list of doc ids that was asked for."""
    stems: Ints
    spans: Ints
    """Rises from each span to the next."""
    offsets: Ints
    """Within the span. A word's other forms, such as its camel-case parts, follow the last word."""
    fields: Ints
    parts: Ints
    """The number of the section, alias or keyword."""
    lengths: Ints
    """The span's number of words."""

    def where(self, chosen: Bools) -> "Occurrences":
        rows = chosen.nonzero()[0]
        return Occurrences(*[column[rows] for column in self])


class WordSimilarities(NamedTuple):
    words: list[str]
    """The query's words, as the model splits it."""
    values: Floats
    """By word and page."""


class Reader(Protocol):
    """Also the query parser's `Vocabulary`."""

    @property
    def analyzer(self) -> Analyzer: ...

    @property
    def pages(self) -> Sequence[Page]:
        """By doc id."""

    @property
    def doc_ids(self) -> Mapping[str, int]:
        """The live pages by path, in order."""

    @property
    def size(self) -> int:
        """How many doc ids there are, live or not."""

    @property
    def documents(self) -> Documents: ...

    @property
    def foreign(self) -> Bools:
        """Whether each page is in another language than English."""

    @property
    def mostly_foreign(self) -> bool: ...

    @property
    def tagged(self) -> Mapping[str, list[int]]:
        """Doc ids by tag, in the form that `tag:` filters use."""

    def postings(self, stems: Sequence[str]) -> Postings: ...

    def occurrences(
        self, docs: Ints, stems: Sequence[str], spellings: Sequence[str] = ()
    ) -> Occurrences:
        """`docs` ascend. With `spellings`, each stem matches in that one form."""

    def spellings(self, stem: str) -> Mapping[str, int]: ...

    def completions(self, prefix: str) -> Mapping[str, int]: ...

    def near_spellings(self, word: str) -> Mapping[str, int]: ...

    def containing(self, piece: str) -> Mapping[str, int]: ...


class PageVectors(Protocol):
    """The static model's view of whole pages.

    Similarities are calibrated: 0 for a query about something else, and 1 for a good answer.
    """

    @property
    def english_only(self) -> bool: ...

    def knows(self, word: str) -> bool:
        """Whether a word is whole in the model's vocabulary."""

    def similarities(self, text: str, keyword_scores: Floats) -> Floats:
        """To each page's centroid. A reader that approximates is exact where the scores lead."""

    def word_similarities(self, text: str, docs: Ints) -> WordSimilarities:
        """Each word by itself against the centroids of the pages in ascending `docs`."""

    def closest_chunk(self, text: str, doc: int) -> Chunk | None:
        """For an explanation to quote, if chunks have vectors."""

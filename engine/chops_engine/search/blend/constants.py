"""Every number of the blend that is set by design. The fitted ones are in `weights.json`."""

from dataclasses import dataclass, field

from ...index.fields import Field
from .. import bm25

_FIELD_WEIGHTS = {
    Field.TITLE: 4.0,
    Field.ALIAS: 3.0,
    Field.KEYWORD: 3.0,
    Field.SLUG: 1.0,
    Field.TAGS: 2.0,
    Field.DESCRIPTION: 2.0,
    Field.LOCATION: 1.0,
    Field.HEADING: 2.0,
    Field.OUTLINE: 1.0,
    Field.DEFINED: 2.0,
    Field.BODY: 1.0,
    Field.CODE: 0.5,
    Field.LINK: 1.0,
}


@dataclass(frozen=True)
class Constants:
    k1: float = bm25.K1
    b: float = bm25.B
    field_weights: tuple[float, ...] = tuple(_FIELD_WEIGHTS[f] for f in range(Field.COUNT))
    title_fields: tuple[int, ...] = (Field.TITLE, Field.ALIAS, Field.KEYWORD)
    name_fields: tuple[int, ...] = (Field.TITLE, Field.ALIAS, Field.KEYWORD, Field.HEADING)
    """Where a stop word counts, and a completion of a word that is whole already."""

    # The query's terms.
    max_terms: int = 32
    unseen_pages: int = 10
    """Added to the page count, so that idf means something on a site of three pages."""
    minor_idf: float = 0.1
    optional_credit: float = 0.5
    """What an expansion counts for when the site has the term itself."""

    # The first pass.
    usual_title: float = 4.0
    first_pass_coverage: float = 0.3
    first_pass_title: float = 0.6
    first_pass_meaning: float = 0.7
    first_pass_edition: float = 0.3
    candidates: int = 32
    complete_candidates: int = 8
    """Further ones that hold every word, however far off they are in meaning."""
    summaries_read: int = 200
    summary_candidates: int = 8
    """Further ones, by the encoder's reading of that many summaries, if no page has every word."""
    chunks_read: tuple[int, ...] = (8,) * 6 + (4,)
    """How many of a candidate's chunks the encoder reads, by its place in the first pass."""

    # The features.
    usual_section: float = 100.0
    section_b: float = 0.5
    section_title_weight: float = 2.0
    """The tf that a word of the title adds to each section."""
    other_form_fill: float = 0.5
    """How much of a name's word is matched by another form of it, such as a camel-case part."""
    window: int = 24
    """In words: about a sentence, or a table row."""
    passage_power: int = 3
    title_power: int = 4
    verbatim_words: tuple[int, int] = (2, 5)
    """So many words in a row may be chance, and so many are a quotation."""
    chunk_weights: tuple[float, ...] = (1 / 3, 1 / 3, 1 / 6, 1 / 6)
    rival_share: float = 0.9
    """A main page with this share of an edition's BM25F fits the words as well."""
    rivalled_edition: float = 3.0
    fixed_weights: dict[str, float] = field(
        default_factory=lambda: {"keyword": 40.0, "spelling": 16.0, "edition": 3.0, "age": 0.5}
    )
    """Preferences that are too rarely at stake in the labels to be fitted."""
    digits: int = 9
    """Scores are rounded, so that the order of a sum cannot break a tie."""

    # The cut.
    tail: float = 4.0
    """Scores are log odds, so a page this far behind is some 50 times less likely to be wanted."""
    related: float = 0.3
    """The similarity that a page or section needs to be shown without a word of the query."""
    sections: int = 3
    section_tail: float = 1.5
    thin_margin: float = 0.1
    largest_fitted_site: float = 1_500_000
    """In words. The model of relevance is not trusted to extrapolate."""
    unheard_of_odds: float = 3.0
    """The log odds against words that no page holds, and that the model knows only in pieces."""
    foreign_coverage: float = 0.5


CONSTANTS = Constants()

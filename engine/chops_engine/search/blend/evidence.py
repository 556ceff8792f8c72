"""Puts a page's features into an author's terms: a few groups, each with the text behind it."""

from collections.abc import Mapping

from ...base.wording import counted, excerpt, listed, quoted
from ...index.fields import FIELD_NAMES, Field
from ...pages.page import Page
from ...text import excerpts
from ...text.chunks import Chunk
from ..ranking import Evidence, Group, Hit, Reason
from . import features
from .constants import CONSTANTS
from .features import FEATURES, GROUPS
from .scoring import Values

_QUOTE_CHARS = 160


def reasons(values: Values, at: int, weights: Mapping[str, float]) -> list[Reason]:
    """Each feature's points for the page at position `at`."""
    points = ((name, weights[name] * column.item(at)) for name, column in values.pages.items())
    return [
        Reason(name, each, FEATURES[name].wording)
        for name, each in points
        if round(each, CONSTANTS.digits)
    ]


def gather(
    values: Values, at: int, hit: Hit, weights: Mapping[str, float], chunk: Chunk | None
) -> Evidence:
    """`chunk` is the one closest in meaning."""
    found, words = reasons(values, at, weights), _words(values, at)
    page = hit.page
    quotes = {
        features.TITLE: _title(page, words, any(r.signal == "keyword" for r in found)),
        features.HEADING: _heading(values, at, page),
        features.TEXT: _text(values, at, page),
        features.MEANING: (excerpt(chunk.quote, _QUOTE_CHARS), chunk.line) if chunk else ("", 0),
    }
    remarks = {
        features.TEXT: [r.text for r in found if r.signal == "spelling"],
        features.LINKS: _links(values, at, words),
        features.KIND: [r.text for r in found if FEATURES[r.signal].group == features.KIND],
    }
    groups = []
    for label in GROUPS:
        points = sum(reason.points for reason in found if FEATURES[reason.signal].group == label)
        groups.append(
            Group(label, points, *quotes.get(label, ("", 0)), listed(remarks.get(label, [])))
        )
    details = [
        f"'{word}': " + ", ".join(f"{field} {count}" for field, count in fields.items())
        for word, fields in words.items()
    ]
    return Evidence(hit, found, words, chunk, details, groups)


def _words(values: Values, at: int) -> dict[str, dict[str, int]]:
    """Counts by field. An expansion stands for its term only where the site lacks the term."""
    query = values.matches.terms.query
    names = [term.word for term in query.terms]
    names += [each.word if each.needed else "" for each in query.expansions]
    words: dict[str, dict[str, int]] = {}
    for name, counts in zip(names, values.matches.counts(at).tolist(), strict=True):
        for field, label in FIELD_NAMES.items():
            if name and counts[field]:
                fields = words.setdefault(name, {})
                fields[label] = fields.get(label, 0) + counts[field]
    return words


def _holding(words: Mapping[str, Mapping[str, int]], field: int) -> list[str]:
    return [word for word, fields in words.items() if FIELD_NAMES[field] in fields]


def _title(page: Page, words: Mapping[str, Mapping[str, int]], by_keyword: bool) -> tuple[str, int]:
    title = " › ".join([*page.breadcrumbs, page.title])
    if page.keywords and (by_keyword or _holding(words, Field.KEYWORD)):
        title += f" (keywords: {', '.join(page.keywords)})"
    return excerpt(title, _QUOTE_CHARS), page.title_line


def _best_section(values: Values, at: int, name: str) -> tuple[int, float]:
    rows = values.matches.pages == at
    column = values.sections[name][rows]
    return int(values.matches.sections[rows][column.argmax()]), float(column.max())


def _heading(values: Values, at: int, page: Page) -> tuple[str, int]:
    section, fit = _best_section(values, at, "heading")
    if not fit:
        return "", 0
    return excerpt(page.heading(section), _QUOTE_CHARS), page.sections[section].line


def _text(values: Values, at: int, page: Page) -> tuple[str, int]:
    """The sentence with most of the words, from the section that fits them best."""
    terms = values.matches.terms
    for name in ("verbatim", "section", "phrase"):
        section, fit = _best_section(values, at, name)
        if fit and (blocks := list(page.sections[section].blocks())):
            text, highlights, block = excerpts.excerpt(
                blocks, terms.major_stems, terms.reader.analyzer
            )
            if highlights:
                return text, blocks[block].line
    return "", 0


def _links(values: Values, at: int, words: Mapping[str, Mapping[str, int]]) -> list[str]:
    matches = values.matches
    pages = int(matches.documents.inbound[matches.docs[at]])
    linked = _holding(words, Field.LINK)
    wording = f", with {quoted(linked)} in the link" if linked else ""
    return [f"from {counted(pages, 'page')}{wording}"] if pages else []

"""Puts the blend's signals into an author's words."""

from collections.abc import Mapping

from ...base.wording import counted, excerpt, quoted
from ...text.analyzer import Field
from ...text.chunks import Chunk
from ..ranking import FIELD_NAMES, Evidence, Hit, Reason
from .scoring import Signals


def tell(signals: Signals, at: int, hit: Hit, weights: Mapping[str, float]) -> Evidence:
    """The evidence for the page at position `at` of `signals`."""
    words, page = signals.words.words, hit.page
    terms = words.query.terms
    names = [*(term.word for term in terms), *words.query.completions.values()]
    notable = [*(not term.minor for term in terms), *[True] * len(words.query.completions)]
    counts = signals.words.counts(at).tolist()
    held = [
        (name, row)
        for name, row, kept in zip(names, counts, notable, strict=True)
        if kept and any(row)
    ]

    def found(*fields: int) -> str:
        present = [name for name, row in held if any(row[field] for field in fields or FIELD_NAMES)]
        return quoted(present) or "common words"

    def in_section(section: int, these: list[int]) -> str:
        present = [terms[term].word for term in these if not terms[term].minor]
        heading = page.heading(section)
        return f"{quoted(present) or 'common words'} " + (
            f"under “{excerpt(heading, 40)}”" if heading else "in the title or opening"
        )

    texts = {
        "section": in_section(*signals.words.best_section(at)),
        "title": f"{found(Field.TITLE, Field.ALIAS)} in the title",
        "heading": f"{found(Field.HEADING)} in a heading",
        "phrase": "words side by side, as in the query",
        "near": "the words close together" if len(held) > 1 else f"having {found()}",
        "code": f"{found(Field.CODE)} in code",
        "defined": f"{found(Field.DEFINED)} set off as a term",
        "links": f"{found(Field.LINK)} in links to this page",
        "overview": "being an index or a changelog",
        "spelling": f"lacking {quoted(t.word for t in terms if t.is_identifier)} as typed",
        "narrow": "a title that names only a part of the query",
        "stub": "very little text",
        "summary": f"{found(*range(Field.HEADING))} in the title, tags, description or URL",
        "prose": f"{found(Field.BODY)} in the text",
        "inbound": f"links from {counted(int(words.index.inbound[signals.docs[at]]), 'page')}",
        "edition": f"belonging to the {page.edition} edition",
    }
    passage: Chunk | None = None
    if meaning := signals.meaning:
        chunk = meaning.cosines.best_chunk(at)[0]
        passage = meaning.sense.meaning.space.chunker(page)[chunk]
        cosine = meaning.cosines.values[meaning.cosines.starts[at] + chunk]
        degree = "close" if meaning.best()[at] >= 0.4 else "only faintly close"
        quote = excerpt(passage.quote, 60)
        near = f"{degree} in meaning to this passage: “{quote}” (cosine {cosine:.2f})"
        texts |= dict.fromkeys(("passage", "best"), near)
        texts["centroid"] = "a like subject, taking the page as a whole"
        texts["opening"] = "a title, description or opening with a like meaning"
        texts["each_word"] = "a passage near in meaning to each word of the query"
    reasons = [
        Reason(name, points, texts[name])
        for name, values in signals.values.items()
        if abs(points := weights[name] * float(values[at])) > 1e-9
    ]
    by_field = {
        name: {FIELD_NAMES[field]: row[field] for field in FIELD_NAMES if row[field]}
        for name, row in held
    }
    details = [
        f"'{name}': " + ", ".join(f"{field} {count}" for field, count in fields.items())
        for name, fields in by_field.items()
    ]
    return Evidence(hit, reasons, by_field, passage, details)

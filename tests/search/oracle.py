"""The blend as a specification: one page at a time, in plain loops, with no index.

It starts from the parsed query and the pages, and shares with the ranker only the analyzer, the
schema, the chunker, the models and the table of constants.
"""

import itertools
import math
import re
from typing import NamedTuple

import numpy as np

from chops_engine.index.fields import Field
from chops_engine.models.embedder import UNIT, quantise
from chops_engine.pages.routes import routes_of
from chops_engine.search.blend.constants import CONSTANTS as C

TITLES = (Field.TITLE, Field.ALIAS, Field.KEYWORD)
IN_SECTION = (Field.HEADING, Field.OUTLINE, Field.DEFINED, Field.BODY, Field.CODE)


def saturate(tf):
    return tf / (tf + C.k1)


def length_norm(length, usual, b=C.b):
    return 1 - b + b * length / max(1, usual)


class Hit(NamedTuple):
    term: int
    offset: int
    credit: float


class Span(NamedTuple):
    """One field of one section, or one name of the page."""

    field: int
    part: int
    words: int
    tokens: int
    hits: list[Hit]

    def credit(self, term):
        return sum(hit.credit for hit in self.hits if hit.term == term)


class Site:
    """One query against every page."""

    def __init__(self, searcher, query):
        self.searcher, self.query, self.schema = searcher, query, searcher.index.schema
        self.terms = range(len(query.terms))
        self.major = [term for term in self.terms if not query.terms[term].minor]
        pages = [searcher.index.page(path) for path in searcher.index.doc_ids]
        self.pages = {page.path: Page(self, page) for page in pages}
        for source in pages:
            for label, routes in source.links:
                target = self.target(routes)
                if target and target.page is not source:
                    target.linked_from.add(source.path)
                    target.spans.append(self.span(Field.LINK, 0, label))
        everyone = self.pages.values()
        self.usual_length = np.mean([page.length(Field.BODY, Field.CODE) for page in everyone])
        self.usual_inbound = np.mean([len(page.linked_from) for page in everyone])

        count, idfs = len(pages) + C.unseen_pages, []
        for term in self.terms:
            df = sum(page.tf(term) > 0 for page in everyone)
            idf = math.log((count - df + 0.5) / (df + 0.5) + 1)
            idfs.append(idf if term in self.major else C.minor_idf)
        self.shares = [idf / sum(idfs) for idf in idfs]

    def target(self, routes):
        for route in routes.split("\n"):
            for each in self.pages.values():
                if route in routes_of(each.page.path, each.page.url):
                    return each
        return None

    def weigh(self, value):
        """The mean of something over the terms, the rare ones counting for more."""
        return sum(self.shares[term] * value(term) for term in self.terms)

    def span(self, field, part, text):
        analyzer = self.schema.analyzer
        pieces = [analyzer.words(piece) for piece in text.split()]
        words = [word for in_order, _ in pieces for word in in_order]
        tokens = words + [form for _, others in pieces for form in others]
        hits = [
            Hit(term, offset, credit)
            for offset, stem in enumerate(analyzer.stems(tokens))
            for term, credit in self.credits(stem, field)
            if credit
        ]
        return Span(field, part, len(words), len(tokens), hits)

    def credits(self, stem, field):
        """Stop words count only in names, as do the completions of a word that is whole."""
        in_name = field in C.name_fields
        for number, term in enumerate(self.query.terms):
            if term.stem == stem:
                yield number, float(in_name or not term.minor)
        for each in self.query.expansions:
            if each.stem == stem:
                optional = C.optional_credit * (in_name or each.kind != "completion")
                yield each.term, 1.0 if each.needed else optional

    def similarities(self, stage, texts):
        """A row for each text: its cosine to the query, and then to each of the query's words."""
        embedder = self.searcher.dense[stage].space.embedder
        rows = embedder.embed_query(self.query.text).rows.astype(float)
        return embedder.embed(texts).astype(float) @ rows.T / UNIT**2


class Page:
    def __init__(self, site, page):
        self.site, self.page, self.linked_from = site, page, set()
        spans = site.schema.spans(page)
        self.spans = [site.span(*span) for span in spans if span[0] != Field.LINK]

    def length(self, *fields):
        return sum(span.tokens for span in self.spans if span.field in fields)

    def has(self, term, *fields):
        """From 0 to 1, in the one of these fields that has most of the term."""
        credits = (sum(s.credit(term) for s in self.spans if s.field == f) for f in fields)
        return min(1, max(credits))

    # The first pass.

    def tf(self, term, *fields):
        """BM25F's sum over fields. Stop words have none."""
        total = 0.0
        for span in self.spans:
            if term in self.site.major and span.field in (fields or range(Field.COUNT)):
                total += C.field_weights[span.field] * span.credit(term) / self.norm(span.field)
        return total

    def norm(self, field):
        if field == Field.TITLE:
            return length_norm(self.length(Field.TITLE), C.usual_title)
        if field == Field.LINK:
            return length_norm(len(self.linked_from), self.site.usual_inbound)
        if field == Field.OUTLINE:
            return math.inf
        if field in IN_SECTION:
            return length_norm(self.length(Field.BODY, Field.CODE), self.site.usual_length)
        return 1

    def bm25f(self, *fields):
        return self.site.weigh(lambda term: saturate(self.tf(term, *fields)))

    def first_pass(self):
        return (
            self.bm25f()
            + C.first_pass_coverage * self.site.weigh(lambda term: self.tf(term) > 0)
            + C.first_pass_title * self.bm25f(*TITLES)
            - C.first_pass_edition * bool(self.page.edition)
            + C.first_pass_meaning * (self.centroid()[0] if self.site.searcher.dense else 0)
        )

    def centroid(self):
        """Its similarity to the query, and then to each of the query's words."""
        space, scales, _ = self.site.searcher.dense["static"]
        chunks = space.embedder.embed([chunk.text for chunk in space.chunker(self.page)])
        query = space.embedder.embed_query(self.site.query.text).rows.T.astype(float)
        return scales.page.closeness(quantise(chunks.sum(axis=0, dtype=float)) @ query / UNIT**2)

    # Names: the title, aliases, keywords, slug and headings.

    def names(self, *fields):
        """For each: how much of the query it holds, and how much of it the query matches."""
        for span in self.spans:
            if span.field in fields:
                yield self.fit(span)

    def fit(self, span):
        def best(term, other_form):
            credits = (
                hit.credit * (1 if hit.offset < span.words else other_form)
                for hit in span.hits
                if hit.term == term
            )
            return max(credits, default=0)

        filled = sum(best(term, C.other_form_fill) for term in self.site.terms)
        return self.site.weigh(lambda term: best(term, 1)), min(1, filled / max(1, span.words))

    def is_called(self, field):
        """Whether one of its names of this kind is the query."""
        typed, terms = self.site.query.sequence, self.site.query.terms
        needed = {*typed, *(term for term in self.site.terms if terms[term].is_identifier)}
        return any(
            span.field == field
            and span.words <= len(typed)
            and {hit.term for hit in span.hits if hit.credit == 1} >= needed
            for span in self.spans
        )

    # The features.

    def features(self, chunks_read=0):
        """Those of the page, and a table for each section."""
        site, page, everyone = self.site, self.page, self.site.pages.values()
        read = self.read(chunks_read) if chunks_read else []
        sections = [Section(self, n).features(read) for n in range(len(page.sections))]
        found = {name: max(each[name] for each in sections) for name in sections[0]}

        claimed = any(other.is_called(Field.KEYWORD) for other in everyone)
        owners = [o for o in everyone if o.is_called(Field.TITLE) and not o.page.edition]
        identifiers = [term for term in site.terms if site.query.terms[term].is_identifier]
        rivals = [other.bm25f() for other in everyone if page.edition and not other.page.edition]
        is_rivalled = C.rival_share * self.bm25f() <= max(rivals, default=0)
        found |= {
            "title": max(s * f for s, f in self.names(*TITLES, Field.SLUG)) ** C.title_power,
            "keyword": claimed and (self in owners if owners else self.is_called(Field.KEYWORD)),
            "location": site.weigh(
                lambda t: self.has(t, Field.SLUG, Field.LOCATION) * (1 - self.has(t, *TITLES))
            ),
            "summary": site.weigh(lambda t: self.has(t, *TITLES, Field.TAGS, Field.DESCRIPTION)),
            "page": self.bm25f(),
            "spelling": -site.weigh(lambda term: term in identifiers and not self.tf(term)),
            "links": self.bm25f(Field.LINK),
            "inbound": math.log1p(len(self.linked_from)),
            "news": -bool(re.search("changelog|blog/", page.path)),
            "edition": -(C.rivalled_edition if is_rivalled else 1) * bool(page.edition),
            "age": -page.age,
        }
        if site.searcher.dense:
            found["centroid"] = max(0, self.centroid()[0])
            by_word = np.sqrt(np.maximum(self.centroid()[1:], 0))
            found["centroid_by_word"] = self.word_weights("static") @ by_word
        if read:
            falling = sorted((similar[0] for *_, similar in read), reverse=True)
            found |= {
                "closest": sum(w * s for w, s in zip(C.chunk_weights, falling, strict=False)),
                "each_word": max(
                    self.word_weights("contextual") @ np.sqrt(s[1:]) for *_, s in read
                ),
                "opening": max(similar[0] for number, _, similar in read if number <= 1),
            }
        return found, sections

    def read(self, count):
        """The first chunk and those closest by static vectors, as the encoder sees them."""
        space, scales, _ = self.site.searcher.dense["contextual"]
        chunks = space.chunker(self.page)
        static = self.site.similarities("static", [chunk.text for chunk in chunks])[:, 0]
        numbers = [0, *sorted(range(1, len(chunks)), key=lambda number: -static[number])][:count]
        cosines = self.site.similarities("contextual", [chunks[number].text for number in numbers])
        similar = np.maximum(scales.passage.closeness(cosines), 0)
        return [(n, chunks[n].section, row) for n, row in zip(numbers, similar, strict=True)]

    def word_weights(self, stage):
        site = self.site
        shares = {site.query.terms[term].word: site.shares[term] for term in site.terms}
        words = site.searcher.dense[stage].space.embedder.embed_query(site.query.text).words
        roots = np.sqrt([shares.get(word.lower(), max(site.shares)) for word in words])
        return roots / roots.sum()


class Section:
    def __init__(self, page, number):
        self.page, self.site, self.number = page, page.site, number
        self.spans = [s for s in page.spans if s.field in IN_SECTION and s.part == number]
        # The top of a page also speaks with the page's own fields.
        own = [s for s in page.spans if s.field < Field.HEADING and number == 0]
        self.text = [s for s in own + self.spans if s.field not in (Field.KEYWORD, Field.OUTLINE)]

    def tf(self, term):
        total = 0.0
        for span in self.spans:
            tf = min(1, span.credit(term))
            if span.field in (Field.BODY, Field.CODE):
                tf = span.credit(term) / length_norm(span.words, C.usual_section, C.section_b)
            total += C.field_weights[span.field] * tf
        return total

    def in_trail(self, term):
        """In the breadcrumbs, the URL, the title, or the headings that lead here."""
        above = [s.credit(term) for s in self.spans if s.field in (Field.HEADING, Field.OUTLINE)]
        return min(1, max([*above, self.page.has(term, *TITLES, Field.SLUG, Field.LOCATION)]))

    def major_hits(self):
        return [[hit for hit in span.hits if hit.term in self.site.major] for span in self.text]

    def passage(self):
        best = self.site.weigh(self.in_trail)
        for hits in self.major_hits():
            for start in hits:
                seen = {hit.term for hit in hits if 0 <= hit.offset - start.offset < C.window}
                share = self.site.weigh(lambda t, seen=seen: t in seen or self.in_trail(t))
                best = max(best, share)
        return best**C.passage_power

    def gaps(self):
        """How far apart each two neighbouring words that matter were typed."""
        sequence = enumerate(self.site.query.sequence)
        typed = [(at, term) for at, term in sequence if term in self.site.major]
        return {(a, b): j - i for (i, a), (j, b) in itertools.pairwise(typed)}

    def chains(self):
        """Each run of terms that follow each other here as they do in the query."""
        gaps = self.gaps()
        for hits in self.major_hits():
            chain = []
            for hit in hits:
                if chain and hit.offset - chain[-1].offset > gaps.get(
                    (chain[-1].term, hit.term), 0
                ):
                    chain = []
                chain = [*chain, hit]
                yield [each.term for each in chain]

    def phrase(self):
        found = {pair for chain in self.chains() for pair in itertools.pairwise(chain)}
        weights = {pair: min(self.site.shares[term] for term in pair) for pair in self.gaps()}
        return sum(weights[pair] for pair in found) / (sum(weights.values()) or 1)

    def verbatim(self):
        chance, certain = C.verbatim_words
        longest = max(map(len, self.chains()), default=0)
        return min(1, max(0, longest - chance) / (certain - chance))

    def features(self, read):
        site, page = self.site, self.page

        def inherited(term):
            in_location = page.has(term, Field.SLUG, Field.LOCATION)
            return C.section_title_weight * page.has(term, *TITLES) + in_location

        headings = [page.fit(span) for span in self.spans if span.field == Field.HEADING]
        in_title = site.weigh(lambda term: page.has(term, Field.TITLE, Field.ALIAS))
        return {
            "section": site.weigh(lambda term: saturate(self.tf(term) + inherited(term))),
            "passage": self.passage(),
            "phrase": self.phrase(),
            "verbatim": self.verbatim(),
            "heading": max((share * fill for share, fill in headings), default=0),
            "trail": site.weigh(self.in_trail),
            "late": -math.log1p(self.number),
            "titled": (self.number == 0) * in_title**C.title_power,
            "chunk": max((s[0] for _, section, s in read if section == self.number), default=0),
        }

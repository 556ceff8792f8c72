"""Drafts a description and tags for a page, from its own text and its site's habits."""

import re
from collections import Counter

import numpy as np

from ..base.arrays import sum_by
from ..base.wording import excerpt
from ..models.embedder import UNIT
from ..pages.page import PROSE, Page
from ..search.query import STOP_WORDS
from ..search.searcher import Searcher
from ..text.analyzer import Analyzer

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[^a-z])|(?<=[。！？])")
_LEANS_ON_CONTEXT = re.compile(r"(It|They|These|Those|That|But|And|So|Then|However|Also|For ex)")
_LONGEST = 160
_SENTENCES = 30
_NEIGHBOURS = 5
_TAGS = 3


def _stems(analyzer: Analyzer, text: str) -> set[str]:
    words = [word for piece in text.split() for word in analyzer.words(piece)[0]]
    return set(analyzer.stems([word for word in words if word not in STOP_WORDS]))


def draft_description(page: Page, searcher: Searcher) -> str | None:
    """The sentence that best stands for the page: early, whole, and about its subject."""
    blocks = [b.text for section in page.sections for b in section.blocks() if b.kind == PROSE]
    sentences = [s for text in blocks[:_SENTENCES] for s in _SENTENCE_END.split(text[:2000]) if s]
    sentences = sentences[:_SENTENCES]
    analyzer = searcher.index.analyzer
    subject = _stems(analyzer, page.title)
    typical = np.zeros(len(sentences))
    if sentences and (meaning := searcher.dense.get("static")):
        embedder = meaning.space.embedder
        whole = embedder.embed_query(" ".join([page.title, *blocks])[:4000]).rows[0]
        typical = embedder.embed(sentences) @ whole / UNIT**2

    def worth(at: int) -> float:
        sentence = sentences[at]
        return float(
            typical[at]
            + 0.4 * len(subject & _stems(analyzer, sentence)) / max(1, len(subject))
            + 0.5 / (1 + at)
            + 0.3 * (40 <= len(sentence) <= _LONGEST)
            + 0.4 * sentence.endswith((".", "。"))
            - 0.4 * bool(_LEANS_ON_CONTEXT.match(sentence))
        )

    best = max(range(len(sentences)), key=worth, default=None)
    return None if best is None else excerpt(sentences[best], _LONGEST)


def suggest_tags(page: Page, searcher: Searcher) -> list[str]:
    """Tags that similar pages carry, favouring those that the page mentions."""
    index, analyzer = searcher.index, searcher.index.analyzer
    tagged = [doc for doc in index.doc_ids.values() if index.pages[doc].tags]
    about = f"{page.title} {page.description}"
    subject = _stems(analyzer, about)
    if not tagged:
        words = [word for piece in page.title.split() for word in analyzer.words(piece)[0]]
        return [word for word in dict.fromkeys(words) if word not in STOP_WORDS][:_TAGS]
    text = " ".join(f"{section.heading} {section.text}" for section in page.sections)[:20_000]
    mentioned = _stems(analyzer, text)
    if meaning := searcher.dense.get(searcher.stage):
        vector = meaning.space.embedder.embed_query(f"{about} {text}"[:1000]).rows[0]
        likeness = meaning.space.to_centroids(index, vector)
    else:
        found = index.matches(sorted(subject))
        likeness = sum_by(found.docs, np.minimum(found.normalised, 1), index.size + 1)

    votes: Counter[str] = Counter()
    for place, doc in enumerate(sorted(tagged, key=lambda doc: -likeness[doc])[:_NEIGHBOURS]):
        votes.update(dict.fromkeys(index.pages[doc].tags, _NEIGHBOURS - place))
    for tag in {tag for doc in tagged for tag in index.pages[doc].tags}:
        if stems := _stems(analyzer, tag):
            votes[tag] += _NEIGHBOURS * (stems <= subject) + 2 * (stems <= mentioned)
    ranked = sorted(votes, key=lambda tag: (-votes[tag], tag))[:_TAGS]
    return [tag for tag in ranked if votes[tag] >= 0.6 * votes[ranked[0]]]

"""chops-search's ranker: BM25F and static vectors, joined by weighted reciprocal rank fusion."""

import math
from collections.abc import Sequence

import numpy as np

from ...base.arrays import Bools, Floats, Ints, sum_by
from ...base.wording import excerpt, ordinal
from ...config.settings import Settings
from ...index.dense import DenseIndex
from ...index.fields import FIELD_NAMES, Field
from ...index.index import Index
from ..bm25 import K1, idf, length_norm, saturate
from ..ranking import Evidence, Group, Hit, Ranking, Reason, best_first

_MIN_PREFIX = 3
_FLOOR, _FLOOR_DIMS = 0.2, 256
_COMPLETIONS = 8
_COMPLETION_WEIGHT = 0.5
_THIN = 0.005


def derived_floor(dims: int) -> float:
    """Chance cosines grow as dimensions fall."""
    return _FLOOR * math.sqrt(_FLOOR_DIMS / dims)


class KeywordSide:
    """BM25F (Robertson, Zaragoza and Taylor, 2004), with prefix completion and a title tier."""

    def __init__(self, query: str, index: Index, settings: Settings) -> None:
        pieces = [index.analyzer.words(piece) for piece in query.split()]
        emitted = [word for half in (0, 1) for piece in pieces for word in piece[half]]
        last = emitted[-1] if emitted else ""
        self.words = [word for word in dict.fromkeys(emitted) if word != last] + emitted[-1:]
        found = index.completions(last) if len(last) >= _MIN_PREFIX else {}
        self.completions = sorted(found, key=lambda word: (found[word], word))[:_COMPLETIONS]
        self.terms = self.words + self.completions
        self.scores: Floats = np.zeros(index.size)
        self.confidence = 0.0
        self.order: Ints = np.empty(0, np.intp)

        weights = np.ones(Field.COUNT)
        weights[Field.TITLE] = settings.title_weight
        weights[Field.TAGS] = settings.tag_weight
        weights[Field.DESCRIPTION] = settings.desc_weight
        self.matches = matches = index.postings(self.terms)
        cells, shape = matches.stems * index.size + matches.docs, (len(self.terms), index.size)

        def table(values: Floats | Ints) -> Floats:
            return sum_by(cells, values, math.prod(shape)).reshape(shape)

        means = index.field_lengths.sum(axis=0) / max(1, len(index))
        norms = length_norm(
            index.field_lengths[matches.docs, matches.fields], means[matches.fields]
        )
        self.df = np.count_nonzero(table(matches.counts), axis=1)
        idfs = idf(len(index), self.df)
        typed = len(self.words)
        mass = idfs * np.where(np.arange(len(self.terms)) < typed, 1, _COMPLETION_WEIGHT)
        tf = table(matches.counts / norms * weights[matches.fields])
        self.by_term = mass[:, None] * (K1 + 1) * saturate(tf)
        self.covered: Bools = np.zeros(index.size, np.bool_)
        if not typed:
            return
        self.scores = sum(self.by_term[: typed - 1], self.by_term[typed - 1 :].max(axis=0))
        in_title = table((matches.fields == Field.TITLE) * 1.0) > 0
        self.covered[:] = in_title[: typed - 1].all(axis=0) & in_title[typed - 1 :].any(axis=0)
        listed = np.flatnonzero(self.scores > 0)
        tiers = (index.documents.order[listed], -self.scores[listed], ~self.covered[listed])
        self.order = listed[np.lexsort(tiers)]

        potential = idfs[: typed - bool(self.completions and not self.df[typed - 1])].sum()
        matched = mass[self.df > 0].sum()
        self.confidence = min(1.0, float(matched / potential)) if potential else float(matched > 0)


class SemanticSide:
    """Each page's best chunk cosine, less the luck of having many chunks."""

    def __init__(self, query: str, index: Index, settings: Settings, meaning: DenseIndex) -> None:
        self.docs = np.flatnonzero(index.live)
        vector = meaning.space.embedder.embed_query(query).rows[0]
        self.cosines = meaning.space.to_chunks(index, self.docs, vector)
        self.best = self.cosines.best()
        self.penalties = settings.chunk_penalty * np.sqrt(2 * np.log(np.diff(self.cosines.starts)))
        derived = derived_floor(meaning.space.embedder.dims)
        self.floor = derived if settings.min_cos is None else settings.min_cos
        order = best_first(index, self.docs, self.best - self.penalties)
        above = (self.best[order] >= self.floor) | (self.floor == 0)
        self.order = self.docs[order[above & vector.any()]]
        self.top = float(self.best.max())
        self.gap = self.top - float(np.median(self.best))


class ClassicRanking(Ranking):
    digits = 4

    def __init__(
        self, query: str, index: Index, settings: Settings, meaning: DenseIndex | None
    ) -> None:
        super().__init__(query, index, "static" if meaning else "keyword")
        self._settings, self._meaning = settings, meaning
        self.keyword = keyword = KeywordSide(query, index, settings)
        self.semantic = SemanticSide(query, index, settings, meaning) if meaning and index else None
        self.stems = keyword.terms
        self._withheld = keyword.confidence < settings.kw_floor
        nothing = np.empty(0, np.intp)
        by_words = nothing if self._withheld else keyword.order
        self._uncorroborated = bool(
            self.semantic
            and not len(by_words)
            and self.semantic.gap < settings.min_gap
            and (settings.strong_cos is None or self.semantic.top < settings.strong_cos)
        )
        by_meaning = self.semantic.order if self.semantic and not self._uncorroborated else nothing

        self._ranks = np.zeros((2, index.size), np.int64)
        self._shares = np.zeros((2, index.size))
        votes = (1 + settings.rrf_alpha * keyword.confidence, 1)
        for side, order in enumerate((by_words, by_meaning)):
            self._ranks[side, order] = np.arange(1, len(order) + 1)
            self._shares[side, order] = votes[side] / (settings.rrf_k + self._ranks[side, order])
        self._fused = self._shares.sum(axis=0)
        listed = np.flatnonzero(self._fused)
        listed = listed[best_first(index, listed, self._fused[listed])]
        self.docs, self.scores = listed.tolist(), self._fused[listed].tolist()

    @property
    def confidence(self) -> None:
        return None

    def _sections(self, docs: list[int]) -> list[list[int]]:
        ascending = np.array(sorted(docs), np.intp)
        found = self.index.occurrences(ascending, self.stems)
        body = found.fields == Field.BODY
        width = int(found.parts.max(initial=0)) + 1
        cells = np.unique(((found.pages * width + found.parts) << 16 | found.stems)[body])
        rarity = idf(len(self.index.doc_ids), self.keyword.df)[cells & 0xFFFF]
        mass = np.bincount(cells >> 16, rarity, len(docs) * width).reshape(-1, width)
        sections = []
        for doc, row in zip(docs, ascending.searchsorted(docs).tolist(), strict=True):
            if self.keyword.covered[doc]:
                sections.append(0)
            elif self.semantic and not (self._ranks[0, doc] and mass[row].any()):
                page = int(self.semantic.docs.searchsorted(doc))
                sections.append(self.semantic.cosines.best_chunk(page)[1])
            else:
                sections.append(int(mass[row].argmax()))
        return [[section] for section in sections]

    def margin(self, paths: Sequence[str]) -> float | None:
        """As a share of the top score, since fused scores have no natural unit."""
        own = [self.index.doc_ids[path] for path in paths]
        rival = next((doc for doc in self.docs if doc not in own), None)
        if rival is None or not own:
            return None
        return float(self._fused[own].max() - self._fused[rival]) / self.scores[0]

    def is_thin(self, margin: float) -> bool:
        return margin < _THIN

    def notes(self) -> list[str]:
        keyword, semantic, settings = self.keyword, self.semantic, self._settings
        notes = []
        if keyword.completions:
            notes.append(f"'{keyword.words[-1]}' also matches {', '.join(keyword.completions)}")
        verdict = "withholds the keyword list" if self._withheld else "passes"
        notes.append(
            f"keyword gate {verdict}: confidence {keyword.confidence:.2f}, "
            f"kw_floor {settings.kw_floor:g}"
        )
        if semantic:
            count = len(semantic.order)
            notes.append(
                f"semantic floor {semantic.floor:.2f}: {count} of {len(self.index.doc_ids)} pass"
            )
            verdict = "drops the semantic list" if self._uncorroborated else "passes"
            strong = "off" if settings.strong_cos is None else f"{settings.strong_cos:g}"
            notes.append(
                f"corroboration gate {verdict}: gap {semantic.gap:.3f}, min_gap "
                f"{settings.min_gap:g}; best cosine {semantic.top:.3f}, strong_cos {strong}"
            )
        return notes

    def evidence(self, path: str) -> Evidence:
        doc, keyword, semantic = self.index.doc_ids[path], self.keyword, self.semantic
        matches = keyword.matches
        words: dict[str, dict[str, int]] = {}
        for at in np.flatnonzero(matches.docs == doc).tolist():
            fields = words.setdefault(keyword.terms[matches.stems[at]], {})
            fields[FIELD_NAMES[matches.fields[at]]] = int(matches.counts[at])
        details = [
            f"'{term}': df {keyword.df[row]}, score {keyword.by_term[row, doc]:.3f}, tf "
            + ", ".join(f"{field} {count}" for field, count in words[term].items())
            for row, term in enumerate(keyword.terms)
            if term in words
        ]

        def place(side: int) -> str:
            rank = int(self._ranks[side, doc])
            return ordinal(rank) if rank else "not listed"

        tier = ", with every word in the title" if keyword.covered[doc] else ""
        text = f"{place(0)} by keyword (BM25F {keyword.scores[doc]:.2f}{tier})"
        reasons = [Reason("keyword", float(self._shares[0, doc]), text)]
        groups = [Group("Words", reasons[0].points, remark=text)]
        passage = cosine = None
        if semantic and self._meaning:
            row = int(semantic.docs.searchsorted(doc))
            chunks = self._meaning.space.chunker(self.index.pages[doc])
            passage = chunks[semantic.cosines.best_chunk(row)[0]]
            text = (
                f"{place(1)} by meaning (cosine {semantic.best[row]:.3f}, penalty "
                f"{semantic.penalties[row]:.3f}): “{excerpt(passage.quote)}”"
            )
            reasons.append(Reason("semantic", float(self._shares[1, doc]), text))
            quote, cosine = excerpt(passage.quote), float(semantic.best[row])
            remark = f"{place(1)} by meaning"
            groups.append(Group("Meaning", reasons[1].points, quote, passage.line, remark))
        hit = Hit(self.index.pages[doc], float(self._fused[doc]), self._sections([doc])[0][0])
        return Evidence(hit, reasons, words, passage, details, groups, cosine)

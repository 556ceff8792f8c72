import math

import numpy as np
import pytest

from support import open_workspace, page, write

PAGES = {
    "a.md": page("Red fox", "fox fox runs", description="a quick animal", tags=["fox", "wild"]),
    "b.md": page("Dogs", "the dog chases a fox\n\n```\nfox hidden\n```", description="", tags=[]),
    "c.md": page("Cats", "cats sleep", description="quick naps", tags=["pets"]),
}


def search(root, files, query, **knobs):
    knobs = {"stage": "keyword"} | knobs
    return open_workspace(write(root, files), ranking="classic", **knobs).searcher().search(query)


def bm25f(query, documents, weights):
    """The formula of the docs, written plainly over lists of words."""
    scores = dict.fromkeys(documents, 0.0)
    for word in set(query):
        df = sum(any(word in field for field in fields) for fields in documents.values())
        idf = math.log((len(documents) - df + 0.5) / (df + 0.5) + 1)
        for path, fields in documents.items():
            tfw = 0
            for at, (field, weight) in enumerate(zip(fields, weights, strict=True)):
                mean = sum(len(other[at]) for other in documents.values()) / len(documents)
                tfw += weight * field.count(word) / (0.25 + 0.75 * len(field) / max(1, mean))
            scores[path] += idf * tfw * 2.2 / (tfw + 1.2)
    return scores


@pytest.mark.parametrize("weights", [(2, 4, 1), (0, 1.5, 7)])
def test_bm25f_matches_the_formula(root, weights):
    documents = {
        "a.md": ["red fox", "fox wild", "a quick animal", "fox fox runs"],
        "b.md": ["dogs", "", "", "the dog chases a fox"],
        "c.md": ["cats", "pets", "quick naps", "cats sleep"],
    }
    documents = {path: [field.split() for field in fields] for path, fields in documents.items()}
    knobs = dict(zip(("title_weight", "tag_weight", "desc_weight"), weights, strict=True))
    ranking = search(root, PAGES, "quick Fox quick", **knobs)
    scores = {path: ranking.keyword.scores[doc] for path, doc in ranking.index.doc_ids.items()}
    assert scores == pytest.approx(bm25f(["quick", "fox"], documents, (*weights, 1)))


def test_one_score_worked_by_hand(root):
    # idf = ln(2.5 / 1.5 + 1); ntf = 1 / (0.25 + 0.75 * 2 / (10 / 3)) = 1 / 0.7
    ranking = search(root, PAGES, "sleep")
    assert ranking.keyword.scores.max() == pytest.approx(0.98083 * 1.42857 * 2.2 / 2.62857, 1e-4)


def test_code_sections_and_drafts_are_not_searched(root):
    files = PAGES | {"_index.md": page("Hidden"), "d.md": page("Hidden", draft=True)}
    assert search(root, files, "hidden").paths() == []


def test_a_compound_beats_its_scattered_parts(root):
    files = {
        "a.md": page("A", "tag and weight, weight and tag"),
        "b.md": page("B", "set `tag_weight` here now"),
    }
    assert search(root, files, "tag_weight").paths() == ["b.md", "a.md"]


def test_the_last_word_matches_its_eight_rarest_completions_by_maximum(root):
    words = [f"pre{letter}" for letter in "abcdefghij"]
    files = {"all.md": page("X", " ".join(words)), "one.md": page("Y", "prea")}
    ranking = search(root, files, "pre")
    assert ranking.keyword.completions == words[1:9]
    assert ranking.keyword.scores.max() == ranking.keyword.by_term.max()
    assert search(root, files, "pr").paths() == []


def test_a_title_that_holds_every_word_comes_first(root):
    files = {
        "a.md": page("Other", "deploy hooks " * 9, tags=["deploy", "hooks"]),
        "b.md": page("How to deploy with hooks today", "text"),
    }
    ranking = search(root, files, "deploy hoo")
    assert ranking.paths() == ["b.md", "a.md"]
    assert ranking.keyword.scores[ranking.docs[0]] < ranking.keyword.scores[ranking.docs[1]]


def test_the_keyword_gate_withholds_a_weak_list(root):
    assert search(root, PAGES, "fox zebra yak").paths() == []
    assert search(root, PAGES, "fox zebra yak", kw_floor=0).paths() == ["a.md", "b.md"]


class TestWithVectors:
    FILES = {  # noqa: RUF012
        "cars.md": page("Automobile", "vehicle"),
        "food.md": page("Bread", "loaf"),
        "long.md": page("Mixed", "\n\n".join(["vehicle " * 12, "sea " * 25, "song " * 20])),
    }

    @pytest.fixture
    def find(self, root, tiny_model):
        defaults = {"stage": "static", "model": str(tiny_model), "chunk_chars": 100, "min_cos": 0.3}
        return lambda query, **knobs: search(root, self.FILES, query, **defaults | knobs)

    def test_fusion_is_weighted_reciprocal_rank(self, find):
        ranking = find("loaf", rrf_k=10, rrf_alpha=2)
        assert ranking.paths() == ["food.md"]
        assert ranking.scores == pytest.approx([3 / 11 + 1 / 11])
        assert [r.points for r in ranking.evidence("food.md").reasons] == pytest.approx(
            [3 / 11, 1 / 11]
        )

    def test_many_chunks_are_penalised(self, find):
        ranking = find("car", chunk_penalty=0.1)
        assert ranking.paths() == ["cars.md", "long.md"]
        assert ranking.semantic.penalties == pytest.approx(0.1 * np.sqrt(2 * np.log([2, 2, 4])))

    def test_the_floor_follows_dims_and_can_be_turned_off(self, find, root, tiny_model):
        assert len(find("car", min_cos=0).paths()) == 3
        ranking = search(root, self.FILES, "car", stage="static", model=str(tiny_model), dims=4)
        assert ranking.semantic.floor == pytest.approx(0.2 * math.sqrt(256 / 4))

    def test_the_corroboration_gate_drops_a_flat_field_unless_it_is_strong(self, find):
        assert find("car", min_gap=0.2).paths() == []
        assert find("car", min_gap=0.2, strong_cos=0.9).paths() == ["cars.md", "long.md"]
        assert find("automobile", min_gap=0.2).paths() == ["cars.md", "long.md"]

"""The default model gives the same bits on every machine that runs these tests."""

import hashlib
import math
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chops_engine.config.settings import Settings
from chops_engine.models import default, exact, store
from chops_engine.models.embedder import UNIT
from chops_engine.models.encoder import Encoder
from chops_engine.models.provider import Provider
from chops_engine.models.static import principal_components
from chops_engine.models.tokenizer import BulkTokenizer, load_tokenizer

TEXTS = [
    "",
    "undo a bad deploy",
    "Rollbacks: Limits. `ship rollback --to 41` restores the previous release, but not its data.",
    "Größe, 検索 and naïve café ☃",
    "Every request is retried three times, and the delay doubles after each failure. " * 30,
]


@pytest.mark.parametrize(
    ("stage", "digest"), [("static", "f03ff8d9489bc064"), ("contextual", "448c8537a0c37524")]
)
def test_the_vectors_are_the_recorded_ones(root, real_model, stage, digest):
    embedder = Provider(Settings(root), print).load(stage).embedder
    rows = [embedder.embed(TEXTS), *(embedder.embed_query(text).rows for text in TEXTS)]
    assert hashlib.sha256(np.concatenate(rows).astype("<i2")).hexdigest()[:16] == digest


def test_the_distilled_table_is_the_recorded_one(real_model):
    assert store.stored(default.STATIC)[1].files["model.safetensors"][:16] == "b155dfa7a80bdfcb"


def test_the_rebuilt_encoder_means_what_the_download_does(root, real_model):
    ours = Provider(Settings(root), print).load("contextual").embedder.embed(TEXTS[1:])
    theirs = Encoder(*store.stored(store.DEFAULT.name, store.DEFAULT)).embed(TEXTS[1:])
    assert ((ours / UNIT) * (theirs / UNIT)).sum(axis=1).min() > 0.98


@pytest.mark.parametrize(
    ("function", "bits", "span"),
    [
        (math.exp, exact.EXP_BITS, (-16, 0)),
        (lambda x: x * (1 + math.erf(x / math.sqrt(2))) / 2, exact.GELU_BITS, (-8, 8)),
    ],
)
def test_no_approximation_of_a_function_rounds_the_other_way(function, bits, span):
    steps_in, steps_out = (2**each for each in bits)
    error = 16 * np.finfo(np.float32).eps.item()
    for step in range(span[0] * steps_in, span[1] * steps_in + 1):
        x = step / steps_in
        slack = error * (function(x) if function is math.exp else abs(x))
        assert round((function(x) - slack) * steps_out) == round((function(x) + slack) * steps_out)


def test_principal_components_do_not_depend_on_lapacks_signs(monkeypatch):
    table, eigh = np.random.default_rng(0).normal(size=(200, 12)), np.linalg.eigh
    before = principal_components(table, 8)

    def flipped(matrix):
        found = eigh(matrix)
        return found._replace(eigenvectors=found.eigenvectors * np.resize([1, -1 - 1e-14], 12))

    monkeypatch.setattr(np.linalg, "eigh", flipped)
    assert np.array_equal(principal_components(table, 8), before)


PIECES = st.sampled_from([" ", "  ", "\n", "\x1c", "\u0301", "deploys", "[SEP]", "検索", "ΟΣ", "-"])


@given(
    st.lists(
        st.lists(
            PIECES | st.text(max_size=4) | st.text(st.characters(max_codepoint=127), max_size=4)
        ).map("".join),
        max_size=4,
    )
)
def test_tokenising_by_word_gives_the_tokens_of_the_whole_text(real_model, texts):
    tokenizer = load_tokenizer(store.stored(default.STATIC)[0] / "tokenizer.json")
    whole = [tokenizer.encode(text, add_special_tokens=False).ids[:9] for text in texts]
    ids, lengths = BulkTokenizer(tokenizer, 9)(texts)
    assert (ids.tolist(), lengths.tolist()) == ([*chain(*whole)], [*map(len, whole)])

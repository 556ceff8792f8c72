"""BM25 (Robertson and Zaragoza, "The Probabilistic Relevance Framework", 2009).

    score = sum over terms of idf * tf / (tf + K1),  with tf = count / length_norm

BM25F weighs each field's normalised count and sums them into one `tf` before it saturates.
"""

import numpy as np

from ..base.arrays import Floats, Ints

K1 = 1.2
"""How soon more occurrences stop counting."""
B = 0.75
"""How far a long text is marked down."""


def idf(pages: int, df: Ints) -> Floats:
    """Lucene's form of the inverse document frequency, which is never negative."""
    weights: Floats = np.log((pages - df + 0.5) / (df + 0.5) + 1)
    return weights


def length_norm(lengths: Floats | Ints, usual: float | Floats, b: float = B) -> Floats:
    norms: Floats = (1 - b) + lengths * (b / np.maximum(1, usual))
    return norms


def saturate(tf: Floats) -> Floats:
    """From 0 towards 1. The textbook's factor of `K1 + 1` changes no order."""
    return tf / (tf + K1)

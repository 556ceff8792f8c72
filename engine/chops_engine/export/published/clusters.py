"""Groups pages that are close in meaning, so that a query needs only a few groups' vectors."""

import math
from collections.abc import Iterator

import numpy as np

from ...base.arrays import Floats, Ints

PROBES = 5
"""How many clusters a query reads."""

_SMALLEST = 40
_ROUNDS = 6


def cluster_size(pages: int) -> int:
    """It grows with the site, to balance the bytes of all means against those of the probes."""
    return max(_SMALLEST, math.isqrt(pages // PROBES))


def clusters(vectors: Floats, size: int) -> list[Ints]:
    """Clusters of at most `size`; only one if a query would read them all anyway."""
    docs = np.arange(len(vectors))
    if len(docs) <= size * PROBES:
        return [docs]
    return list(_bisect(vectors, docs, math.ceil(len(docs) / size)))


def _bisect(vectors: Floats, docs: Ints, count: int) -> Iterator[Ints]:
    """Bisecting k-means with sides of set sizes.

    The vectors hold whole numbers, and every sum is exact, so all machines find the same clusters.
    """
    if count == 1:
        yield np.sort(docs)
        return
    points = vectors[docs].astype(np.float64)
    cut = len(docs) * (count // 2) // count
    centred = points - np.rint(points.mean(axis=0))
    axis = centred[(centred * centred).sum(axis=1).argmax()]
    for _ in range(_ROUNDS):
        order = np.argsort(points @ axis, kind="stable")
        axis = np.rint(points[order[cut:]].mean(axis=0) - points[order[:cut]].mean(axis=0))
    yield from _bisect(vectors, docs[order[:cut]], count // 2)
    yield from _bisect(vectors, docs[order[cut:]], count - count // 2)

"""Puts every model's cosines on one scale, so that one set of weights serves them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from .embedder import UNIT, Embedder, QueryVectors, quantise

# A question, and a passage that answers it. No passage answers another question.
_PROBES = (
    ("reset a forgotten password", "Sign-in help. Get a link by email to choose a new password."),
    ("back up the database", "Snapshots. Your database is copied nightly and kept a week."),
    ("change the font size", "Appearance. Make the text larger or smaller in display settings."),
    ("how much does it cost", "Pricing. Plans are billed monthly, and the cost depends on seats."),
    ("install on a laptop", "Installation. Download the package for your computer and run it."),
    ("request timed out", "Network errors. Retry a request when the server is slow to respond."),
    ("sort a list of numbers", "Ordering. This function arranges an array in ascending order."),
    ("translate the interface", "Languages. Add a locale file to show menus in another language."),
    ("crop a picture", "Images. Trim the edges of a photo, rotate it or scale it down."),
    ("invite a colleague", "Teams. Send an invitation to add a member to your organisation."),
    ("write unit tests", "Testing. Each test calls your code and asserts on the result."),
    ("print on both sides", "Printers. Duplex mode uses the front and back of each sheet."),
    ("battery drains quickly", "Power. Dim the screen to make a battery charge last longer."),
    ("merge two branches", "Version control. Combine commits from a branch and fix conflicts."),
    ("schedule a weekly meeting", "Calendar. Create an event that repeats on one day each week."),
    ("no sound from the speakers", "Audio. Check the volume and choose the right output device."),
)  # fmt: skip
_EVERYDAY = (
    "a soup for cold evenings", "who won the tennis final", "remedy for a sore throat",
    "ferry to the islands", "pruning apple trees", "my kitten will not eat",
    "cheap winter jackets", "fall of the ottoman empire", "lullaby for a newborn",
    "how to patch a ceiling", "saving for retirement", "famous jazz trumpeters",
    "why is the sky blue", "gift for my grandmother", "camping by a lake", "haircut for curly hair",
)  # fmt: skip
_PASSAGES_IN_A_PAGE = 4
_LEANING = 0.3
"""A model leans when texts with nothing in common still have this cosine."""


class Scale(NamedTuple):
    """A model's typical cosine to text that does not answer a query, and to text that does."""

    unrelated: float
    related: float

    @classmethod
    def between(cls, unrelated: Floats, related: Floats) -> "Scale":
        # Below 0 is an artefact of levelling by these same probes.
        low, high = max(0.0, round(float(unrelated.mean()), 6)), round(float(related.mean()), 6)
        # A model that knows no English tells nothing apart; assume the usual scale.
        return cls(low, high) if high - low > 0.04 * (1 - low) + 1e-3 else cls(0.0, 0.5)

    def closeness(self, cosines: Floats) -> Floats:
        """0 for unrelated text and 1 for a good answer."""
        return (cosines - self.unrelated) / (self.related - self.unrelated)


class Scales(NamedTuple):
    passage: Scale = Scale(0, 1)
    page: Scale = Scale(0, 1)
    """For centroids. Its 0 is a query about something else altogether."""


def _measure(embedder: Embedder) -> Scales:
    questions, passages, everyday = (
        embedder.embed(texts) / UNIT for texts in (*zip(*_PROBES, strict=True), _EVERYDAY)
    )
    cosines, fitting = questions @ passages.T, np.eye(len(_PROBES), dtype=np.bool_)
    sums = np.sum([np.roll(passages, step, axis=0) for step in range(_PASSAGES_IN_A_PAGE)], axis=0)
    pages = quantise(sums) / UNIT
    return Scales(
        Scale.between(cosines[~fitting], cosines[fitting]),
        Scale.between(everyday @ pages.T, (questions @ pages.T)[fitting]),
    )


class MeanCentred:
    """A model whose vectors all lean one way, with that lean taken out.

    A shared component grows when vectors are averaged, so no rescaling of cosines can undo it
    (Mu and Viswanath, "All-but-the-top", 2018).
    """

    def __init__(self, model: Embedder) -> None:
        self._model = model
        self.key, self.dims, self.batch = f"{model.key}l", model.dims, model.batch
        texts = [*_EVERYDAY, *(passage for _, passage in _PROBES)]
        self._lean = quantise(model.embed(texts).mean(axis=0)).astype(np.float64)
        self._removed = self._lean / UNIT**2

    def _level(self, vectors: Floats | Ints) -> Ints:
        return quantise(vectors - (vectors @ self._lean)[:, None] * self._removed)

    def embed(self, texts: Sequence[str]) -> Ints:
        return self._level(self._model.embed(texts))

    def expect_query(self, text: str) -> None:
        self._model.expect_query(text)

    def embed_query(self, text: str) -> QueryVectors:
        rows, words = self._model.embed_query(text)
        return QueryVectors(self._level(rows).astype(np.float32), words)

    def knows(self, word: str) -> bool:
        return self._model.knows(word)

    def table(self) -> tuple[list[str], Floats]:
        tokens, rows = self._model.table()
        return tokens, (rows - (rows @ self._lean)[:, None] * self._removed).astype(np.float32)

    def close(self) -> None:
        self._model.close()


def calibrated(embedder: Embedder) -> tuple[Embedder, Scales]:
    scales = _measure(embedder)
    if scales.page.unrelated > _LEANING:
        embedder = MeanCentred(embedder)
        scales = _measure(embedder)
    return embedder, scales

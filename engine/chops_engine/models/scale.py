"""Puts every model's cosines on one scale, so that one set of weights serves them all."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..index.vectors import UNIT, Embedder, QueryVectors, quantise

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
_USUAL_OVERLAP = 0.15
"""The cosine of unrelated texts in the models that the weights were fitted with, roughly."""


class Scale(NamedTuple):
    """A model's typical cosine between a question and an unrelated or a fitting passage."""

    unrelated: float
    related: float

    def closeness(self, cosines: Floats) -> Floats:
        """0 for unrelated text and 1 for a good answer."""
        return (cosines - self.unrelated) / (self.related - self.unrelated)


def measure_scale(embedder: Embedder) -> Scale:
    questions, passages = (embedder.embed(texts) / UNIT for texts in zip(*_PROBES, strict=True))
    cosines = questions @ passages.T
    fitting = np.eye(len(_PROBES), dtype=np.bool_)
    unrelated, related = float(cosines[~fitting].mean()), float(cosines[fitting].mean())
    if related - unrelated < 0.04 * (1 - unrelated) + 1e-3:
        return Scale(0.0, 0.5)  # The model knows no English; assume the usual scale.
    return Scale(round(unrelated, 6), round(related, 6))


class Levelled:
    """A model whose vectors all lean one way, with most of that lean taken out.

    A shared component grows when vectors are averaged, so no rescaling of cosines can undo it
    (Mu and Viswanath, "All-but-the-top", 2018).
    """

    def __init__(self, model: Embedder, overlap: float) -> None:
        self._model = model
        self.key, self.dims, self.batch = f"{model.key}l", model.dims, model.batch
        texts = [text for pair in _PROBES for text in pair]
        self._lean = quantise(model.embed(texts).mean(axis=0)).astype(np.float64)
        kept = math.sqrt(_USUAL_OVERLAP * (1 - overlap) / (overlap * (1 - _USUAL_OVERLAP)))
        self._removed = self._lean * (1 - kept) / UNIT**2

    def _level(self, vectors: Floats | Ints) -> Ints:
        return quantise(vectors - (vectors @ self._lean)[:, None] * self._removed)

    def embed(self, texts: Sequence[str]) -> Ints:
        return self._level(self._model.embed(texts))

    def embed_query(self, text: str) -> QueryVectors:
        rows, words = self._model.embed_query(text)
        return QueryVectors(self._level(rows).astype(np.float32), words)

    def knows(self, word: str) -> bool:
        return self._model.knows(word)


def calibrated(embedder: Embedder) -> tuple[Embedder, Scale]:
    scale = measure_scale(embedder)
    if scale.unrelated > 2 * _USUAL_OVERLAP:
        embedder = Levelled(embedder, scale.unrelated)
        scale = measure_scale(embedder)
    return embedder, scale

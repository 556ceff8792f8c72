"""Snowball's stemmers as JavaScript, which engine/browser/scripts/stemmers.py generates."""

from pathlib import Path

from .analyzer import Analyzer

FOLDER = Path(__file__).with_name("snowball")


def stemmer_script(analyzer: Analyzer) -> str | None:
    """A script that defines `CHOPS_STEM`, from a word to its stem; None if none is needed."""
    if analyzer.algorithm is None:
        return None
    return (FOLDER / f"{analyzer.algorithm}.js").read_text(encoding="utf-8")


def stemmer_licence() -> str:
    """The notice that must be published with a stemmer."""
    return (FOLDER / "COPYING").read_text(encoding="utf-8")

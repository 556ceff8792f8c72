"""The languages that can be named, and their stemmers."""

from typing import Any

UNSTEMMED = ("none", "zh", "ja", "ko", "th", "vi", "he", "uk", "bg", "sk")


def stemmer_for(language: str) -> Any:
    import Stemmer

    try:
        return Stemmer.Stemmer({"nb": "no"}.get(language, language), 0)
    except (KeyError, UnicodeError):
        return None

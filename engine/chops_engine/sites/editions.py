"""Recognises translations and versions by their names, where no config declares them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ..base.paths import join, under

LOCALE = re.compile(
    r"(ar|bg|bn|ca|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nb|nl|no|pl|pt|ro|ru|sk|sv|th"
    r"|tr|uk|vi|zh)([-_][a-z]{2,4})?",
    re.I,
)
_VERSION = re.compile(r"v\d+(\.(\d+|x))*|\d+(\.(\d+|x))+")


def edition_folders(paths: Collection[str], tops: Sequence[str], language: str) -> dict[str, str]:
    """Top folders named for a language or version that mirror pages found elsewhere."""
    places: list[tuple[str, str]] = []
    for top in tops:
        start = len(top) + 1 if top else 0
        places += [(top, path[start:]) for path in paths if under(path, top)]
    names = {inner.partition("/")[0] for _, inner in places}
    names = {name for name in names if LOCALE.fullmatch(name) or _VERSION.fullmatch(name)}
    if not names:
        return {}
    split = [(top, inner, *inner.partition("/")[::2]) for top, inner in places]
    copies = Counter((top, rest if name in names else inner) for top, inner, name, rest in split)
    return {
        join(top, name): name
        for top, _, name, rest in split
        if name in names and name.lower() != language.lower() and copies[top, rest] > 1
    }


def language_suffix(path: str, paths: Collection[str]) -> str:
    """The `fr` of `page.fr.md`, where `page.md` stands beside it."""
    rest, _, extension = path.rpartition(".")
    original, _, code = rest.rpartition(".")
    return code.lower() if LOCALE.fullmatch(code) and f"{original}.{extension}" in paths else ""

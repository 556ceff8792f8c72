"""Tells the language and the version of the built pages that have no source to say them."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ..pages.page import Page

_NEWEST = ("stable", "latest", "current")
_UNRELEASED = ("dev", "main", "master", "next")
_VERSION = re.compile(rf"v?\d+(?:\.(?:\d+|x))+|v\d+|{'|'.join(_NEWEST + _UNRELEASED)}")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_VERSION_DEPTH = 2
"""A version's folder stands at the top, or under a language or one other folder."""


def with_editions(
    unsourced: Sequence[Page], sourced: Sequence[Page], languages: Mapping[str, str], main: str
) -> list[Page]:
    """`languages` has each URL's `<html lang>`, and `main` is the config's language."""
    known: dict[str, set[str]] = defaultdict(set)
    for page in sourced:
        for folder in _folders(page.url):
            known[folder].add(page.edition)
    spoken = {url: _language_folder(url, language) for url, language in languages.items()}
    if all(spoken[url] for url in spoken if url != "/"):  # No language lies at the root.
        folders = sorted({*spoken.values()} - {""}, key=lambda name: (name[:2] != main[:2], name))
        spoken = {url: "" if [name] == folders[:1] else name for url, name in spoken.items()}
    versions = _versions([page.url for page in unsourced])

    def placed(page: Page) -> Page:
        nearest = next((known[folder] for folder in _folders(page.url) if folder in known), set())
        if len(nearest) == 1:
            return page._replace(edition=min(nearest))
        version, canonical, age = versions.get(page.url, ("", "", 0))
        edition = " ".join(filter(None, (spoken[page.url], version)))
        return page._replace(edition=edition, canonical=canonical, age=age)

    return list(map(placed, unsourced))


def fallbacks(source_of: Mapping[str, Page], languages: Mapping[str, str]) -> dict[str, Page]:
    """A source for each page that stands in for a missing translation: that of the original.

    `languages` has the `<html lang>` of each page with no source of its own.
    """
    originals = dict(source_of)
    for url, page in source_of.items():
        if not page.edition and _LANGUAGE.fullmatch(top := url.split("/")[1]):
            originals.setdefault(url.removeprefix(f"/{top}"), page)  # `/en/a/` is `/a/`.
    found = {}
    for url, language in languages.items():
        folder = _language_folder(url, language)
        if folder and (main := originals.get(url.removeprefix(f"/{folder}"))):
            edition = f"{folder} {main.edition}".strip()
            canonical = main.canonical and f"{folder} {main.canonical}"
            found[url] = main._replace(edition=edition, canonical=canonical, links=())
    return found


def _folders(url: str) -> Iterator[str]:
    """The folders that a URL lies in, the nearest first and without the root."""
    while (url := posixpath.dirname(url)) != "/":
        yield url


def _language_folder(url: str, language: str) -> str:
    """The top folder of a URL, if it is named for the page's language."""
    top, slash, _ = url[1:].partition("/")
    first, second = (re.split("[-_]", name.lower())[0] for name in (top, language))
    return top if slash and first == second and _LANGUAGE.fullmatch(top) else ""


def _versions(urls: Sequence[str]) -> dict[str, tuple[str, str, int]]:
    """For each URL in a version's folder: its edition, its URL without that, and its age."""
    split: dict[str, tuple[str, str]] = {}
    for url in urls:
        parts = url.split("/")
        for at, name in enumerate(parts[:-1][: _VERSION_DEPTH + 1]):
            if _VERSION.fullmatch(name):
                split[url] = name, "/".join(parts[:at] + parts[at + 1 :])
                break
    copies = Counter([*urls, *(rest for _, rest in split.values())])
    # Folders such as `releases/1.0/` hold one page each, and mirror nothing.
    mirrored = Counter(name for name, rest in split.values() if copies[rest] > 1)
    names = sorted((name for name in mirrored if mirrored[name] > 1), key=_newness, reverse=True)
    if not {rest for name, rest in split.values() if name in names}.isdisjoint(urls):
        names.insert(0, "")  # The current version has no folder.
    found = {
        url: (name if name != names[0] else "", rest, names.index(name))
        for url, (name, rest) in split.items()
        if name in names
    }
    current = {rest for _, rest, _ in found.values()}.intersection(urls)
    return {url: ("", url, 0) for url in current} | found


def _newness(name: str) -> tuple[int, list[int], str]:
    rank = len(_NEWEST) - _NEWEST.index(name) if name in _NEWEST else -(name in _UNRELEASED)
    return rank, [int(number) for number in re.findall(r"\d+", name)], name

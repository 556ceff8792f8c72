"""Each fixture is read as its real generator built it. benchmarks/conformance.py records that."""

import json
import re

import pytest

from sites.reading import read_site
from support import FIXTURES

RECORDED = sorted(file.stem for file in (FIXTURES / "generators").glob("*.json"))
# Built, but the author has taken them out of search.
UNSEARCHED = {
    "docusaurus": {"/manual/nightly/unlisted"},
    "mdbook": {"/legal.html"},
    "mkdocs": {"/legal"},
    "starlight": {"/legal"},
    "vitepress": {"/legal.html"},
}
# Built from another language's page, for want of a translation.
UNTRANSLATED = {"docusaurus": "/fr/", "starlight": "/en/"}
# In the built page, but withheld from search or added by the theme.
NOT_OURS = {"mkdocs": {"secret", "terms", "paragraph", "box"}}


def served(url):
    """A URL as a static host takes it."""
    return url.removesuffix("index.html").rstrip("/")


@pytest.fixture(params=RECORDED)
def site(request):
    name = request.param
    root = (FIXTURES / "generators" / name).resolve()
    pages = read_site(root).pages.values()
    ours = {served(page.url): page for page in pages if not page.hidden}
    record = json.loads(root.with_suffix(".json").read_text("utf-8"))
    return name, ours, {served(url): built for url, built in record["pages"].items()}


def test_the_pages_are_those_that_are_built(site):
    name, ours, built = site
    assert ours.keys() - built.keys() == set()
    copies = UNTRANSLATED.get(name, ())
    missing = {url for url in built.keys() - ours.keys() if not f"{url}/".startswith(copies)}
    assert missing == UNSEARCHED.get(name, set())


def test_a_title_is_one_that_the_reader_sees(site):
    _, ours, built = site
    for url, page in ours.items():
        assert page.title in [re.split(r" [|-] Kiln", title)[0] for title in built[url]["titles"]]


def test_the_anchors_are_those_of_the_built_page(site):
    name, ours, built = site
    withheld = {"mkdocs": ["legal"]}.get(name, [])
    for url, page in ours.items():
        expected = [anchor for anchor in built[url]["anchors"] if anchor not in withheld]
        assert [section.anchor for section in page.sections if section.anchor] == expected


def test_the_words_are_those_of_the_built_page(site):
    name, ours, built = site
    for url, page in ours.items():
        text = " ".join(f"{section.heading} {section.text}" for section in page.sections)
        words = set(re.findall(r"[^\W_]+", text.lower()))
        theirs = set(built[url]["words"].split())
        assert words - theirs == set(), url
        added = NOT_OURS.get(name, set()) | set(
            " ".join([page.title, *page.aliases]).lower().split()
        )
        assert theirs - words - added == set(), url

"""A site is stemmed in the language that its generator's config gives."""

import pytest

import chops_engine
from editor import editing
from support import KEYWORD, cases, commit, page, run, write

GERMAN = "theme: {language: de}"
SITE = {
    **KEYWORD,
    "mkdocs.yml": GERMAN,
    "docs/a.md": page("Garten", "Die Regenwasserpumpe steht im Keller."),
    "docs/b.md": page("Ofen", "Running ovens"),
    "fixtures/queries.toml": cases(("Pumpe", "docs/a.md")),
}


def found(site, query):
    return [result.path for result in site.search(query)]


def test_a_setting_beats_the_language_of_the_site(root):
    with chops_engine.open_site(write(root, SITE)) as site:
        assert found(site, "Pumpe") == ["docs/a.md"]
    with chops_engine.open_site(root, language="en") as site:
        assert found(site, "Pumpe") == []


@pytest.mark.parametrize("language", ["ja", "xx"])
def test_a_language_with_no_stemmer_keeps_that_for_english(root, language):
    with chops_engine.open_site(write(root, SITE)) as site:
        write(root, {"mkdocs.yml": f"theme: {{language: {language}}}"})
        site.refresh()
        assert (found(site, "Pumpe"), found(site, '"ovens" runs')) == ([], ["docs/b.md"])


def test_an_old_revision_keeps_its_language(root):
    commit(write(root, SITE))
    write(root, {"mkdocs.yml": "site_name: A"})
    assert run(root, "eval", "--against", "HEAD").exit_code == 1


async def test_the_editor_follows_the_language(root):
    async with editing(write(root, SITE | {"mkdocs.yml": "site_name: A"})) as editor:
        assert await editor.search("Pumpe") == []
        write(root, {"mkdocs.yml": GERMAN})
        await editor.comes_to_find("Pumpe", ["docs/a.md"])

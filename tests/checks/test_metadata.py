"""Findings ask only for the front matter that a site can use."""

import pytest

from chops_engine.checks.metadata import page_findings
from support import open_workspace, page, write

BARE = "# Clay\n\nText.\n"
BOTH = {"missing-description", "missing-tags"}


def findings(root, files):
    workspace = open_workspace(write(root, files), stage="keyword")
    pages, require = workspace.catalog.pages, workspace.settings.require
    return sorted(page_findings(pages, workspace.layout, require))


def codes(root, files):
    return {finding.code for finding in findings(root, files)}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.md": BARE}, BOTH),
        ({"a.md": page("A", description=" ", tags=[])}, BOTH),
        ({"a.md": page("A", description=None, tags=None, draft=True)}, set()),
        ({"book.toml": "", "src/a.md": BARE}, set()),
        ({"mkdocs.yml": "", "docs/a.md": BARE}, {"missing-description"}),
        ({"mkdocs.yml": "plugins: {tags: {}}", "docs/a.md": BARE}, BOTH),
        ({"hugo.toml": "", "content/a.md": BARE}, {"missing-description"}),
        ({"hugo.toml": 'taxonomies.tag = "tags"', "content/a.md": BARE}, BOTH),
        ({"docusaurus.config.js": "", "docs/tags.yml": "", "docs/a.md": BARE}, BOTH),
        ({"zola.toml": 'taxonomies = [{name = "tags"}]', "content/a.md": BARE}, BOTH),
    ],
)
def test_what_a_site_asks_for(root, files, expected):
    assert codes(root, files) == expected


@pytest.mark.parametrize(("tagged", "pages", "asked"), [(1, 10, 9), (1, 11, 0), (3, 30, 27)])
def test_tags_are_asked_for_once_a_tenth_of_the_pages_have_them(root, tagged, pages, asked):
    files = {f"docs/{n}.md": page(str(n), tags=["a"] * (n < tagged)) for n in range(pages)}
    found = findings(root, files | {"mkdocs.yml": ""})
    assert [finding.code for finding in found] == ["missing-tags"] * asked


@pytest.mark.parametrize("tags", ["\n  - a\n  - b", " [a, b]", " a, b"])
def test_every_way_to_write_tags_counts(root, tags):
    assert codes(root, {"a.md": f"---\ndescription: A.\ntags:{tags}\n---\n"}) == set()


@pytest.mark.parametrize(
    ("require", "files", "expected"),
    [
        ("[]", {"a.md": BARE}, set()),
        ('["tags"]', {"a.md": BARE}, {"missing-tags"}),
        ('["description", "tags"]', {"book.toml": "", "src/a.md": BARE}, BOTH),
        ('["tags"]', {"zola.toml": "", "content/_index.md": BARE}, set()),
    ],
)
def test_require_overrides_all_but_what_would_break_the_build(root, require, files, expected):
    assert codes(root, files | {"chops-lsp.toml": f"require = {require}"}) == expected


def test_a_repository_s_own_files_are_asked_nothing(root):
    names = ["README.md", "lib/readme.md", "CHANGELOG.md", "CODE_OF_CONDUCT.md", "README.de.md"]
    found = findings(root, dict.fromkeys([*names, "security.md"], BARE))
    assert {finding.path for finding in found} == {"security.md"}


def test_a_readme_that_is_a_site_s_index_page_is_asked(root):
    assert codes(root, {"mkdocs.yml": "", "docs/README.md": BARE}) == {"missing-description"}


def test_duplicates_point_at_their_line_and_at_each_other(root):
    files = {"a.md": page("Clay"), "b.md": page("CLAY", description="Other."), "c.md": page("C")}
    files["d.md"] = page("D", description="About C.")
    assert [(f.path, f.line, f.code, f.related[0].path) for f in findings(root, files)] == [
        ("a.md", 2, "duplicate-title", "b.md"),
        ("b.md", 2, "duplicate-title", "a.md"),
        ("c.md", 3, "duplicate-description", "d.md"),
        ("d.md", 3, "duplicate-description", "c.md"),
    ]


@pytest.mark.parametrize("copy", ["fr/a.md", "a.fr.md", "v1.2/a.md"])
def test_a_translation_or_version_is_no_duplicate(root, copy):
    assert codes(root, {"a.md": page("A"), copy: page("A")}) == set()


def test_an_inherited_description_is_neither_missing_nor_a_duplicate(root):
    files = {f"content/{name}.md": page(name, description=None) for name in "ab"}
    assert codes(root, files | {"hugo.toml": 'cascade.description = "Shared."'}) == set()

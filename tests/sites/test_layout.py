"""What a layout makes of a site's config: its problems, its language and its inputs."""

import pytest

from chops_engine.sites.layout import detect
from chops_engine.storage.disk import Disk
from support import write


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"mkdocs.yml": "- a list"}, ("mkdocs.yml", 1)),
        ({"mkdocs.yml": "a: b\nINHERIT: gone.yml"}, ("mkdocs.yml", 2)),
        ({"mkdocs.yml": "INHERIT: ../above.yml"}, ("mkdocs.yml", 1)),
        ({"mkdocs.yml": "a: b\nexclude_docs:\n  drafts: all"}, ("mkdocs.yml", 2)),
        (
            {"doc/mkdocs.yml": "plugins: [meta]", "doc/docs/a/.meta.yml": "a: b\nsearch: [x"},
            ("doc/docs/a/.meta.yml", 2),
        ),
        ({"mkdocs.yml": "INHERIT: mkdocs.yml"}, ("mkdocs.yml", 1)),
        ({"mkdocs.yml": "INHERIT: a.yml", "a.yml": "\na: [b"}, ("a.yml", 2)),
        (
            {"hugo.toml": "", "config/production/hugo.toml": "a = b"},
            ("config/production/hugo.toml", 1),
        ),
        ({"docusaurus.config.js": "", "versions.json": "[1"}, ("versions.json", 1)),
        ({".vitepress/config.js": "x = {\n  srcExclude: ['a',\n}"}, (".vitepress/config.js", 2)),
        (
            {".vitepress/config.js": f"x = {{srcExclude: ['{'*a' * 30}']}}"},
            (".vitepress/config.js", 1),
        ),
    ],
)
def test_a_config_that_cannot_be_applied_is_a_problem(root, files, place):
    (problem,) = detect(Disk(write(root, files)), None).problems
    assert (problem.path, problem.line, problem.code) == (*place, "bad-config")


def test_brackets_in_a_regular_expression_are_no_problem(root):
    config = "const a = /[(]/;\nexport default {srcDir: 'text'}"
    assert not detect(Disk(write(root, {".vitepress/config.js": config})), None).problems


@pytest.mark.parametrize(
    ("marker", "config", "language"),
    [
        ("hugo.toml", "languageCode = 'de-DE'", "de-DE"),
        ("hugo.toml", "languageCode = 'en-us'\ndefaultContentLanguage = 'de'", "de"),
        ("mkdocs.yml", "theme: {locale: de}", "de"),
        ("_config.yml", "lang: de", "de"),
        (".vitepress/config.js", "export default {lang: 'de'}", "de"),
        (".vitepress/config.js", "export default {locales: {de: {lang: 'de'}}}", "en"),
    ],
)
def test_a_layout_knows_the_language_of_its_site(root, marker, config, language):
    assert detect(Disk(write(root, {marker: config})), None).language == language


def test_a_layout_knows_which_changes_matter(root):
    files = {"site/mkdocs.yml": "INHERIT: ../shared/base.yml", "shared/base.yml": "", "a.md": ""}
    layout = detect(Disk(write(root, files)), None)
    matter = ["site/mkdocs.yml", "shared/base.yml", "shared", "hugo.toml", "docs/book.toml"]
    assert all(map(layout.depends_on, matter))
    assert not any(map(layout.depends_on, ["a.md", "b.md", "site/docs/a.md", "shared/other.yml"]))


def test_new_folder_settings_matter_to_a_layout_that_checks_them(root):
    layout = detect(Disk(write(root, {"mkdocs.yml": "plugins: [meta]", "docs/a.md": ""})), None)
    write(root, {"docs/b/.meta.yml": "["})
    assert layout.depends_on("docs/b/.meta.yml") and layout.depends_on("docs/b")
    assert not layout.depends_on("docs/a.md")

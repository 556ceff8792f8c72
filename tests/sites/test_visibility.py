"""Whether a page is published, and where, under each config."""

import pytest

from sites.reading import PLACES, SOON, read_site
from support import page

DOCS = "x = {docs: {%s}}"
I18N = "plugins:\n- i18n:\n    languages: [{locale: en, default: true}, {locale: fr, build: %s}]"
# The config, the page's name and front matter, and its URL, or None if it is not published.
PUBLISHED = [
    ("hugo.toml", "", "a.md", {"date": SOON}, None),
    ("hugo.toml", "buildFuture = true", "a.md", {"date": SOON}, "/a/"),
    ("hugo.toml", "buildDrafts = true", "a.md", {"draft": True}, "/a/"),
    ("hugo.toml", "buildExpired = true", "a.md", {"expiryDate": "2001-01-01"}, "/a/"),
    ("hugo.toml", 'frontmatter.publishDate = ["live"]', "a.md", {"live": SOON}, None),
    ("hugo.toml", 'disableKinds = ["section"]', "a/_index.md", {}, None),
    ("hugo.toml", 'disableLanguages = ["fr"]\n[languages.fr]', "a.fr.md", {}, None),
    (
        "hugo.toml",
        '[[module.mounts]]\nsource = "content"\ntarget = "content"\nexcludeFiles = "**.wip.md"',
        "a/b.wip.md",
        {},
        None,
    ),
    ("zola.toml", 'ignored_content = ["*/wip/*"]', "wip/a/b.md", {}, None),
    ("zola.toml", 'ignored_content = ["wip/*"]', "wip/a.md", {}, "/wip/a/"),
    ("mkdocs.yml", I18N % "true", "a.fr.md", {}, "/fr/a/"),
    ("mkdocs.yml", I18N % "false", "a.fr.md", {}, None),
    ("mkdocs.yml", I18N % "true" + "\n    docs_structure: folder", "en/a.md", {}, "/a/"),
    ("mkdocs.yml", "plugins: [exclude: {regex: ['(?!keep).*wip']}]", "wip.md", {}, None),
    (
        "mkdocs.yml",
        "plugins: [blog: {blog_dir: ., post_url_format: '{categories}/{date}/{file}',"
        " post_url_date_format: yy/M}]",
        "posts/a.md",
        {"date": "2024-03-01", "categories": ["Red clay"]},
        "/red-clay/24/3/a/",
    ),
    ("docusaurus.config.js", DOCS % "includeCurrentVersion: false", "a.md", {}, None),
    ("docusaurus.config.js", DOCS % "include: ['b/**']", "a.md", {}, None),
    ("docusaurus.config.js", DOCS % "exclude: [...usual, 'b.md']", "_a.md", {}, None),
    ("docusaurus.config.js", "x = {docs: false}", "../src/pages/a.md", {}, "/a"),
    ("astro.config.mjs", "x = {build: {format: 'file'}}", "a.md", {}, "/a.html"),
    ("_config.yml", "collections_dir: c", "c/_posts/2020-01-02-a.md", {}, "/2020/01/02/a.html"),
    ("book.toml", "build.use-default-preprocessors = false", "README.md", {}, "/README.html"),
    (
        ".vitepress/config.js",
        r"x = {rewrites: {':n(\d+)-:p.md': ':p.md'}}",
        "1-a.md",
        {},
        "/a.html",
    ),
]


@pytest.mark.parametrize(("marker", "config", "name", "front", "url"), PUBLISHED)
def test_the_config_decides_what_is_published_and_where(root, marker, config, name, front, url):
    path = (PLACES.get(marker, "") + name).replace("docs/../", "")
    parsed = read_site(root, {marker: config, path: page("A", **front)}).pages[path]
    assert (None if parsed.hidden else parsed.url) == url


def test_narrowing_the_content_keeps_what_the_site_hides(root):
    files = {"mkdocs.yml": "exclude_docs: /a/b.md", "docs/a/b.md": "B", "docs/a/c/d.md": "D"}
    files["docs/.meta.yml"] = "tags: [kiln]"
    pages = read_site(root, files, content="docs/a").pages
    assert pages["docs/a/b.md"].hidden and pages["docs/a/c/d.md"].tags == ["kiln"]

"""What a page is called, what it says, and whether it is published, under each config."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import chops_engine
from chops_engine.pages.page import HEADER, ROW
from chops_engine.sites.layout import detect
from chops_engine.storage.disk import Disk
from chops_engine.storage.tree import StoredTree
from sites.reading import read_site, read_tree, text_of
from support import FIXTURES, KEYWORD, page, run_json, write

PLACES = {
    "hugo.toml": "content/",
    "zola.toml": "content/",
    "mkdocs.yml": "docs/",
    "docusaurus.config.js": "docs/",
    "astro.config.mjs": "src/content/docs/",
    "book.toml": "src/",
}


def read(root, marker, text, config="", name="a.md"):
    path = PLACES.get(marker, "") + name
    return read_site(root, {marker: config, path: text}).pages[path]


VAULT = ".obsidian/app.json"
BLACKFRIDAY = 'markup.goldmark.parser.autoHeadingIDType = "blackfriday"'
TOC = "markdown_extensions:\n- toc:\n    slugify: !!python/"
ANCHORS = [
    ("zola.toml", "", "Café 日本 & C++", "cafe-ri-ben-c"),
    ("zola.toml", "", "2. Use `a_b`", "2-use-a-b"),
    ("zola.toml", 'slugify.anchors = "safe"', "Café 日本", "Café_日本"),
    ("hugo.toml", BLACKFRIDAY, "A pod's `dns.policy`", "a-pod-s-dns-policy"),
    ("hugo.toml", "", 'Since {{% version "a" %}}', ""),
    ("mkdocs.yml", TOC + "name:markdown.extensions.toc.slugify_unicode", "Café 日本", "café-日本"),
    ("mkdocs.yml", TOC + "object/apply:pymdownx.slugs.slugify {}", "Café & Tea", "Café--Tea"),
    ("mkdocs.yml", "plugins: [mkdocstrings]", "Use [`Field`][a.Field]", "use-field"),
    ("docusaurus.config.js", "", r"Named \{#my-id}", "my-id"),
    (VAULT, "", "Red clay", "Red+clay"),
    ("notes.txt", "", "GET /users/{id}", "get-usersid"),
    ("notes.txt", "", "Write `{#id}`", "write-id"),
]


@pytest.mark.parametrize(("marker", "config", "heading", "anchor"), ANCHORS)
def test_anchor(root, marker, config, heading, anchor):
    assert read(root, marker, f"## {heading}\n\nText.", config).sections[0].anchor == anchor


@pytest.mark.parametrize("marker", ["mkdocs.yml", "docusaurus.config.js"])
@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Path <small>Trail</small> { id=path }", "Path Trail"),
        (r"\[array&lt;string&gt;]", "[array<string>]"),
        (r"Vec\<T> and \{a}", "Vec<T> and {a}"),
        ("![logo](a.png) :material-fire: Hot {: .wide #hot }", "Hot"),
        ("GET /users/{id}", "GET /users/{id}"),
    ],
)
def test_a_heading_is_what_the_reader_sees(root, marker, typed, shown):
    assert read(root, marker, f"## {typed}").sections[0].heading == shown


@pytest.mark.parametrize(
    ("marker", "path", "shown"),
    [
        ("mkdocs.yml", "docs/a.md", "Warmwasser & Co ?a&copy"),
        ("_config.yml", "a.md", "Warmwasser & Co ?a&copy"),
        ("hugo.toml", "content/a.md", "Warm&shy;wasser &amp;&nbsp;Co ?a&copy"),
    ],
)
def test_entities_in_a_title_count_unless_the_generator_escapes_them(root, marker, path, shown):
    files = {marker: "", path: page("Warm&shy;wasser &amp;&nbsp;Co ?a&copy")}
    found = read_site(root, files).pages[path]
    assert (found.title, found.description) == (shown, f"About {shown}.")


def test_a_later_section_named_like_its_page_keeps_its_anchor(root):
    text = "# Start\n\nHello.\n\n## Install\n\nUse pip.\n\n## Start\n\nRun serve."
    write(root, {"mkdocs.yml": "nav: [{Install: a.md}]", "docs/a.md": text})
    with chops_engine.open_site(root, stage="keyword") as site:
        anchors = [site.search(query)[0].anchor for query in ("hello", "pip", "serve")]
    assert anchors == ["", "install", "start_1"]


RUBY = "<ruby>図<rp>(</rp><rt>と</rt><rp>)</rp>書<rt>しょ</rt>館<rt>かん</ruby>"
TEXTS = [
    ("notes.txt", "Warm&shy;wasser\xadspeicher", "Warmwasserspeicher"),
    ("notes.txt", f"{RUBY}へ", "図書館へ"),
    ("notes.txt", f"<p>\n{RUBY}へ Warm<wbr>wasser\n</p>", "図書館へ Warmwasser"),
    ("notes.txt", f"<P>{RUBY.upper()}</P>", "図書館"),
    ("notes.txt", "<p>H<sub>2</sub>O <span class='cap'>T</span>he</p>", "H2O The"),
    ("notes.txt", "<div><a href='a'>One</a><a href='b'>Two</a></div>", "One Two"),
    ("notes.txt", "A <span data-pagefind-ignore>x <span>y</span> z</span> B", "A B"),
    ("notes.txt", "A `<i data-search-exclude>` B", "A <i data-search-exclude> B"),
    ("notes.txt", "A <img data-chops-ignore src='a'> B", "A B"),
    ("mkdocs.yml", "A **x**{ data-search-exclude } B", "A B"),
    ("mkdocs.yml", "A\n\n``` { .sh data-search-exclude }\nx\n```", "A"),
    ("mkdocs.yml", "## A\n## X {: data-search-exclude }\n[x](x.md)\n## B", "A B"),
    ("docusaurus.config.js", "<head>\n  <title>x</title>\n</head>\n\nA", "A"),
    ("_config.yml", "A {% if false %}x{% if a %}y{% else %}z{% endif %}{% endif %} B", "A B"),
    ("_config.yml", "{% raw %}`{% comment %}`{% endraw %} B", "{% comment %} B"),
    (VAULT, "A %% 50% x %% B %%x\n\ny%% C `%%` D", "A B C %% D"),
    ("_config.yml", "<div>\n  <p>A</p>\n\n    <p>B</p>\n</div>\n\n    <p>", "A B <p>"),
    ("_config.yml", "[A]({{ site.repository }}/issues/{{ n }}) `[B]({{ c }})`", "A [B]({{ c }})"),
    ("mkdocs.yml", "<!-- x -->\n\n:   `#!css a` ![B](b.png){ align=right width=3 }", "a B"),
    ("hugo.toml", "Write 5%% or 6%%.", "Write 5%% or 6%%."),
]


@pytest.mark.parametrize(("marker", "source", "text"), TEXTS)
def test_text_is_what_the_site_shows_and_searches(root, marker, source, text):
    parsed = read(root, marker, f"---\n---\n{source}")
    assert (text_of(parsed), parsed.links) == (text, [])


@pytest.mark.parametrize(
    ("table", "last_line"),
    [
        ("| Cone | Heat |\n|-|-|\n| six | very hot |", 3),
        ("<table>\n<tr><th>Cone</th><th>Heat</th></tr>\n<tr>\n<td>six</td>\n"
         "<td>\n<p>very</p>\nhot</td>\n</tr>\n</table>", 4),
    ],
)  # fmt: skip
def test_a_table_keeps_its_header_and_cells(root, table, last_line):
    (section,) = read(root, "notes.txt", table).sections
    assert (section.kinds, section.text) == (HEADER + ROW, "Cone | Heat\nsix | very hot")
    assert (section.lines[-1], section.defined) == (last_line, "six")


def test_a_vault_is_searched_by_its_properties(root):
    note = "---\ncssclasses: [wide]\nguide: Marrowby Quill\nsee: ['[[Tarn]]']\n---\n# Walk\n"
    write(root, KEYWORD | {VAULT: "{}", "Walk.md": note, "Other.md": "A wide path."})
    assert [r["path"] for r in run_json(root, "search", "Marrowby")["results"]] == ["Walk.md"]
    blocks = read_site(root).pages["Walk.md"].sections[0].blocks()
    assert [(b.line, b.text) for b in blocks] == [(3, "guide | Marrowby Quill"), (4, "see | Tarn")]


@pytest.mark.parametrize(
    "front", ["---\ntags: false\n---", "---\ntags: No\n---", "+++\ntags = false\n+++"]
)
def test_false_is_no_tag(root, front):
    assert read(root, "hugo.toml", front).tags == []


@pytest.mark.parametrize(
    ("marker", "front"),
    [
        ("hugo.toml", "---\ntitle: A: B\ndraft: true\n---"),
        ("hugo.toml", '---\ntitle: "A\ndraft: true # for now\n---'),
        ("hugo.toml", "---\ntitle: A\n draft: true\n---"),
        ("hugo.toml", "---\ndraft: true\ntitle: A\n"),
        ("hugo.toml", "---\ntags: [a\ndate: 2999-01-01\n---"),
        ("hugo.toml", '+++\ntitle = A\n[build]\nrender = "never"\n+++'),
        ("hugo.toml", '{\n"title": "A"\n"draft": true\n}'),
        ("zola.toml", "+++\ntitle = “A”\ndraft = true\n+++"),
        ("mkdocs.yml", "---\ntitle: A: B\nsearch:\n  exclude: true\n---"),
        (
            "docusaurus.config.js",
            "---\n" + "".join(f"k{n}: @\n" for n in range(300)) + "draft: true\n---",
        ),
    ],
)
def test_a_draft_with_broken_front_matter_stays_a_draft(root, marker, front):
    assert read(root, marker, f"{front}\n\nText.").hidden


@pytest.mark.parametrize("marker", [*PLACES, "_config.yml", ".vitepress/config.js", VAULT, "a.txt"])
def test_keywords_are_not_tags(root, marker):
    parsed = read(root, marker, page("A", keywords="dark mode, night"))
    assert (parsed.keywords, parsed.tags) == (["dark mode", "night"], ["docs"])


def test_keywords_where_a_generator_keeps_them_elsewhere(root):
    assert read(root, "zola.toml", '+++\n[extra]\nkeywords = ["a"]\n+++').keywords == ["a"]


def test_keywords_are_tags_where_they_are_a_taxonomy(root):
    parsed = read(root, "hugo.toml", page("A", keywords=["a"]), 'taxonomies.keyword = "keywords"')
    assert (parsed.keywords, parsed.tags) == (["a"], ["docs", "a"])


@pytest.mark.parametrize(
    ("text", "title", "aliases"),
    [("---\ntitle: A\n---", "A", ["Label"]), ("# A", "A", ["Label"]), ("## A", "Label", ["A"])],
)
def test_a_nav_label_is_another_name(root, text, title, aliases):
    parsed = read(root, "mkdocs.yml", text, "nav: [Label: a.md]")
    assert (parsed.title, parsed.aliases) == (title, aliases)


@pytest.mark.parametrize(
    ("name", "path", "breadcrumbs"),
    [
        ("hugo", "content/notes/sharp.md", ["Field notes"]),
        ("hugo", "content/notes/_index.md", []),
        ("hugo", "content/log/first.md", ["Log"]),
        ("mkdocs", "pages/guides/First Firing.md", ["Guides"]),
        ("docusaurus", "docs/headings.mdx", ["Studio"]),
        ("docusaurus", "docs/01-guides/cones.md", ["How-to guides"]),
        ("vitepress", "src/en/guides/headings.md", ["Studio"]),
        ("starlight", "src/content/docs/headings.mdx", ["Studio"]),
        ("mdbook", "chapters/headings.md", ["Studio"]),
        ("mdbook", "chapters/guides/red clay.md", ["Guides"]),
    ],
)
def test_breadcrumbs(name, path, breadcrumbs):
    site = read_site((FIXTURES / "generators" / name).resolve())
    assert site.pages[path].breadcrumbs == breadcrumbs


def test_only_the_newest_version_of_a_page_is_found(root):
    text = page("Tunnels", "Dig the tunnel.")
    files = {f"versioned_docs/version-{name}/a.md": text for name in ("1.0", "2.0", "10.0")}
    files |= {"docusaurus.config.js": "", "versions.json": '["10.0", "2.0", "1.0"]'}
    write(root, KEYWORD | files | {"docs/b.md": page("Bridges")})
    found = run_json(root, "search", "Tunnels")["results"]
    assert [result["path"] for result in found] == ["versioned_docs/version-10.0/a.md"]


SOON = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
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


def test_a_page_appears_when_its_date_comes(root, monkeypatch):
    before = read_site(root, {"hugo.toml": "", "content/a.md": page("A", date=SOON)})
    assert read_tree(Disk(root), known=before).pages["content/a.md"].hidden
    monkeypatch.setattr("time.time", lambda: datetime.fromisoformat(SOON).timestamp() + 1)
    assert not read_tree(Disk(root), known=before).pages["content/a.md"].hidden


EDITS = st.tuples(
    st.sampled_from(
        [
            *("content/a/_index.md", "content/a/b/_index.md", "content/a/b/index.md"),
            *("content/a/b/c.md", "content/a/part.md", "part.md"),
        ]
    ),
    st.sampled_from(
        [
            None,
            page("A"),
            page("B", cascade={"draft": True}),
            page("C", '{{% include "part.md" %}}'),
        ]
    ),
) | st.tuples(st.just("hugo.toml"), st.sampled_from(["", "buildDrafts = true"]))


@given(st.lists(EDITS, min_size=5, max_size=12))
def test_a_catalog_that_follows_edits_equals_a_fresh_one(edits):
    files, catalog = {"hugo.toml": ""}, None
    for path, text in edits:
        files = {name: text for name, text in (files | {path: text}).items() if text is not None}
        tree = StoredTree(files, {}, lambda name, files=files: files[name].encode())
        catalog = read_tree(tree, known=catalog)
        assert catalog.pages == read_tree(tree).pages


@pytest.mark.parametrize(
    "link",
    [
        "[B]({{ '/b/' | relative_url }}#part)",
        "[B]({{ site.baseurl }}{% link b.md %})",
        '[B]({{< relref "/b" >}})',
        "[B]\n\n[B]: {{ site.baseurl }}/b/",
    ],
)
def test_a_template_may_give_the_target_of_a_link(root, link):
    parsed = read(root, "_config.yml", f"---\n---\n{link}")
    ((text, routes),) = parsed.links
    assert (text_of(parsed), text, routes.split()[0]) == ("B", "B", "/b")


def test_the_title_of_an_admonition_is_a_block_of_its_own(root):
    (section,) = read(root, ".vitepress/config.js", "::: tip Hot\nWear gloves.\n:::").sections
    assert [(b.line, b.text) for b in section.blocks()] == [(1, "Hot"), (2, "Wear gloves.")]

"""What a page is called and what it says, under each config."""

import pytest

import chops_engine
from chops_engine.pages.page import HEADER, ROW
from sites.reading import PLACES, read_site, text_of
from support import FIXTURES, KEYWORD, page, run_json, write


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

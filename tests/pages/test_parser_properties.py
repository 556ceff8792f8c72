"""Whatever the input, parsing never raises, and what it gives is well formed."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chops_engine.base.strings import decode, normalise
from chops_engine.checks.cases import parse_cases
from chops_engine.pages.dialects import as_commonmark
from chops_engine.pages.withheld import without_withheld
from chops_engine.sites.generators import GENERATORS
from chops_engine.sites.layout import detect
from chops_engine.sites.reader import SiteReader
from chops_engine.storage.disk import Disk
from chops_engine.storage.tree import StoredTree
from support import FIXTURES, page

MARKUP = (
    *("\n", "\n", "\n", "\n\n", "\n\n", " ", "    ", "\t", "word", "two words", "é", "e\u0301"),
    *("検索", "🙂", "\0", "\x0c", "\x85", "\u2028", "\xa0", "\\", "&amp;", "&#10;", "#tag", "|"),
    *(
        "# ",
        "## ",
        "---",
        "+++",
        "===",
        "- ",
        "1. ",
        "> ",
        ": ",
        "- [ ] ",
        "|-|-|",
        "*",
        "**",
        "~~",
    ),
    *("`", "```", "~~~", "[", "]", "[[", "]]", "![", "![[", "](a.md)", "(", ")", "[^a]", "[a]: /b"),
    *("<", ">", "<a", "<div>", "</div>", "<h2>", "<!--", "-->", "<script>", "<Pot ", "/>", '"'),
    *("{", "}", "{{", "}}", "{{< a >}}", "{{< code >}}", "{{< /code >}}", "{% a %}", "{/*", "*/}"),
    *("%%", ":::", ":::tip", "!!! note", '=== "a"', "import a from 'a'", ' title="b\nc"', "[!a]"),
    *("<div data-search-exclude>", "{ data-search-exclude }", "{#a}", "{: #a}", "<rt>", "&shy;"),
    *("<table>", "<td>", "</td>", "</tr>", "{% comment %}", "{% if false %}", "{% endif %}"),
    *("{{< comment >}}", "{{< /comment >}}", "```mdx-code-block", "![[p]]", "![[p#^a]]", "<P />"),
    *("<!--@include: p.md-->", "<<< p.md", "--8<--", '--8<-- "p.md"', "{{#include p.md}}"),
    *("{% include_relative p.md %}", '{{% include "p" %}}', "\nimport P from './p.md'\n\n"),
)
KEYS = (
    *("title", "description", "tags", "slug", "url", "path", "permalink", "date", "id", "draft"),
    *("build", "taxonomies", "categories", "aliases", "cascade", "languages", "permalinks", "nav"),
    *("plugins", "collections", "defaults", "docs", "versions", "rewrites", "exclude", "include"),
    *("module", "mounts", "target", "source", "docs_dir", "srcDir", "INHERIT", "q", "expect"),
    *(
        "blog",
        "i18n",
        "locales",
        "items",
        "sidebar",
        "link",
        "label",
        "files",
        "timezone",
        "keywords",
    ),
    *("ignoreFiles", "srcExclude", "exclude_docs", "markdown_extensions", "toc", "uglyURLs"),
)
SCALARS = (
    None,
    True,
    1.5,
    "",
    "a",
    "/",
    "..",
    "\0",
    ":year/:title",
    "[",
    "a/:b*",
    "2020-13-45",
    "0001-01-01",
    "{a,",
)

MANY = settings(max_examples=400)

pieces = st.sampled_from(MARKUP)
soups = st.lists(pieces, min_size=8, max_size=60).map("".join)
values = st.recursive(
    st.sampled_from(SCALARS),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
    ),
    max_leaves=6,
)
tables = st.dictionaries(st.sampled_from(KEYS), values, min_size=4, max_size=10)


@st.composite
def mangled(draw, texts):
    text = draw(texts)
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(pieces) + text[at + draw(st.integers(0, 2)) :]
    return text


fronts = st.sampled_from(["", page("A"), '+++\ntitle = "A"\n+++\n']) | tables.map(
    lambda table: f"---\n{json.dumps(table)}\n---\n"
)
documents = mangled(st.tuples(fronts, soups).map("".join))
names = st.sampled_from(["a.md", "b/index.mdx", "_posts/2020-01-02-a.md", "blog/posts/a.md"])


def stored(files):
    return StoredTree(dict.fromkeys(files, "stamp"), {}, lambda path: files[path].encode())


def parse(layout, text, name="a.md", partial=""):
    """A page, beside a partial wherever a generator may look for it."""
    path = f"{layout.tops[-1]}/{name}".lstrip("/")
    folders = ("", "parts/", path[: path.rfind("/") + 1])
    files = {f"{folder}p.md": partial for folder in folders}
    return SiteReader(layout, stored(files), files).page(path, normalise(decode(text.encode())))


@pytest.fixture(scope="module")
def layouts():
    folders = sorted(filter(Path.is_dir, (FIXTURES / "generators").resolve().iterdir()))
    found = [detect(Disk(folder), None) for folder in folders]
    assert {type(layout.generator) for layout in found} > {*GENERATORS}
    return found


@MANY
@given(text=documents, partial=soups, name=names)
def test_any_text_gives_a_page_whose_lines_are_in_range(layouts, text, partial, name):
    for parsed in (parse(layout, text, name, partial) for layout in layouts):
        lines = [parsed.title_line, parsed.description_line or 1, parsed.front_matter_end or 1]
        lines += [parsed.problem.line] if parsed.problem else []
        for at, section in enumerate(parsed.sections):
            lines += [section.line, *section.lines]
            count = section.text.count("\n") + bool(section.text)
            assert len(section.kinds) == len(section.lines) == count
            for path, line in (parsed.origin(at, block) for block in (None, *range(count))):
                assert 1 <= line <= (text if path == parsed.path else partial).count("\n") + 1
        assert all(1 <= line <= text.count("\n") + 1 for line in lines)
        assert parsed.url.startswith("/") and parsed.title


@given(text=documents, partial=soups)
def test_windows_text_reads_as_clean_text(layouts, text, partial):
    saved = ["\ufeff" + each.replace("\n", "\r\n") for each in (text, partial)]
    for layout in layouts:
        assert parse(layout, saved[0], partial=saved[1]) == parse(layout, text, partial=partial)


@MANY
@given(text=soups, mdx=st.booleans())
def test_no_rewriting_moves_a_line(layouts, text, mdx):
    rewritten = [as_commonmark(text, mdx), without_withheld(text)]
    rewritten += [layout.generator.prepare(text) for layout in layouts]
    assert {each.count("\n") for each in rewritten} == {text.count("\n")}


MARKERS = (
    *("hugo.json", "mkdocs.yml", "_config.yml", "docusaurus.config.js", "astro.config.js"),
    ".vitepress/config.js",
)


@settings(max_examples=200)
@given(config=mangled(tables.map(json.dumps)), front=tables, name=names)
def test_any_site_config_gives_a_layout_inside_the_root(config, front, name):
    for marker in MARKERS:
        layout = detect(stored({marker: config, "src/content/docs/a.md": ""}), None)
        assert not any(top.startswith(("/", "../")) or top == ".." for top in layout.tops)
        if layout.tops:
            assert parse(layout, f"---\n{json.dumps(front)}\n---\n", name).url.startswith("/")


QUERIES = (
    '[[query]]\nq = "a"\nexpect = ["b", \'c\']\n\n[[query]] # d\n"q" = """e"""\nexpect = []\n',
    'query = [{q = "a", expect = ["b"]}, 1]\n',
)


@MANY
@given(text=mangled(st.sampled_from(QUERIES)))
def test_any_queries_file_gives_cases_and_findings_in_range(text):
    cases, problems = parse_cases("queries.toml", text, True)
    lines = [problem.line for problem in problems]
    lines += [line for case in cases for line in (case.first_line, case.line, case.last_line)]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)

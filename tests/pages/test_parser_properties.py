"""Seeded random input: parsing never raises, and what it gives is well formed."""

import json
import random
from pathlib import Path

import pytest

from chops_engine.base.strings import decode, normalise
from chops_engine.checks.cases import parse_cases
from chops_engine.pages.dialects import as_commonmark
from chops_engine.sites.generators import GENERATORS
from chops_engine.sites.layout import detect
from chops_engine.sites.reader import SiteReader
from chops_engine.storage.disk import Disk
from chops_engine.storage.tree import StoredTree
from support import FIXTURES, page

SEEDS = range(3)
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
)
KEYS = (
    *("title", "description", "tags", "slug", "url", "path", "permalink", "date", "id", "draft"),
    *("build", "taxonomies", "categories", "aliases", "cascade", "languages", "permalinks", "nav"),
    *("plugins", "collections", "defaults", "docs", "versions", "rewrites", "exclude", "include"),
    *("module", "mounts", "target", "source", "docs_dir", "srcDir", "INHERIT", "q", "expect"),
)
SCALARS = (None, True, 1.5, "", "a", "/", "..", "\0", ":year/:title", "[", "a/:b*", "2020-13-45")


def soup(rng):
    return "".join(rng.choices(MARKUP, k=rng.randrange(60)))


def value(rng, depth=0):
    shape = rng.randrange(4) if depth < 3 else 0
    if shape < 2:
        return rng.choice(SCALARS)
    return [value(rng, depth + 1) for _ in range(2)] if shape == 2 else table(rng, depth + 1)


def table(rng, depth=0):
    return {key: value(rng, depth) for key in rng.sample(KEYS, 5 if depth else 12)}


def mangled(rng, text):
    for _ in range(rng.randrange(3)):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(MARKUP) + text[at + rng.randrange(3) :]
    return text


def document(rng):
    fronts = ["", page("A"), '+++\ntitle = "A"\n+++\n', f"---\n{json.dumps(table(rng))}\n---\n"]
    return mangled(rng, rng.choice(fronts) + soup(rng) + " ")


def parse(site, text, name="a.md"):
    path = f"{site.layout.tops[0]}/{name}".lstrip("/")
    return site.page(path, normalise(decode(text.encode())))


@pytest.fixture(scope="module")
def sites():
    folders = sorted(filter(Path.is_dir, (FIXTURES / "generators").resolve().iterdir()))
    layouts = [detect(Disk(folder), None) for folder in folders]
    assert {type(layout.generator) for layout in layouts} > {*GENERATORS}
    return [SiteReader(layout, StoredTree({}, {}, bytes), ()) for layout in layouts]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_text_gives_a_page_whose_lines_are_in_range(sites, seed):
    rng = random.Random(seed)
    for _ in range(1000):
        text = document(rng)
        parsed = parse(rng.choice(sites), text, rng.choice(["a.md", "b/index.mdx"]))
        lines = [parsed.title_line, parsed.description_line or 1, parsed.front_matter_end or 1]
        lines += [parsed.problem.line] if parsed.problem else []
        for section in parsed.sections:
            lines += [section.line, *section.lines]
            count = section.text.count("\n") + bool(section.text)
            assert len(section.kinds) == len(section.lines) == count, text
        assert all(1 <= line <= text.count("\n") + 1 for line in lines), text
        assert parsed.url.startswith("/") and parsed.title, text


@pytest.mark.parametrize("seed", SEEDS)
def test_windows_text_reads_as_clean_text(sites, seed):
    rng = random.Random(seed)
    for _ in range(200):
        site, text = rng.choice(sites), document(rng)
        assert parse(site, "\ufeff" + text.replace("\n", "\r\n")) == parse(site, text), text


@pytest.mark.parametrize("seed", SEEDS)
def test_rewriting_a_dialect_moves_no_line(seed):
    rng = random.Random(seed)
    for _ in range(2000):
        text = soup(rng)
        assert as_commonmark(text, rng.random() < 0.5).count("\n") == text.count("\n"), text


@pytest.mark.parametrize("seed", SEEDS)
def test_any_site_config_gives_a_layout_inside_the_root(root, seed):
    rng = random.Random(seed)
    markers = ["hugo.json", "mkdocs.yml", "_config.yml", "docusaurus.config.js", "astro.config.js"]
    (root / ".vitepress").mkdir()
    for _ in range(150):
        config = root / rng.choice([*markers, ".vitepress/config.js"])
        config.write_bytes(mangled(rng, json.dumps(table(rng), indent=1)).encode())
        layout = detect(Disk(root), None)
        config.unlink()
        assert not any(top.startswith(("/", "../")) or top == ".." for top in layout.tops)
        if layout.tops:
            assert parse(SiteReader(layout, Disk(root), ()), page("A")).url.startswith("/")


@pytest.mark.parametrize("seed", SEEDS)
def test_any_queries_file_gives_cases_and_findings_in_range(seed):
    rng = random.Random(seed)
    tables = (
        '[[query]]\nq = "a"\nexpect = ["b", \'c\']\n\n[[query]] # d\n"q" = """e"""\nexpect = []\n'
    )
    for _ in range(1000):
        text = mangled(rng, rng.choice([tables, 'query = [{q = "a", expect = ["b"]}, 1]\n']))
        cases, problems = parse_cases("queries.toml", text, True)
        lines = [problem.line for problem in problems]
        lines += [line for case in cases for line in (case.first_line, case.line, case.last_line)]
        assert all(1 <= line <= text.count("\n") + 1 for line in lines), text

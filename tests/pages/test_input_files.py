"""Queries files and config, as people save them."""

import unicodedata

import pytest

from chops_engine.checks.cases import load_suite
from chops_engine.config.settings import Settings, resolve
from chops_engine.storage.disk import Disk
from support import open_workspace, page, write

QUERIES = '[[query]]\nq = "crème"\nexpect = ["a.md"]\nkind = "exact"\n'
SAVED = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no last line break": str.rstrip,
    "single quotes": lambda text: text.replace('"', "'"),
}


def suite(root, text):
    return load_suite(Settings(root), Disk(write(root, {"fixtures/queries.toml": text})).read)


@pytest.mark.parametrize("form", SAVED)
def test_queries_read_alike_however_saved(root, form):
    cases, problems, _ = suite(root, SAVED[form](QUERIES))
    read = [(c.q, c.expect, c.kind, c.line, c.entries[0].line) for c in cases]
    assert (read, problems) == ([("crème", ("a.md",), "exact", 2, 3)], [])


@pytest.mark.parametrize("form", SAVED)
def test_config_reads_alike_however_saved(root, form):
    files = {"chops-lsp.toml": 'exclude = ["b.md"]\n', "mkdocs.yml": 'docs_dir: "text"\nx: y\n'}
    write(root, {name: SAVED[form](text) for name, text in files.items()})
    write(root, {"text/a.md": page("A"), "text/b.md": page("B")})
    assert list(open_workspace(root, stage="keyword").catalog.pages) == ["text/a.md"]


def test_inline_cases_and_a_lone_expect(root):
    text = 'query = [\n  { q = "a", expect = "a.md" },\n  { q = "b", expect = [], kind = "" },\n]'
    assert [(c.q, c.expect, c.kind, c.line) for c in suite(root, text).cases] == [
        ("a", ("a.md",), "unlabelled", 2),
        ("b", (), "unlabelled", 3),
    ]


SLIPS = [
    ("a = “b”", "curly quotes"),
    ('a =\xa0"b"', "no-break space"),
    ("```toml", "Markdown fence"),
    ('a = "docs\\guide.md"', "backslash"),
    ('a = "b\nc = 1', "closing quote"),
    ("a = b", "needs quotes"),
    ("a." * 99 + "b = 1", "64 levels"),
    ('a = "é"'.encode("cp1252"), "not UTF-8"),
]


@pytest.mark.parametrize(("line", "cause"), SLIPS)
def test_a_slip_is_named_with_its_file_and_line(root, line, cause):
    text = b"# First.\n" + (line if isinstance(line, bytes) else line.encode()) + b"\n"
    _, problems = resolve(root, Disk(write(root, {"chops-lsp.toml": text})).read, {})
    problems += suite(root, text).problems
    assert [(f.path, f.line, f.code, cause in f.message) for f in problems] == [
        ("chops-lsp.toml", 2, "bad-config", True),
        ("fixtures/queries.toml", 2, "bad-queries", True),
    ]


@pytest.mark.parametrize(
    ("case", "line", "cause"),
    [
        ('[[query]]\nq = "a"\nexpects = []', 7, "'expects'"),
        ("[[query]]\nexpect = []", 5, "no 'q'"),
        ("[[query]]\nq = 404\nexpect = []", 6, "must be a string"),
        ('[[query]]\nq = "a"\nexpect = [1]', 7, "as strings"),
        (f'[[query]]\nq = "{"a" * 1001}"\nexpect = []', 6, "1,000 characters"),
        ('[[queries]]\nq = "a"\nexpect = []', 5, "[[query]]"),
    ],
    ids=["misspelt", "no q", "number", "not pages", "too long", "wrong table"],
)
def test_one_bad_case_leaves_the_others(root, case, line, cause):
    cases, (problem,), _ = suite(root, QUERIES + case)
    assert (len(cases), problem.line) == (1, line)
    assert cause in problem.message


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    "name",
    [
        "docs/Crème 100% C#.md",
        "./docs/Crème 100% C#.md ",
        "docs\\Crème 100% C#.md",
        unicodedata.normalize("NFD", "docs/Crème 100% C#.md"),
        "/Crème 100% C#/",
        "/Cr%C3%A8me%20100%25%20C%23",
        "https://example.org/Cr%C3%A8me%20100%25%20C%23/index.html#top",
    ],
)
def test_the_ways_to_name_a_page(root, form, name):
    path = unicodedata.normalize(form, "docs/Crème 100% C#.md")
    write(root, {"mkdocs.yml": "", path: page("Wanted"), "docs/other.md": page("Other")})
    assert open_workspace(root, stage="keyword").catalog.names.find(name).title == "Wanted"


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("https://example.org/tool/guide/", "Guide"),
        ("/tool/guide", "Guide"),
        ("/guide/", "Guide"),
        ("https://example.org/tool/", "Home"),
        ("/toolbox/", "Toolbox"),
        ("/other/guide/", None),
    ],
)
def test_a_url_may_start_with_the_sites_base_path(root, name, title):
    files = {"index": "Home", "guide": "Guide", "toolbox": "Toolbox"}
    write(root, {f"docs/{stem}.md": page(text) for stem, text in files.items()})
    write(root, {"mkdocs.yml": "site_url: https://example.org/tool/"})
    found = open_workspace(root, stage="keyword").catalog.names.find(name)
    assert (found and found.title) == title

"""Which pages a built site has, and what their sources add."""

import pytest

from chops_engine.export import reading
from chops_engine.export.built import read_built
from chops_engine.workspace.workspace import Workspace
from support import KEYWORD, page, write

MKDOCS = {"mkdocs.yml": "site_name: Docs\nsite_url: https://example.org/base/\n"}
TEXT = "<p>A sentence that says enough to be worth finding.</p>"


def html(title, body=TEXT, head="", lang="en"):
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{title} - Docs</title>{head}</head>'
        f"<body><main><h1>{title}</h1>{body}</main></body></html>"
    )


@pytest.fixture
def read(root):
    def read(built, source=None):
        write(root, KEYWORD | (source or {}))
        write(root / "site", built)
        return read_built(root / "site", Workspace.open(root))

    return read


def by_url(site):
    return {each.url: each for each in site.pages}


def texts(found):
    return [(section.heading, section.text) for section in found.sections]


def test_the_build_decides_what_exists_and_the_source_adds_to_it(read):
    source = {
        "docs/guide.md": page("Guide", "Unpublished words.", keywords=["howto"], tags=["ops"]),
        "docs/unbuilt.md": page("Unbuilt", "Text."),
    }
    built = {
        "guide/index.html": html("Guide", '<p>Published.</p><h2 id="real">Part</h2>'),
        "api.html": html("API"),
    }
    api, guide = read(built, MKDOCS | source).pages
    assert (guide.path, guide.url, guide.title) == ("docs/guide.md", "/guide/", "Guide")
    assert (guide.tags, guide.keywords) == (["ops"], ["howto"])
    assert texts(guide) == [("", "Published."), ("Part", "")]
    assert guide.sections[1].anchor == "real"
    assert (api.path, api.title) == ("/api.html", "API")


def test_a_title_that_the_build_lacks_is_not_published(read):
    source = MKDOCS | {"docs/a.md": page("Secret name", "Text.")}
    assert read({"a/index.html": html("Old name")}, source).pages[0].title == "Old name"


@pytest.mark.parametrize("place", ["{}/index.html", "{}.html", "base/{}/index.html"])
def test_a_source_keeps_its_page_out_wherever_it_was_built(read, place):
    source = {"docs/a.md": page("A", "Text.", search={"exclude": True}), "docs/b.md": page("B")}
    built = {place.format(name): html(f"Page {name}") for name in "ab"}
    assert [each.path for each in read(built, MKDOCS | source).pages] == ["docs/b.md"]


def test_a_page_that_a_plugin_moved_is_known_by_its_title(read):
    source = {
        "docs/posts/plans.md": page("Plans", "Text.", search={"exclude": True}),
        "docs/posts/a.md": page("The story of this release", "Text.", tags=["news"]),
        "docs/index.md": page("Home", "Text."),
    }
    built = {
        "2020/plans/index.html": html("Plans"),
        "2020/the-story/index.html": html("The story of this release"),
        "index.html": html("Home"),
    }
    pages = by_url(read(built, MKDOCS | source))
    assert list(pages) == ["/", "/2020/the-story/"]
    assert pages["/2020/the-story/"].tags == ["news"]


def test_an_untranslated_copy_is_treated_as_its_original(read):
    source = {
        "docs/a.md": page("A", "Text.", tags=["ops"]),
        "docs/inner.md": page("Inner", "Text.", search={"exclude": True}),
    }
    built = {
        f"{folder}{name}/index.html": html(name, lang=language)
        for folder, language in (("", "en"), ("fr/", "fr"))
        for name in ("a", "inner")
    }
    found = [(each.path, each.edition, each.tags) for each in read(built, MKDOCS | source).pages]
    assert found == [("/fr/a/", "fr", ["ops"]), ("docs/a.md", "", ["ops"])]


def test_exclude_holds_for_pages_with_and_without_a_source(read):
    config = {"chops-lsp.toml": 'stage = "keyword"\nexclude = ["docs/inner.md", "private/"]\n'}
    source = {"docs/inner.md": page("Inner", "Text."), "docs/a.md": page("A", "Text.")}
    built = {f"{name}/index.html": html(name) for name in ("a", "inner", "private/api")}
    assert list(by_url(read(built, MKDOCS | source | config))) == ["/a/"]


def test_text_that_only_the_source_marks_is_left_out(read):
    source = """Open.\n\nHush [one](b.md).\n{ data-search-exclude }\n
## Legal { data-search-exclude }\n\nHush two.\n\n## Usage\n\nWritten."""
    body = """<p>Open.</p><p>Hush <a href="../b/">one</a>.</p><h2 id="legal">Legal</h2>
    <p>Hush two.</p><h2 id="usage">Usage</h2><p>Built.</p>"""
    built = {"a/index.html": html("A", body), "b/index.html": html("B")}
    found = by_url(read(built, MKDOCS | {"docs/a.md": page("A", source)}))["/a/"]
    assert texts(found) == [("", "Open."), ("Usage", "Built.")]
    assert found.links == []


def test_what_is_no_page_is_left_out_with_its_reason(read):
    teaser = f'<article><h2><a href="/a/">A</a></h2>{TEXT}</article>'
    built = {
        "a/index.html": html("A"),
        "index.html": html("A"),
        "404.html": html("Not found"),
        "de/404/index.html": html("Nicht gefunden"),
        "old.html": html("Old", head='<meta http-equiv="refresh" content="0;url=a/">'),
        "tags/x/index.html": html("X", '<ul><li>2 May 2020 <a href="/a/">A</a></li></ul>'),
        "blog/index.html": html("Blog", teaser * 2),
        "_modules/pkg.html": html("Source code"),
        "verify.html": "site-verification: 123",
        "errors/404/index.html": html("When a page is not found"),
    }
    site = read(built)
    assert list(by_url(site)) == ["/a/", "/errors/404/"]
    assert site.left_out == {
        "404.html": "it is an error page",
        "_modules/pkg.html": "it is part of Sphinx's own indexes",
        "blog/index.html": "it only lists other pages",
        "de/404/index.html": "it is an error page",
        "index.html": "it repeats /a/",
        "old.html": "it is a redirect",
        "tags/x/index.html": "it only lists other pages",
        "verify.html": "it is a fragment, with no title and no heading",
    }


def test_where_pages_mark_their_content_an_unmarked_one_is_left_out(read):
    built = {
        "a.html": html("A").replace("<main>", "<main data-pagefind-body>"),
        "b.html": html("B"),
    }
    assert list(by_url(read(built))) == ["/a.html"]


def test_links_out_of_the_build_are_not_followed(read, root, tmp_path):
    write(tmp_path / "private", {"a.html": html("Private")})
    (root / "site").mkdir()
    (root / "site/folder").symlink_to(tmp_path / "private")
    (root / "site/file.html").symlink_to(tmp_path / "private/a.html")
    assert list(by_url(read({"b.html": html("B")}))) == ["/b.html"]


def test_one_unreadable_file_does_not_stop_the_rest(read, monkeypatch):
    monkeypatch.setattr("chops_engine.export.files.PAGE_BYTES", 1000)
    site = read({"a.html": html("A"), "huge.html": html("Huge", TEXT * 100)})
    assert (list(by_url(site)), site.unreadable) == (["/a.html"], ["huge.html"])


@pytest.mark.parametrize("program", [None, "raise SystemExit(1)"])
def test_helpers_read_what_one_process_would_even_if_they_fail(read, monkeypatch, program):
    built = {f"{n}.html": html(f"P{n}", f"<p>Text {n}.</p>") for n in range(12)}
    alone = read(built)
    monkeypatch.setattr("chops_engine.export.built.usable_cores", lambda: 3)
    monkeypatch.setattr(reading, "_LEAST_SHARE", 2)
    monkeypatch.setattr(reading, "_HEAD_START", 0)
    monkeypatch.setattr(reading, "_PROGRAM", program or reading._PROGRAM)
    here, read_html = [], reading.read_html
    monkeypatch.setattr(reading, "read_html", lambda *given: here.append(1) or read_html(*given))
    assert read(built) == alone
    assert len(here) == (12 if program else 4)


def test_a_shared_or_made_up_description_is_none(read):
    described = {"a": "The site", "b": "The site", "c": "Its own", "d": "A sentence that says"}
    built = {
        f"{name}.html": html(name, head=f'<meta name="description" content="{text}">')
        for name, text in described.items()
    }
    assert [each.description for each in read(built).pages] == ["", "", "Its own", ""]


def test_lines_that_the_theme_repeats_are_left_out(read):
    built = {f"{n}.html": html(f"P{n}", f"<p>Own text {n}.</p><p>Helpful?</p>") for n in range(9)}
    assert texts(read(built).pages[0]) == [("P0", "Own text 0.")]


def test_an_authors_link_counts_only_once_it_is_published(read):
    source = {"docs/a.md": page("A", "See [Bob's page](b.md) and [the plans](b.md).")}
    built = {"a/index.html": html("A", '<p>See <a href="../b/">Bob’s page</a>.</p>')}
    assert [label for label, _ in read(built, MKDOCS | source).pages[0].links] == ["Bob's page"]


def test_links_resolve_under_any_base(read):
    hrefs = [
        "../b/",
        "/base/b/#x",
        "https://example.org/base/b",
        "../b/index.html?x",
        "../c%20d.html",
    ]
    links = "".join(f'<a href="{href}">to</a>' for href in [*hrefs, "https://other.org/base/b/"])
    head = '<link rel="canonical" href="https://example.org/base/a/">'
    built = {"a/index.html": html("A", TEXT + links, head), "b/index.html": html("B")}
    found = read(built | {"c d.html": html("C")}).pages[0]
    assert [route for _, route in found.links] == ["/b"] * 4 + ["/c d"]


@pytest.mark.parametrize(
    ("title", "body"), [("Set up | Docs", TEXT), ("Docs: Set up", f"<h2>Set up</h2>{TEXT}")]
)
def test_a_page_with_no_headline_is_not_titled_by_the_sites_name(read, title, body):
    assert read({"a.html": f"<title>{title}</title>{body}"}).pages[0].title == "Set up"


def test_breadcrumbs_come_from_the_theme_where_there_is_no_source(read):
    trail = '<nav aria-label="Breadcrumb"><ol><li>Home<li>Guides<li>A</ol></nav>'
    assert read({"a.html": html("A", trail + TEXT)}).pages[0].breadcrumbs == ["Guides"]


@pytest.mark.parametrize(
    "editions",
    [
        {"": "", "de/": "de", "pt-br/": "pt-br"},
        {"en/": "", "de/": "de"},
        {"1.9/": "1.9", "1.10/": "", "dev/": "dev"},
        {"": "", "v1/": "v1"},
        {"en/stable/": "", "en/2.0/": "2.0", "de/stable/": "de", "de/2.0/": "de 2.0"},
        {"": "", "go/": "", "releases/": ""},
    ],
)
def test_folders_tell_the_edition_where_there_is_no_source(read, editions):
    def language(folder):
        return next((code for code in ("de", "pt-BR") if folder.startswith(code.lower())), "en")

    built = {
        f"{folder}{name}.html": html(f"{name} {folder}", lang=language(folder))
        for folder in editions
        for name in "ab"
    }
    pages = by_url(read(built))
    assert {folder: pages[f"/{folder}a.html"].edition for folder in editions} == editions

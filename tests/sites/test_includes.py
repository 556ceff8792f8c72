"""Included text belongs to the page that includes it."""

import pytest

from chops_engine.base import limits
from sites.reading import read_site, text_of
from support import KEYWORD, open_workspace, page, run_json, write

VITEPRESS = {".vitepress/config.js": ""}
PART = "## Proxy\n\nSet the tunnel.\n"
# The site's other files, the page, its directive, and the partial.
SYNTAXES = {
    "VitePress": (VITEPRESS, "a.md", "<!--@include: ./parts/p.md-->", "parts/p.md"),
    "Docusaurus": (
        {"docusaurus.config.js": ""},
        "docs/a.md",
        "import P, {toc} from './_p.mdx';\n\n<P />",
        "docs/_p.mdx",
    ),
    "Docusaurus, in a live block": (
        {"docusaurus.config.js": ""},
        "docs/a.md",
        "```mdx-code-block\nimport P from '@site/p.md';\n\n<P></P>\n```",
        "p.md",
    ),
    "Starlight": (
        {"astro.config.mjs": ""},
        "src/content/docs/a.mdx",
        "import { Content as P } from '~/p.md';\n\n<P />",
        "src/p.md",
    ),
    "MDX": ({}, "a.mdx", "import P from './.p/p.mdx'\n\n<P />", ".p/p.mdx"),
    "snippets": ({"mkdocs.yml": ""}, "docs/a.md", '--8<-- "parts/p.md"', "parts/p.md"),
    "a block of snippets": (
        {"mkdocs.yml": ""},
        "docs/a.md",
        "--8<--\n; no.md\np.md\n--8<--",
        "p.md",
    ),
    "macros": (
        {"mkdocs.yml": "plugins: [macros]"},
        "docs/a.md",
        "{% include 'p.txt' %}",
        "docs/p.txt",
    ),
    "markdown-include": (
        {"mkdocs.yml": "markdown_extensions: [markdown_include.include]"},
        "docs/a.md",
        "{!p.md!}",
        "p.md",
    ),
    "mdBook": ({"book.toml": ""}, "src/a.md", "{{#include ../p.md}}", "p.md"),
    "Jekyll": ({"_config.yml": ""}, "a.md", "{% include p.md %}", "_includes/p.md"),
    "Jekyll, relative": ({"_config.yml": ""}, "x/a.md", "{% include_relative _p.md %}", "x/_p.md"),
    "Hugo": ({"hugo.toml": ""}, "content/a.md", '{{% readfile file="/p.md" %}}', "p.md"),
    "a Hugo shortcode": ({"hugo.toml": ""}, "content/a.md", "{{% p %}}", "layouts/shortcodes/p.md"),
    "Zola": ({"zola.toml": ""}, "content/a.md", '{{ include(path="p.md") }}', "p.md"),
    "a Zola shortcode": (
        {"zola.toml": ""},
        "content/a.md",
        "{{ p() }}",
        "templates/shortcodes/p.md",
    ),
    "Obsidian": (
        {".obsidian/app.json": '{"userIgnoreFilters": ["x/"]}'},
        "a.md",
        "![[P]]",
        "x/y/p.md",
    ),
}


@pytest.mark.parametrize("name", SYNTAXES)
def test_a_hit_is_the_includer_and_opens_the_partial(root, name):
    site, path, directive, partial = SYNTAXES[name]
    text = page("A", f"{directive}\n\n## After\n\nThe end.")
    write(
        root,
        KEYWORD | site | {path: text, partial: "---\ndraft: true\nsearch: false\n---\n" + PART},
    )
    if name == "macros":  # Only Markdown has front matter.
        write(root, {partial: "\n" * 4 + PART})
    (result,) = run_json(root, "search", "tunnel")["results"]
    assert (result["path"], result["anchor"].lower()) == (path, "proxy")
    parsed = read_site(root).pages[path]
    assert text_of(parsed) == "Proxy Set the tunnel. After The end."
    assert (parsed.origin(0), parsed.origin(0, 0)) == ((partial, 5), (partial, 7))
    assert parsed.origin(1, 0) == (path, text.count("\n"))


@pytest.mark.parametrize("name", SYNTAXES)
def test_writing_editing_and_removing_the_partial_updates_its_includer(root, name):
    site, path, directive, partial = SYNTAXES[name]
    if "shortcode" in name:  # Which shortcodes exist is part of the config.
        write(root, {partial: ""})
    workspace = open_workspace(write(root, site | {path: page("A", directive)}), stage="keyword")
    for text in ("One.", "Two.", None):
        write(root, {partial: text}) if text else (root / partial).unlink()
        workspace.refresh([partial])
        assert text_of(workspace.catalog.pages[path]) == (text or "")


def test_a_cached_page_follows_its_partial(root):
    write(root, KEYWORD | VITEPRESS | {"a.md": page("A", "<!--@include: ./p.txt-->")})
    for word in ("tunnel", "bridge"):
        write(root, {"p.txt": word})
        assert [r["path"] for r in run_json(root, "search", word)["results"]] == ["a.md"]


def included(root, directive, files):
    return read_site(root, VITEPRESS | files | {"a.md": directive}).pages["a.md"]


def test_includes_nest_and_a_cycle_ends(root):
    files = {
        "b.md": "B <!--@include: c.md-->",
        "c.md": "C <!--@include: b.md--> <!--@include: a.md-->",
    }
    parsed = included(root, "A <!--@include: b.md--> Z", files)
    assert (text_of(parsed), parsed.problem) == ("A B C Z", None)


def test_an_explosion_of_includes_is_cut_and_reported(root):
    files = {f"{n}.txt": f"x <!--@include: {n + 1}.txt-->\n" * 10 for n in range(12)}
    parsed = included(root, "Kept.\n\n<!--@include: 0.txt-->", files)
    assert text_of(parsed).count("x") <= limits.INCLUDES * 10 and text_of(parsed).startswith(
        "Kept."
    )
    assert (parsed.hidden, parsed.problem.code, parsed.problem.line) == ("", "unreadable-page", 3)


def test_an_unreadable_partial_is_named_and_the_page_stays(root):
    parsed = included(root, "Kept. <!--@include: p.txt-->", {"p.txt": "é".encode("latin-1")})
    assert text_of(parsed) == "Kept."
    assert "p.txt" in parsed.problem.message and "UTF-8" in parsed.problem.message


@pytest.mark.parametrize(
    "target", ["../secret.md", "link.txt", ".git/config", "{root}/../secret.md"]
)
def test_nothing_outside_the_root_or_in_git_is_included(root, target):
    write(root.parent, {"secret.md": "Secret."})
    (root / "link.txt").symlink_to("../secret.md")
    directive = f"Kept. <!--@include: {target.format(root=root)}-->"
    assert text_of(included(root, directive, {".git/config": "Secret."})) == "Kept."


@pytest.mark.parametrize(
    ("part", "text"), [("{2,3}", "One. ## B"), ("{4,}", "Two. ## C"), ("#b", "Two."), ("#none", "")]
)
def test_a_part_of_a_file(root, part, text):
    parsed = included(
        root, f"<!--@include: p.md{part}-->", {"p.md": "## A\nOne.\n## B\nTwo.\n## C\n"}
    )
    assert text_of(parsed) == text.replace("## ", "")


def test_a_snippet_keeps_the_indent_of_its_directive(root):
    text = '!!! note\n\n    --8<-- "p.md"\n\n```\n;--8<-- "p.md"\n```'
    parsed = read_site(root, {"mkdocs.yml": "", "docs/a.md": text, "p.md": "One.\n\nTwo."})
    blocks = parsed.pages["docs/a.md"].sections[0].blocks()
    assert [(b.kind, b.text) for b in blocks] == [
        ("p", "One."),
        ("p", "Two."),
        ("c", ';--8<-- "p.md"'),
    ]


@pytest.mark.parametrize(
    ("embed", "text"),
    [
        ("![[B#Clay]]", "Clay Red. Grey. ^grey"),
        ("![[B#^grey]]", "Grey."),
        ("![[Private]]", ""),
        ("`![[B]]`", "![[B]]"),
        ("%% ![[B]] %%", ""),
    ],
)
def test_an_embed_gives_what_the_vault_shows(root, embed, text):
    files = {
        ".obsidian/app.json": "{}",
        "A.md": embed,
        "B.md": "# Clay\nRed.\n\nGrey. ^grey\n\n# Glaze\n",
        "Private.md": "---\npublish: false\n---\nSecret.",
    }
    assert text_of(read_site(root, files).pages["A.md"]) == text


def test_an_import_that_is_never_shown_adds_nothing(root):
    text = "import P from './_p.mdx';\n\n```\n<P />\n```"
    files = {"docusaurus.config.js": "", "docs/a.mdx": text, "docs/_p.mdx": "Secret."}
    assert text_of(read_site(root, files).pages["docs/a.mdx"]) == "<P />"

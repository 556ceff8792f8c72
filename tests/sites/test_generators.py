"""What each generator's site holds, and how the site is found in a repository."""

import shutil

import pytest

from chops_engine.checks.metadata import page_findings
from chops_engine.sites import javascript
from chops_engine.sites.layout import find_root
from support import FIXTURES, open_workspace, page, run_json, write

GENERATORS = {
    "zola": "Zola",
    "hugo": "Hugo",
    "mkdocs": "MkDocs",
    "docusaurus": "Docusaurus",
    "vitepress": "VitePress",
    "starlight": "Starlight",
    "jekyll": "Jekyll",
    "mdbook": "mdBook",
    "obsidian": "Obsidian",
    "plain": "plain folder",
}
SITES = {
    name: (generator, (FIXTURES / f"generators/{name}.txt").read_text("utf-8"))
    for name, generator in GENERATORS.items()
}


def check_site(root, generator, expected, folder=""):
    """Each line is `path | URL | title`, `- path | why left out` or `! path:line | finding`."""
    workspace = open_workspace(root, stage="keyword")
    lines = [
        f"{p.path} | {p.url} | {p.title}"
        for p in map(workspace.index.page, sorted(workspace.index.doc_ids))
    ]
    lines += [f"- {path} | {reason}" for path, reason in workspace.left_out().items()]
    findings = sorted(
        [
            *workspace.layout.problems,
            *page_findings(workspace.catalog.pages, workspace.layout, None),
        ]
    )
    lines += [f"! {f.path}:{f.line} | {f.code}" for f in findings]
    assert workspace.layout.generator.name == generator
    assert [line.replace(folder, "") for line in lines] == [
        line.strip() for line in expected.strip().splitlines()
    ]


@pytest.mark.parametrize("name", SITES)
def test_site_at_the_root(name):
    check_site((FIXTURES / "generators" / name).resolve(), *SITES[name])


@pytest.mark.parametrize("folder", ["website", "Documentation", "apps/docs", "potters-manual"])
@pytest.mark.parametrize("name", sorted(SITES.keys() - {"plain", "obsidian"}))
def test_site_in_a_subfolder_of_a_code_repository(root, name, folder):
    shutil.copytree(FIXTURES / "generators" / name, root / folder)
    write(root, {"README.md": "# Kiln", "lib/README.md": "# Library", "lib/design.md": "# Design"})
    check_site(root, *SITES[name], folder=f"{folder}/")


def book(folder, pages=1):
    return {f"{folder}/book.toml": ""} | {f"{folder}/src/{n}.md": "Text." for n in range(pages)}


def notes(folder, pages=1):
    return {f"{folder}/{n}.md": "Text." for n in range(pages)}


PLAIN = ("plain folder", "")
CHOICES = {
    "usual name first": (book("aaa", 5) | book("website"), ("mdBook", "website")),
    "docs before website": (book("website", 5) | book("docs"), ("mdBook", "docs")),
    "then the largest": (book("aaa") | book("bbb", 2), ("mdBook", "bbb")),
    "then by name": (book("bbb") | book("aaa"), ("mdBook", "aaa")),
    "example": (book("exampleSite", 5), PLAIN),
    "test data": (book("tests", 5) | book("test-fixtures", 5), PLAIN),
    "tests do not outvote": (book("manual") | notes("tests/data", 5), ("mdBook", "manual")),
    "ignored": (book("docs") | {".gitignore": "/docs"}, PLAIN),
    "dependency": (book("node_modules"), PLAIN),
    "one site among notes": (book("blog") | notes("journal", 2), PLAIN),
    "plain docs beside a site": (book("blog", 5) | notes("docs"), PLAIN),
    "stray vault": (notes("scratch", 5) | {"scratch/.obsidian/app.json": "{}"}, PLAIN),
    "vault of docs": (notes("docs") | {"docs/.obsidian/app.json": "{}"}, ("Obsidian", "docs")),
    "vault around a site": (book("docs") | {".obsidian/app.json": "{}"}, ("mdBook", "docs")),
    "an app's TOML": (notes("docs") | {"config.toml": 'base_url = "/api"'}, PLAIN),
    "an app's YAML": (notes("docs") | {"config.yaml": "baseUrl: /api"}, PLAIN),
    "old Zola": (notes("content") | {"config.toml": 'base_url = "/"'}, ("Zola", "")),
    "old Hugo": (notes("content") | {"config.toml": 'baseURL = "/"'}, ("Hugo", "")),
    "Astro alone": (notes("src/pages") | {"astro.config.mjs": ""}, PLAIN),
    "Jupyter Book": (notes("parts") | {"_config.yml": "", "_toc.yml": ""}, PLAIN),
}


@pytest.mark.parametrize("name", CHOICES)
def test_choice_of_site(root, name):
    files, expected = CHOICES[name]
    layout = open_workspace(write(root, files), stage="keyword").layout
    assert (layout.generator.name, layout.folder) == expected


DATED = page("C++ - a start", date="2021-02-03")
URLS = [
    ("hugo.toml", "uglyURLs = true\ndisablePathToLower = true", "content/A & B.md", "/A-B.html"),
    ("hugo.toml", "removePathAccents = true", "content/Crème.md", "/creme/"),
    ("hugo.toml", "", "content/हिन्दी.md", "/हिन्दी/"),
    ("hugo.toml", "", "content/2020-01-02-a.md", "/2020-01-02-a/"),
    ("hugo.toml", "defaultContentLanguageInSubdir = true", "content/a.md", "/en/a/"),
    ("hugo.toml", '[permalinks]\n"/" = "/top/:contentbasename/"', "content/a.md", "/top/a/"),
    ("hugo.toml", '[permalinks.section]\na = "/b/"', "content/a/_index.md", "/b/"),
    (
        "hugo.toml",
        '[[permalinks]]\npattern = "/:sections[1:]/:monthname/:title/"\ntarget.path = "/a/**"',
        "content/a/b/c.md",
        "/b/february/c-a-start/",
    ),
    ("config/_default/hugo.yaml", "contentDir: text", "text/a.md", "/a/"),
    ("zola.toml", "slugify.paths_keep_dates = true", "content/2020-01-02-a.md", "/2020-01-02-a/"),
    ("zola.toml", 'slugify.paths = "off"', "content/Crème.md", "/Crème/"),
    ("mkdocs.yml", "use_directory_urls: !ENV [FLAT, false]", "docs/a/README.md", "/a/index.html"),
    ("mkdocs.yml", "docs_dir: !ENV DOCS", "docs/a.md", "/a/"),
    ("docusaurus.config.js", "x = {trailingSlash: false}", "docs/a/index.md", "/docs/a"),
    ("docusaurus.config.js", "x = {trailingSlash: true}", "docs/1-a.md", "/docs/a/"),
    ("docusaurus.config.js", "x = {docs: {routeBasePath: '/'}}", "docs/a.md", "/a"),
    (".vitepress/config.js", 'x = {"cleanUrls": true}', "a.md", "/a"),
    ("_config.yml", "permalink: pretty", "a.md", "/a/"),
    ("_config.yml", "permalink: ordinal", "_posts/2020-01-02-a.md", "/2021/034/a.html"),
]


@pytest.mark.parametrize(("marker", "config", "path", "url"), URLS)
def test_config_shapes_urls(root, marker, config, path, url):
    write(root, {marker: config, path: DATED})
    assert open_workspace(root, stage="keyword").catalog.pages[path].url == url


def test_mkdocs_inherits_a_config(root):
    files = {"mkdocs.yml": "INHERIT: base.yml", "base.yml": "docs_dir: text", "text/a.md": "# A"}
    check_site(
        write(root, files), "MkDocs", "text/a.md | /a/ | A\n! text/a.md:1 | missing-description"
    )


@pytest.mark.parametrize(("plugin", "hidden"), [("search", False), ("blog", True)])
def test_mkdocs_has_drafts_only_with_its_blog_plugin(root, plugin, hidden):
    write(
        root, {"mkdocs.yml": f"plugins: [{plugin}]", "docs/blog/posts/a.md": page("A", draft=True)}
    )
    assert bool(open_workspace(root, stage="keyword").left_out()) == hidden


def test_github_pages_needs_no_front_matter(root):
    write(root, {"_config.yml": "theme: jekyll-theme-minimal", "README.md": "# Kiln"})
    check_site(root, "Jekyll", "README.md | / | Kiln")


def test_a_link_may_start_with_the_base_path():
    workspace = open_workspace((FIXTURES / "generators/starlight").resolve(), stage="keyword")
    ((_, routes),) = workspace.catalog.pages["src/content/docs/index.mdx"].links
    assert "/guides/first-firing" in routes.split("\n")


def test_narrowing_the_content_keeps_urls(root):
    write(root, {"mkdocs.yml": "", "docs/a/b.md": page("B"), "docs/c.md": page("C")})
    write(root, {"chops-lsp.toml": 'content = "docs/a"'})
    check_site(root, "MkDocs", "docs/a/b.md | /a/b/ | B")


def test_config_is_never_executed(root):
    config = f"x: !!python/object/apply:os.mkdir ['{root / 'ran'}']\ndocs_dir: text"
    write(root, {"mkdocs.yml": config, "text/a.md": page("A")})
    check_site(root, "MkDocs", "text/a.md | /a/ | A")
    assert not (root / "ran").exists()


def test_a_broken_config_is_reported_and_the_defaults_serve(root):
    write(root, {"mkdocs.yml": "site_name: A\ntheme: [\n", "docs/a.md": page("A")})
    check_site(root, "MkDocs", "docs/a.md | /a/ | A\n! mkdocs.yml:3 | bad-config")


def test_a_content_folder_outside_the_workspace_is_refused(root):
    write(root.parent, {"other/a.md": page("A"), "site/mkdocs.yml": "docs_dir: ../other"})
    check_site(root, "MkDocs", "! mkdocs.yml:1 | bad-config")


def test_javascript_gives_only_its_literals():
    source = """// a: 'comment'
    export default define(/** @type {Config} */ ({
      a: 'https://example.org', 'b': [true, name, `c`], d: 'x' + y, e: `${f}`,
      g: call({ a: 'inner', h: false as const }), ...rest }))"""
    found = javascript.settings(javascript.literals(source))
    computed = dict.fromkeys("deg")
    assert found == {"a": "https://example.org", "b": [True, None, "c"], "h": False} | computed


def test_the_root_is_found_from_within_the_content(root):
    write(root, {".git/HEAD": "", "hugo.toml": "", "content/a/b.md": ""})
    assert find_root(root / "content/a") == root


def test_pages_says_why_a_file_is_left_out():
    listing = run_json(FIXTURES / "generators/plain", "pages", "--stage", "keyword")
    reason = "its front matter sets draft = true"
    assert listing["left_out"] == [{"path": "guides/draft.md", "reason": reason}]

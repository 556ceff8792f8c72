"""Compares how we read a site with what its generator builds.

`record` builds the sites in fixtures/generators, and writes what the tests hold us to.
`rates` gives the share of our URLs and anchors that exist in a site that is already built.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click
from selectolax.lexbor import LexborHTMLParser

from chops_engine.pages.page import Page
from chops_engine.sites.layout import detect
from chops_engine.sites.reader import SiteReader
from chops_engine.storage.disk import Disk
from chops_engine.workspace.catalog import Catalog

FIXTURES = Path(__file__).parent.parent / "fixtures" / "generators"
BUILT = "_built"
HEADINGS = "h1, h2, h3, h4, h5, h6"
UNSEARCHED = "script, style, button, .sr-only, [data-pagefind-ignore], .lang, .md-tags, .md-post"
SWITCHES = {"ASTRO_TELEMETRY_DISABLED": "1", "DOCUSAURUS_NO_PERSISTENT_CACHE": "true"}
SHOWN_MISSES = 10


class Build(NamedTuple):
    command: str
    version: str
    content: str
    """Selects a page's own text. A page without it was made by the generator."""
    made: str = r"^(/\w\w)?/404(\.html|/)"
    """Matches the other URLs that no file stands for."""


BUILDS = {
    "hugo": Build(f"hugo -d {BUILT}", "hugo version", "main"),
    "mkdocs": Build(f"mkdocs build -d {BUILT}", "mkdocs -V", ".md-content__inner"),
    "jekyll": Build(f"jekyll build -d {BUILT}", "jekyll -v", "main"),
    "mdbook": Build(f"mdbook build -d {BUILT}", "mdbook -V", "main", r"^/(404|print|toc)\.html$"),
    "vitepress": Build(
        f"vitepress build --outDir {BUILT}",
        "npm pkg get version --prefix node_modules/vitepress",
        ".vp-doc",
    ),
    "starlight": Build(
        f"astro build --outDir {BUILT}",
        "npm pkg get version --prefix node_modules/@astrojs/starlight",
        ".sl-markdown-content",
    ),
    "docusaurus": Build(
        f"docusaurus build --no-minify --out-dir {BUILT}",
        "docusaurus --version",
        ".theme-doc-markdown, #__blog-post-container, .mdx-page article",
    ),
}


def html_files(built: Path) -> Iterator[tuple[str, LexborHTMLParser]]:
    for file in sorted(built.rglob("*.html")):
        yield "/" + file.relative_to(built).as_posix(), LexborHTMLParser(file.read_bytes())


def observed(built: Path, build: Build) -> dict[str, Any]:
    """Each built page's title, the ids of its headings, and its words."""
    pages = {}
    for url, tree in html_files(built):
        content, title = tree.css_first(build.content), tree.css_first("title")
        if not content or not title or re.search(build.made, url):
            continue
        for node in content.css(UNSEARCHED):
            node.remove()
        words = re.findall(r"[^\W_]+", content.text(separator=" ").lower())
        shown = [node.text().strip(" ¶\u200b") for node in tree.css("body h1")]
        pages[url] = {
            "titles": sorted({title.text().strip(), *shown}),
            "anchors": [node.id for node in content.css(HEADINGS) if node.id],
            "words": " ".join(sorted(set(words))),
        }
    return pages


def run(command: str, site: Path) -> str:
    path = os.pathsep.join([str(site / "node_modules" / ".bin"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path} | SWITCHES
    done = subprocess.run(
        command.split(), cwd=site, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise click.ClickException(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("name", type=click.Choice(list(BUILDS)))
@click.option(
    "--node-modules", type=click.Path(exists=True, path_type=Path), help="The generator's."
)
@click.option("--keep", type=click.Path(path_type=Path), help="Copy the built site here.")
def record(name: str, node_modules: Path | None, keep: Path | None) -> None:
    """Build one fixture with its generator, which is on the PATH or in --node-modules."""
    build = BUILDS[name]
    # Bundlers want their modules in a folder above the site.
    with tempfile.TemporaryDirectory(dir=node_modules and node_modules.parent) as folder:
        site = Path(folder).resolve()
        shutil.copytree(FIXTURES / name, site, dirs_exist_ok=True)
        if node_modules:
            (site / "node_modules").symlink_to(node_modules.resolve())
        version = re.findall(r"\d+\.\d+\.\d+", run(build.version, site))[0]
        run(build.command, site)
        found = {"version": version, "pages": observed(site / BUILT, build)}
        if keep:
            shutil.copytree(site / BUILT, keep, dirs_exist_ok=True)
    text = json.dumps(found, indent=1, ensure_ascii=False)
    (FIXTURES / f"{name}.json").write_text(text + "\n", "utf-8")


def searchable(root: Path) -> list[Page]:
    disk = Disk(root.resolve())
    layout = detect(disk, None)
    stamps = disk.walk(layout.tops, None).stamps
    catalog, _ = Catalog().updated(SiteReader(layout, disk, stamps), stamps)
    return [page for page in catalog.pages.values() if not page.hidden]


@main.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.argument("built", type=click.Path(exists=True, path_type=Path))
def rates(source: Path, built: Path) -> None:
    """How many URLs and anchors of the site in SOURCE exist in BUILT."""
    pages, urls, anchors, total = searchable(source), [], [], 0
    for page in pages:
        files = (built / f"{page.url}{end}".lstrip("/") for end in ("", ".html", "/index.html"))
        if not (file := next(filter(Path.is_file, files), None)):
            urls.append(page.url)
            continue
        ids = {node.id for node in LexborHTMLParser(file.read_bytes()).css("[id]")}
        # A heading that repeats the title is the top of the page, which needs no anchor.
        ours = [s.anchor for at, s in enumerate(page.sections) if page.heading(at) and s.anchor]
        total += len(ours)
        anchors += [f"{page.url}#{anchor}" for anchor in ours if anchor not in ids]
    for kind, missing, count in (("URLs", urls, len(pages)), ("anchors", anchors, total)):
        click.echo(
            f"{count - len(missing)} of {count} {kind} ({1 - len(missing) / (count or 1):.1%})"
        )
        for miss in missing[:SHOWN_MISSES]:
            click.echo(f"  missing {miss}")


if __name__ == "__main__":
    main()

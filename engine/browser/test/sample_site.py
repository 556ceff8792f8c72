"""Builds the sample site's pages with real generators, and exports each build with the box.

python sample_site.py FOLDER [THEME...]

`bare` needs nothing more. The others need their generator on the PATH.
"""

import html
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyromark
import yaml

import chops_engine
from chops_engine.pages.page import Page
from chops_engine.workspace.workspace import Workspace

SAMPLE = Path(__file__).resolve().parents[3] / "fixtures" / "site"
NAME = "Ferrule"
_ZOLA_LINK = re.compile(r"\]\(@/(\S+?)(?:/_index)?\.md")


def body_of(page: Page) -> str:
    lines = (SAMPLE / page.path).read_text("utf-8").split("\n")
    return _ZOLA_LINK.sub(r"](/\1/", "\n".join(lines[page.front_matter_end :]))


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")


def write_markdown(pages: list[Page], folder: Path) -> None:
    for page in pages:
        front = {"description": page.description, "tags": page.tags, "keywords": page.keywords}
        text = f"---\n{yaml.safe_dump(front)}---\n\n# {page.title}\n\n{body_of(page)}"
        write(folder / page.url.strip("/") / "index.md", text)


def bare(pages: list[Page], source: Path, built: Path) -> Path:
    for page in pages:
        body = pyromark.html(body_of(page), options=pyromark.Options.ENABLE_TABLES)
        for section in page.sections:
            tag = f"h{section.level}"
            body = body.replace(f"<{tag}>", f'<{tag} id="{section.anchor}">', 1)
        title, up = html.escape(page.title), "../" * (page.url.count("/") - 1)
        write(
            built / page.url.strip("/") / "index.html",
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            f'<meta name="viewport" content="width=device-width"><title>{title}</title>'
            f'<body><header><a href="{up}./">{NAME}</a> <a href="{up}guides/">Guides</a></header>'
            f"<main><h1>{title}</h1>{body}</main></body></html>",
        )
    return SAMPLE


def material(pages: list[Page], source: Path, built: Path) -> Path:
    write_markdown(pages, source / "docs")
    write(
        source / "mkdocs.yml",
        f"site_name: {NAME}\nsite_url: http://localhost/\n"
        "theme: {name: material, font: false, features: [navigation.instant, navigation.indexes]}",
    )
    subprocess.run(["mkdocs", "build", "--quiet", "--site-dir", built], cwd=source, check=True)
    return source


def sphinx(pages: list[Page], source: Path, built: Path) -> Path:
    write_markdown(pages, source)
    with (source / "index.md").open("a", encoding="utf-8") as index:
        index.write("\n```{toctree}\n:glob:\n**/index\n```\n")
    write(source / "conf.py", f'project = "{NAME}"\nextensions = ["myst_parser"]\n')
    subprocess.run(["sphinx-build", "-Q", "-d", source / ".trees", source, built], check=True)
    return source


def vitepress(pages: list[Page], source: Path, built: Path) -> Path:
    write_markdown(pages, source)
    write(
        source / ".vitepress" / "config.mjs",
        "export default { base: '/docs/', ignoreDeadLinks: true, themeConfig: {"
        "search: { provider: 'local' }, nav: [{ text: 'Guides', link: '/guides/' }] } }",
    )
    program = Path(shutil.which("vitepress") or "vitepress")
    (source / "node_modules").symlink_to(program.parent.parent)
    subprocess.run([program, "build", "--outDir", built], cwd=source, check=True)
    return source


THEMES: dict[str, Callable[[list[Page], Path, Path], Path]] = {
    each.__name__: each for each in (bare, material, sphinx, vitepress)
}


def main(folder: str, *themes: str) -> None:
    catalog = Workspace.open(SAMPLE, {"stage": "keyword"}).catalog
    pages = [page for page in catalog.pages.values() if not page.hidden]
    for theme in themes:
        built = Path(folder).resolve() / theme
        with tempfile.TemporaryDirectory() as source:
            root = THEMES[theme](pages, Path(source), built)
            with chops_engine.open_site(root, wait=False) as site:
                site.export(built, inject=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

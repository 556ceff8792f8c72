"""Reads a site without indexing it."""

from datetime import UTC, datetime, timedelta

from chops_engine.sites.layout import detect
from chops_engine.sites.reader import SiteReader
from chops_engine.storage.disk import Disk
from chops_engine.workspace.catalog import Catalog
from support import write

PLACES = {
    "hugo.toml": "content/",
    "zola.toml": "content/",
    "mkdocs.yml": "docs/",
    "docusaurus.config.js": "docs/",
    "astro.config.mjs": "src/content/docs/",
    "book.toml": "src/",
}
SOON = (datetime.now(UTC) + timedelta(hours=1)).isoformat()


def read_tree(tree, content=None, known=None):
    layout = detect(tree, content)
    stamps = tree.walk(layout.tops, None).stamps
    return (known or Catalog()).updated(SiteReader(layout, tree, stamps), stamps)[0]


def read_site(root, files=None, content=None):
    return read_tree(Disk(write(root, files or {})), content)


def text_of(page):
    return " ".join(" ".join(f"{s.heading} {s.text}" for s in page.sections).split())

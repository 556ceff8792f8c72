"""Reads a site as it was at a git commit."""

from dataclasses import replace
from typing import NamedTuple

from ..config.settings import CONFIG, SITE_SEARCH_CONFIG, Settings, resolve
from ..sites.layout import Layout, detect
from ..sites.reader import SiteReader
from ..storage.git import open_commit
from ..storage.patterns import compile_patterns
from ..workspace.catalog import Catalog
from ..workspace.workspace import Workspace
from .cases import Suite, load_suite


class Revision(NamedTuple):
    commit: str
    settings: Settings
    layout: Layout
    catalog: Catalog
    suite: Suite


def read_revision(workspace: Workspace, commit: str, queries: str | None = None) -> Revision:
    """Only the pages that differ from today's are parsed.

    Today's settings stand in where the commit's are broken, or it did not use this tool yet.
    `queries` names the gate's file in place of the config.
    """
    today = workspace.settings
    with open_commit(today.root, commit) as tree:
        settings, problems = resolve(today.root, tree.read, today.flags, on_disk=False)
        in_use = any(map(tree.exists, (CONFIG, SITE_SEARCH_CONFIG, settings.queries)))
        if problems or not in_use:
            settings = today
        layout = detect(tree, settings.content)
        settings = settings.for_site(layout.language)
        stamps = tree.walk(layout.tops, compile_patterns(settings.exclude)).stamps
        pages = workspace.catalog.pages
        known = Catalog(pages, {path: page.digest for path, page in pages.items()})
        catalog, _ = known.updated(SiteReader(layout, tree, stamps), stamps)
        suite = load_suite(replace(settings, queries=queries or settings.queries), tree.read)
        return Revision(commit, settings, layout, catalog, suite)

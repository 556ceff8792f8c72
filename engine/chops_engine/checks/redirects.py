"""The redirects that a change calls for, as each generator spells them."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..base.errors import Unreadable
from ..base.paths import join
from ..pages.page import Page
from ..pages.routes import url_route
from ..workspace.workspace import Workspace

_HOST_FILES = (
    *("_redirects", "static/_redirects", "public/_redirects"),
    *("netlify.toml", "vercel.json"),
)
_RECIPES = {
    "Hugo": "add {old} to `aliases` in {page}",
    "Zola": "add {old} to `aliases` in {page}",
    "Jekyll": "add {old} to `redirect_from` in {page} (jekyll-redirect-from)",
    "MkDocs": "add {old_file}: {new_file} to `redirect_maps` (mkdocs-redirects)",
    "Docusaurus": "add {{from: {old}, to: {new}}} to `redirects` (plugin-client-redirects)",
    "Starlight": "add {old}: {new} to `redirects` in the Astro config",
    "mdBook": "add {old} = {new} to [output.html.redirect] in book.toml",
}
_ANY_HOST = "have the host redirect {old} to {new}"


@dataclass(frozen=True)
class Redirect:
    """An address that is gone, and the one that its readers want."""

    old_url: str
    new_url: str
    was: str
    now: str
    how: str


def redirects(moves: Iterable[tuple[Page, Page]], workspace: Workspace) -> Iterator[Redirect]:
    """For old pages and their heirs, unless the address is still served or already redirected."""
    layout, pages = workspace.layout, workspace.catalog.pages
    served = {url_route(page.url) for page in pages.values()}
    hosts = {join(top, name) for top in (layout.folder, "") for name in _HOST_FILES}
    config = "\n".join(_text(workspace, path) for path in sorted(layout.inputs | hosts))

    def file(page: Page) -> str:
        mount = layout.mount_of(page.path)
        return posixpath.relpath(page.path, (mount and mount.folder) or ".")

    for old, new in moves:
        if not (old.url and new.url) or url_route(old.url) in served:
            continue
        head = "\n".join(_text(workspace, new.path).split("\n")[: new.front_matter_end])
        route = re.escape(old.url.strip("/"))
        mention = rf"""(?:^|[\s"'\[,])(?:/?{route}/?|{re.escape(file(old))}(?=["']?:))(?![\w/.-])"""
        if not re.search(mention, f"{head}\n{config}"):
            names = {"old": old.url, "new": new.url, "old_file": file(old), "new_file": file(new)}
            quoted = {key: json.dumps(name, ensure_ascii=False) for key, name in names.items()}
            how = _RECIPES.get(layout.generator.name, _ANY_HOST).format(page=new.path, **quoted)
            yield Redirect(old.url, new.url, old.path, new.path, how)


def _text(workspace: Workspace, path: str) -> str:
    try:
        return workspace.disk.read(path) or ""
    except Unreadable:
        return ""

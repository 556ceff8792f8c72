"""A folder of Markdown that no known generator claims."""

import re
from collections.abc import Iterable

from ...pages.anchors import is_letter
from ...pages.withheld import outside_code
from .. import mdx
from ..config import NO, ConfigFile
from ..files import SiteFiles
from ..generator import DATED, DRAFT, Generator, Mount, Source, url_of
from ..includes import Include
from .zola import slugify

# Obsidian's comments, in the forms that could be nothing else.
_without_comments = outside_code(r"^[ \t]*+%%\s(?:[^%]++|%(?!%))*+%%|%%[^%\n]*+%%")
_LATIN = re.compile("[\x80-\u024f]+")


class Plain(Generator):
    name = "plain folder"
    is_plain = True
    keyword_keys = ("keywords", "extra.keywords")
    tag_keys = ("tags", "taxonomies.tags")
    declares_tags = True
    hidden_by = (DRAFT, ("in_search_index", NO))

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        self.mounts = [Mount("content"), Mount("")]

    def url(self, source: Source) -> str:
        """As Zola's, but other scripts than Latin are kept."""
        folders, stem = source.folders, source.stem
        if stem == "_index" or (stem == "index" and not folders):
            return url_of(*folders)
        if path := source.get("path"):
            return url_of(path)
        *folders, name = folders if stem == "index" else [*folders, stem]
        name = source.get("slug") or (dated[2] if (dated := DATED.fullmatch(name)) else name)
        letters = "".join(c if is_letter(c) else " " for c in name.lower())
        slug = _LATIN.sub(lambda found: slugify(found[0]), letters)
        return url_of(*folders, "-".join(slug.split()) or name)

    def prepare(self, body: str) -> str:
        return _without_comments(body) if "%%" in body else body

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterable[Include]:
        return mdx.imports(text, path, {}) if page.path.lower().endswith(".mdx") else ()

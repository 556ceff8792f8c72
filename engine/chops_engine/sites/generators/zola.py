"""Zola."""

import re
from collections.abc import Iterator

from ...base.paths import join
from ...base.structured import as_text, lookup
from ...pages.anchors import AnchorRule, Heading
from .. import globs
from ..config import NO, YES, ConfigFile
from ..files import SiteFiles
from ..generator import DATED, DRAFT, Generator, Mount, Source, url_of
from ..includes import Include, arguments, filled

_NOT_IN_SLUG = re.compile(r"[^a-z0-9]+")
_NOT_IN_PATH = re.compile(r'[<>:"/\\|?*]')
_SHORTCODE = r"\{\{ *+(\w++)\(([^{}]*)\) *+\}\}"
_INCLUDING = ("include", "include_file", "load_data")


def slugify(text: str) -> str:
    if not text.isascii():
        from slugify import slugify as transliterated

        return transliterated(re.sub("[,&]", " ", text))
    return _NOT_IN_SLUG.sub("-", text.lower()).strip("-")


class Zola(Generator):
    name = "Zola"
    markers = ("zola.toml", "config.toml", "chops-search.toml")
    syntax = "toml"
    keyword_keys = ("extra.keywords", "keywords", "taxonomies.keywords")
    index_stems = ("_index", "index")
    extensions = (".md",)
    tag_keys = ("taxonomies.tags", "tags", "taxonomies.keywords")
    hidden_by = (DRAFT, ("render", NO), ("in_search_index", NO), ("redirect_to", ()))

    @classmethod
    def claims(cls, config: ConfigFile) -> bool:
        return config.name != "config.toml" or ("base_url" in config.text and config.has("content"))

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        self.mounts = [Mount("content")]
        self.base = config.base("base_url")
        self.language = config.get("default_language", "en")
        self.languages = (self.language, *config.table("languages"))
        self.declares_tags = any(lookup(t, "name") == "tags" for t in config.items("taxonomies"))
        self.new_tag_key = "taxonomies.tags" if self.declares_tags else "tags"
        self.emoji = config.is_on("markdown.render_emoji")
        ignored = config.globs("ignored_content")
        self.ignored = (*ignored, *(glob.replace("/**/", "/") for glob in ignored))
        self.keeps_dates = config.is_on("slugify.paths_keep_dates")
        self.path_slugs = config.get("slugify.paths", "on")
        self.anchor_slugs = config.get("slugify.anchors", "on")
        shortcodes = config.inputs.names(config.path("templates/shortcodes"))
        self.markdown_shortcodes = [name[:-3] for name in shortcodes if name.endswith(".md")]

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        # Zola matches the absolute path.
        if globs.matches_loosely(f"/{source.path}", self.ignored):
            return self.excludes
        folders = source.parents
        for folder in folders:
            if draft := files.once(self._draft_section, folder):
                return f"the section {draft} is a draft"
        if source.stem == "_index":
            return ""
        parent = folders[-2] if source.stem == "index" and source.folders else folders[-1]
        code = "" if source.language in ("", self.language) else f".{source.language}"
        return files.once(self._unsearched_section, parent, f"_index{code}.md")

    def _draft_section(self, files: SiteFiles, folder: str) -> str:
        """A draft in any language stops Zola from entering the folder."""
        for name in files.names(folder):
            if name.lower().startswith("_index."):
                values = files.front_matter(join(folder, name), "draft")
                if as_text(values.get("draft")) in YES:
                    return join(folder, name)
        return ""

    def _unsearched_section(self, files: SiteFiles, folder: str, name: str) -> str:
        path, key = join(folder, name), "in_search_index"
        if name in files.names(folder) and as_text(files.front_matter(path, key).get(key)) in NO:
            return f"the section {path} sets {key} = false"
        return ""

    def url(self, source: Source) -> str:
        folders, stem = source.folders, source.stem
        if stem == "_index" or (stem == "index" and not folders):
            return url_of(source.prefix, *folders)
        if path := source.get("path"):
            return url_of(path)
        *folders, name = folders if stem == "index" else [*folders, stem]
        if not self.keeps_dates and (dated := DATED.fullmatch(name)):
            name = dated[2]
        return url_of(source.prefix, *folders, self.path_slug(source.get("slug") or name))

    def path_slug(self, name: str) -> str:
        if self.path_slugs == "safe":
            return _NOT_IN_PATH.sub("", name.rstrip(" ."))
        return name if self.path_slugs == "off" else slugify(name) or name

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(self._anchor, avoids="all")

    def _anchor(self, heading: Heading) -> str:
        if self.anchor_slugs == "on":
            return slugify(heading.text)
        return re.sub(r"[ \t\n]", "_", heading.text)

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterator[Include]:
        for call in re.finditer(_SHORTCODE, text) if "{{" in text else ():
            if call[1] in self.markdown_shortcodes:
                template = join(self.folder, f"templates/shortcodes/{call[1]}.md")
                yield Include(*call.span(), [template], filled(r"\{\{ *(\w+) *\}\}", call[2]))
            elif call[1] in _INCLUDING and (name := next(iter(arguments(call[2]).values()), "")):
                # The folders in which `load_data` looks.
                name = name.replace("@/", "content/").lstrip("/")
                places = [join(join(self.folder, top), name) for top in ("", "static", "content")]
                yield Include(*call.span(), places)

    def tag_group(self, path: str) -> str | None:
        return None if "/_index." in f"/{path}" else ""  # An unknown key there breaks the build.

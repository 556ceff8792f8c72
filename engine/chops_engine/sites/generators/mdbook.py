"""mdBook."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from ...base import limits
from ...base.paths import join, under
from ...base.structured import as_text, lookup
from ...pages.anchors import AnchorRule, Heading, is_letter
from ..config import ConfigFile
from ..files import SiteFiles
from ..generator import Generator, Mount, NavEntry, Source, url_of
from ..includes import Include, Select, between, line_range, without

_SUMMARY = "SUMMARY.md"
_LINK = r"(?<!\\)\{\{\s*+#(include|rustdoc_include|playground)\s++([^\s{}]++)[^{}]*+\}\}"
_VIRAMAS = "\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d"
"""Marks that Rust, unlike the vowel signs, does not count as letters."""


class MdBook(Generator):
    name = "mdBook"
    markers = ("book.toml",)
    syntax = ""
    index_stems = ("readme", "index")

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        self.mounts = [Mount(config.get("book.src", "src"))]
        self.base = config.base("output.html.site-url")
        self.language = config.get("book.language", "en")
        chapters = config.table("output.html.search.chapter")
        self.searched = {
            join("", path): enable
            for path in sorted(chapters, reverse=True)
            if isinstance(enable := lookup(chapters[path], "enable"), bool)
        }
        usual = [] if config.is_off("build.use-default-preprocessors") else ["index", "links"]
        self.preprocessors = [*usual, *config.table("preprocessor")]
        self.sets_dashes = not config.is_off("output.html.smart-punctuation")

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        if source.inner == _SUMMARY:
            return self.reserves_name
        settings = (enable for path, enable in self.searched.items() if under(source.inner, path))
        if not next(settings, True):
            return self.excludes
        chapters = files.once(_chapters, source.mount.folder)
        return f"{_SUMMARY} does not list it" if chapters and source.inner not in chapters else ""

    def url(self, source: Source) -> str:
        is_index = source.stem.lower() == "readme" and "index" in self.preprocessors
        return url_of(*source.folders, "index" if is_index else source.stem, end=".html")

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(self._anchor)

    def _anchor(self, heading: Heading) -> str:
        text = (heading.with_dashes() if self.sets_dashes else heading.text).strip().lower()
        kept = (c for c in text if c in " -_" or (is_letter(c) and c not in _VIRAMAS))
        return "".join(kept).replace(" ", "-")

    def nav_entry(self, source: Source, files: SiteFiles) -> NavEntry | None:
        return files.once(_chapters, source.mount.folder).get(source.inner)

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterator[Include]:
        for found in re.finditer(_LINK, text) if "links" in self.preprocessors else ():
            name, _, part = found[2].partition(":")
            places = [join(posixpath.dirname(path), name)]
            yield Include(*found.span(), places, _selection(part), code=found[1] == "playground")


def _selection(part: str) -> Select | None:
    if not part:
        return None
    if lines := re.fullmatch(r"(\d{0,9})(:?)(\d{0,9})", part):
        return line_range(lines[1], lines[3] if lines[2] else lines[1])
    name = rf":\s*{re.escape(part)}(?![\w-])"
    return without(r"ANCHOR(?:_END)?:", between(f"ANCHOR{name}", f"ANCHOR_END{name}"))


def _chapters(files: SiteFiles, folder: str) -> dict[str, NavEntry]:
    """The entries of the summary, each below its part and its parent chapters."""
    import pyromark

    chapters: dict[str, NavEntry] = {}
    trail: list[str] = []
    words: list[str] = []
    part, target, depth, opened = "", "", 0, False
    event: Any
    for event in pyromark.events(files.text(join(folder, _SUMMARY))):
        step, value = next(iter(event.items())) if isinstance(event, dict) else ("Text", " ")
        name, detail = next(iter(value.items())) if isinstance(value, dict) else (value, None)
        if step in ("Text", "Code"):
            words.append(value)
        elif name == "List":
            depth += 1 if step == "Start" else -1
        elif step == "Start" and name in ("Link", "Heading"):
            words, target = [], as_text(lookup(detail, "dest_url"))
        elif step == "End" and name == "Heading":
            # The first heading is the summary's own title.
            part, opened = as_text("".join(words)) if opened else "", True
        elif step == "End" and name == "Link":
            label, opened = as_text("".join(words)), True
            del trail[min(max(depth - 1, 0), limits.NESTING) :]
            groups = (part, *trail) if part and depth else tuple(trail)
            chapters.setdefault(join("", unquote(target)), NavEntry(label, groups))
            trail.append(label)
    return chapters

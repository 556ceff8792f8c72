"""An Obsidian vault, as Obsidian Publish serves it."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...base.paths import is_markdown, join
from ...base.structured import as_list, as_text
from ...pages import front_matter
from ...pages.anchors import AnchorRule, Heading
from ...pages.page import CODE as CODE_BLOCK
from ...pages.page import Section
from ...pages.withheld import CODE, outside_code
from .. import globs
from ..config import NO, ConfigFile
from ..files import SiteFiles
from ..generator import Generator, Mount, Source, url_of
from ..includes import BY_NAME, Include, Lines, Select, under_heading

_INLINE_TAG = r"(?<!\S)#([\d/-]*+[^\W\d][\w/-]*)"
_EMBED = r"!\[\[(?P<name>[^\[\]|#\n]++)(?:#(?P<part>[^\[\]|\n]++))?(?:\|[^\[\]\n]*+)?\]\]"
_ATTACHMENT = (
    r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|webm|wav|ogg|m4a|mov|canvas|base)$"
)
_UNSHOWN = (
    *("title", "description", "tags", "tag", "aliases", "alias", "keywords", "publish"),
    *("permalink", "cssclass", "cssclasses", "image", "cover"),
)
"""Properties that are searched as something else, or only set how a note is shown."""
_without_comments = outside_code(r"%%(?:[^%]++|%(?!%))*+(?:%%|\Z)")


class Obsidian(Generator):
    name = "Obsidian"
    markers = (".obsidian/app.json", ".obsidian")
    is_editor = True
    spaced_tags = True
    alias_keys = ("aliases",)
    index_stems = ()
    hidden_by = (("publish", NO),)

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        self.mounts = [Mount("")]
        filters = config.strings("userignorefilters")
        self.ignored = tuple(each for each in filters if not each.startswith("/"))
        self.ignored_regexes = tuple(each[1:-1] for each in filters if re.fullmatch("/.+/", each))

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        inner = source.inner
        ignored = inner.startswith(self.ignored) or globs.search(inner, self.ignored_regexes)
        return self.excludes if ignored else ""

    def url(self, source: Source) -> str:
        path = source.get("permalink") or "/".join([*source.folders, source.stem])
        return url_of(path.replace(" ", "+"), end="")

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(_anchor, separator=None)

    def default_title(self, source: Source) -> str:
        return source.stem

    def prepare(self, body: str) -> str:
        return _without_comments(body) if "%%" in body else body

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterator[Include]:
        for found in re.finditer(f"{CODE}|{_EMBED}", text, re.M) if "![[" in text else ():
            name = (found["name"] or "").strip()
            if name and not re.search(_ATTACHMENT, name):
                name = name if is_markdown(name) else f"{name}.md"
                stem = posixpath.splitext(posixpath.basename(name))[0]
                near = [join(page.mount.folder, name), join(posixpath.dirname(path), name)]
                others = [
                    p for p in files.named(stem) if f"/{p}".lower().endswith(f"/{name}".lower())
                ]
                places = [BY_NAME + stem, *near, *others]
                yield Include(*found.span(), places, _embedded(found["part"] or ""), block=True)

    def inline_tags(self, sections: Sequence[Section]) -> list[str]:
        prose = (b.text for section in sections for b in section.blocks() if b.kind != CODE_BLOCK)
        return re.findall(_INLINE_TAG, "\n".join(prose))

    def shown_properties(self, values: Mapping[str, Any]) -> dict[str, str]:
        shown = {key: ", ".join(_texts(v)) for key, v in values.items() if key not in _UNSHOWN}
        return {key: re.sub(r"\[\[|\]\]", "", text) for key, text in shown.items() if text}


def _texts(value: Any) -> Iterator[str]:
    for item in value.values() if isinstance(value, dict) else as_list(value):
        yield from _texts(item) if isinstance(item, list | dict) else filter(None, [as_text(item)])


def _anchor(heading: Heading) -> str:
    return "+".join(re.sub(r"[#|^:\\\[\]]", " ", heading.text).split())


def _embedded(part: str) -> Select:
    """A note, the text under one of its headings, or one block; nothing if it is unpublished."""

    def select(lines: Lines) -> Lines:
        values = front_matter.split("".join(f"{line}\n" for _, line in lines)).values
        if as_text(values.get("publish")).lower() in NO:
            return []
        if not part.startswith("^"):
            wanted = part.rpartition("#")[2].strip().lower()
            return under_heading(lambda text: text.lower() == wanted)(lines) if part else lines
        ends = (at for at, (_, line) in enumerate(lines) if line.rstrip().endswith(part))
        if (end := next(ends, None)) is None:
            return []
        # A block's id ends its paragraph, or stands on a line of its own below it.
        last = end - 2 if lines[end][1].strip() == part else end
        start = next((at + 1 for at in range(last, -1, -1) if not lines[at][1].strip()), 0)
        return [(n, line.rstrip().removesuffix(part)) for n, line in lines[start : end + 1]]

    return select

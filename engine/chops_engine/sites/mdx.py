"""The files that an MDX page imports and shows."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from ..base.paths import is_markdown, join
from ..pages.dialects import TAG
from ..pages.withheld import CODE
from .includes import Include, filled

_RAW = r"^!*raw-loader!|\?raw$"
_MAY_IMPORT = re.compile(r"""from\s*+["'][^"'\n]*?(?:\.mdx?|raw-loader![^"'\n]*+|\?raw)["']""")
_IMPORT = (
    r"^import\s++(?:\{\s*+(?:Content|default)\s++as\s++)?\{?\s*+(?P<name>[\w$]++)"
    r"""[^"';]{0,200}?\bfrom\s*+["'](?P<target>[^"'\n]++)["']"""
)
_COMMENT = r"\{/\*(?:[^{*]++|\{(?!/\*)|\*(?!/\}))*+\*/\}"
_PROPERTY = r"\{props\.(\w+)\}"


def imports(text: str, path: str, aliases: Mapping[str, str]) -> Iterator[Include]:
    """Each use of an imported page or source file. `aliases` maps prefixes to folders."""
    # Telling code from text is slow, so each scan stops after the last thing that it could find.
    end = max((found.end() for found in _MAY_IMPORT.finditer(text)), default=0)
    pages, listings = {}, {}
    for found in re.finditer(f"{CODE}|{_IMPORT}", text[:end], re.M) if end else ():
        if target := found["target"]:
            target, is_raw = re.subn(_RAW, "", target)
            if is_raw:
                listings[found["name"]] = _resolved(target, path, aliases)
            elif is_markdown(target):
                pages[found["name"]] = _resolved(target, path, aliases)
    if not pages and not listings:
        return
    last = max(text.rfind(name) for name in (*pages, *listings))
    use = rf"(?P<tag>{TAG})(?:\s*+\{{(?P<child>[\w$]++)\}}\s*+</[\w.]++>)?"
    for found in re.finditer(f"{CODE}|{_COMMENT}|{use}", text, re.M):
        if found.start() > last:
            return
        if tag := found["tag"]:
            name = re.split(r"[\s/>]", tag[1:])[0]
            shown = [found["child"], *re.findall(r"\bcode=\{([\w$]+)\}", tag)]
            if name in pages:
                yield Include(*found.span("tag"), pages[name], filled(_PROPERTY, tag), block=True)
            elif listing := next(filter(listings.__contains__, shown), None):
                yield Include(*found.span(), listings[listing], code=True)


def _resolved(target: str, path: str, aliases: Mapping[str, str]) -> list[str]:
    if target.startswith("."):
        return [join(posixpath.dirname(path), target)]
    return [
        join(folder, target.removeprefix(prefix))
        for prefix, folder in aliases.items()
        if target.startswith(prefix)
    ]

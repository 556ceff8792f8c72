"""The patterns by which a site's config picks pages."""

import fnmatch
import posixpath
import re
from typing import Any

from ..base.paths import under
from ..base.structured import as_text

_CHOICE = re.compile(r"\{([^{}]*)\}")
_PARAMETER = re.compile(r":(\w+)(\(\.\*\)|[*+])?|(\(\.\*\))")


def alternatives(glob: str) -> list[str]:
    """`a.{md,txt}` as `a.md` and `a.txt`. Only the first choice is spelt out."""
    choice = _CHOICE.search(glob)
    if not choice or len(glob) > 4096:
        return [glob]
    return [glob[: choice.start()] + o.strip() + glob[choice.end() :] for o in choice[1].split(",")]


def is_target(target: dict[str, Any], stem: str) -> bool:
    """Whether one of Hugo's page matchers picks a file, given without its extensions."""
    stem = "/" + stem.lower()
    actual = {
        "kind": "home" if stem == "/_index" else "section" if stem.endswith("/_index") else "page",
        "path": stem.removesuffix("/_index").removesuffix("/index") or "/",
        "section": "/" + "".join(stem.removesuffix("/index").split("/")[1:-1][:1]),
        "environment": "production",
    }
    return all(
        any(fnmatch.fnmatchcase(actual[key], glob) for glob in alternatives(globs))
        for key in actual
        if (globs := as_text(target.get(key)).lower())
    )


def in_scope(scope: dict[str, Any], path: str) -> bool:
    """Whether a Jekyll default applies to a file."""
    collection = re.search(r"(?:^|/)_([^/]+)/", path)
    folder = as_text(scope.get("path")).strip("/")
    return as_text(scope.get("type")) in ("", collection[1] if collection else "pages") and (
        under(path, folder) or fnmatch.fnmatchcase(path, folder + "*" * ("*" in folder))
    )


def rewritten(path: str, source: str, target: str) -> str | None:
    """`path` under a VitePress rewrite, such as `en/:rest*` to `:rest*`, if that applies.

    No regular expression from the config is run, and one parameter at most may span folders.
    """
    parameters = list(_PARAMETER.finditer(source))
    literals = _PARAMETER.sub("\n", source).split("\n")
    spans = [bool(found[2] or found[3]) for found in parameters]
    if sum(spans) > 1 or not all("/" in literal for literal in literals[1:-1]):
        return None
    pattern = re.escape(literals[0]) + "".join(
        ("(.+)" if span else "([^/]+)") + re.escape(literal)
        for span, literal in zip(spans, literals[1:], strict=False)
    )
    if not (match := re.fullmatch(pattern, path)):
        return None
    values = dict(zip((found[1] for found in parameters), match.groups(), strict=True))
    return posixpath.normpath(_PARAMETER.sub(lambda found: values.get(found[1], ""), target))

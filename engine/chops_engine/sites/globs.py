"""The patterns by which a site's config picks files."""

import fnmatch
import functools
import re
from collections.abc import Callable
from typing import Any

from ..base import limits
from ..storage.patterns import compile_regex, encodable

_WILDCARD = re.compile(r"\*+|[+!]\(")
_CACHED = 1024


def refusal(glob: str) -> str:
    """Why a glob is too costly to match, if it is."""
    if len(_WILDCARD.findall(glob)) > limits.GLOB_WILDCARDS:
        return f"it has more than {limits.GLOB_WILDCARDS} wildcards"
    return "" if alternatives(glob) else f"it has more than {limits.GLOB_CHOICES:,} alternatives"


@functools.lru_cache(maxsize=_CACHED)
def alternatives(glob: str) -> tuple[str, ...]:
    """`a.{md,txt}` as `a.md` and `a.txt`; none if there are too many."""
    if "{" not in glob:
        return (glob,)
    import bracex

    try:
        return tuple(bracex.expand(glob, keep_escapes=True, limit=limits.GLOB_CHOICES))
    except (bracex.ExpansionLimitException, RecursionError):
        return ()


def matches(path: str, globs: tuple[str, ...]) -> bool:
    """As a shell matches: `*` stops at `/`, and `**`, `{a,b}` and `+(a|b)` are known."""
    return bool(globs) and _shell(globs)(path)


@functools.lru_cache(maxsize=_CACHED)
def _shell(globs: tuple[str, ...]) -> Callable[[str], bool]:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.EXTGLOB | glob.DOTGLOB | glob.NEGATE | glob.FORCEUNIX
    spelt = [each.removeprefix("./") for pattern in globs for each in alternatives(pattern)]
    return glob.compile(spelt, flags=flags, limit=0).match


def matches_loosely(path: str, globs: tuple[str, ...]) -> bool:
    """As `fnmatch` matches, where `*` crosses `/`; `{a,b}` is known too."""
    return bool(globs and _loose(globs).match(path))


@functools.lru_cache(maxsize=_CACHED)
def _loose(globs: tuple[str, ...]) -> re.Pattern[str]:
    spelt = (fnmatch.translate(each) for glob in globs for each in alternatives(glob))
    return re.compile("|".join(spelt) or "(?!)")


def search(path: str, expressions: tuple[str, ...]) -> bool:
    """Whether a regular expression occurs in a path. A malformed one matches nothing."""
    return bool(expressions) and any(
        (regex := _regex(each)) and regex.search(encodable(path)) for each in expressions
    )


@functools.lru_cache(maxsize=_CACHED)
def _regex(expression: str) -> Any:
    try:
        # RE2 has no lookaround, which the generators written in Python and JavaScript allow.
        return compile_regex(expression) or re.compile(expression)
    except (re.error, RecursionError, OverflowError):
        return None

"""Patterns in .gitignore syntax. RE2 matches them, so none can take exponential time."""

import contextlib
import functools
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

_CACHED = 256


class Patterns:
    def __init__(self, patterns: Sequence[Any]) -> None:
        from pathspec import GitIgnoreSpec

        self._spec = GitIgnoreSpec(patterns, backend="re2")

    def verdict(self, path: str) -> bool | None:
        """True if the last pattern that matches ignores the path, False if it keeps it."""
        return self._spec.check_file(encodable(path)).include

    def match_file(self, path: str) -> bool:
        return bool(self.verdict(path))


def encodable(path: str) -> str:
    """RE2 takes UTF-8, which a file's name need not be."""
    return path if path.isascii() else path.encode(errors="replace").decode()


def compile_regex(pattern: str) -> Any:
    """A regular expression that runs in linear time, or None if RE2 cannot read it."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(encodable(pattern), options)
    except re2.error:
        return None


def compile_patterns(lines: Iterable[str]) -> Patterns | None:
    """As in git, a malformed pattern matches nothing."""
    return _compiled(tuple(line for line in lines if line.strip() and not line.startswith("#")))


@functools.lru_cache(maxsize=_CACHED)
def _compiled(lines: tuple[str, ...]) -> Patterns | None:
    if not lines:
        return None
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in map(encodable, lines):
        with contextlib.suppress(ValueError, re.error), warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    patterns = [each for each in patterns if each.regex and compile_regex(each.regex.pattern)]
    return Patterns(patterns) if patterns else None

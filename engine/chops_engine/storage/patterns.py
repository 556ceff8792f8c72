"""Patterns in .gitignore syntax."""

import contextlib
import re
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_INNER_STAR = re.compile(r"\[\^/\]\*((?:\\.|\[[^\]]+\](?!\*)|[^\\/(\[])+)(?=\[\^/\]\*)")
_INNER_GLOBSTAR = re.compile(r"(\(\?:(?:/\.\+|\.\+/)\)\?)(.+?)(?=\(\?:/\.\+\)\?)")


def compile_patterns(lines: Iterable[str]) -> "GitIgnoreSpec | None":
    """Patterns in .gitignore syntax. As in git, a malformed one matches nothing."""
    lines = [line for line in lines if line.strip() and not line.startswith("#")]
    if not lines:
        return None
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        with contextlib.suppress(ValueError, re.error), warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    for pattern in patterns:
        if pattern.regex:
            with contextlib.suppress(re.error):
                pattern.regex = re.compile(_without_retries(pattern.regex.pattern))
    return GitIgnoreSpec(patterns, backend="simple") if patterns else None


def _without_retries(regex: str) -> str:
    """Between two `*`, or two `**`, the first match will do, and retrying is exponential."""
    regex = _INNER_STAR.sub(r"(?>[^/]*?\1)", regex)
    return _INNER_GLOBSTAR.sub(lambda m: f"(?>{m[1].replace('+', '+?')}?{m[2]}(?=/))", regex)

"""What counts as a term that a page defines, in Markdown and in HTML alike."""

import re

_TERM_WORDS = 4
_OPTION = re.compile(r"^[ \t]*+(?:-\w, )?(--[\w-]++)(?:[ =]\S+)?  +\S", re.M)


def is_term(stressed: str) -> bool:
    """Whether emphasised text is short enough to be a term."""
    return stressed.count(" ") < _TERM_WORDS


def options_in(code: str) -> list[str]:
    """The options that a usage message describes."""
    return _OPTION.findall(code) if "--" in code else []

"""Keeps users' text inert wherever it is shown."""

import re

# Control characters, line and paragraph separators, direction overrides, and lone surrogates.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# What opens Markdown or HTML, and what GitHub's dialect turns into a link unasked.
_MARKDOWN = re.compile(
    r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|:(?=//)|(?<=www)\.|(?<=\w)@|\$(?=\()",
    re.I,
)


def printable(text: str) -> str:
    """One line of the same length, with nothing that a terminal would act on."""
    return _UNPRINTABLE.sub(" ", text)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def notification(text: str) -> str:
    """Editors show messages as plain text, except that VS Code follows `[label](target)`."""
    return printable(text).replace("](", "] (")

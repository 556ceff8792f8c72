"""The literals in JavaScript or TypeScript source, found without running it."""

import re
from typing import Any

from ..base import limits

_TOKEN = re.compile(
    r"""//.*+|/\*(?s:.*?)(?:\*/|\Z)
    |(?P<string>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\(?s:.))*+`?)
    |(?P<word>[\w$]++)|(?P<sign>\S)""",
    re.X,
)
_WORDS = {"true": True, "false": False}

Literal = dict[str, Any] | list[Any]
Term = tuple[str, Any]
"""A piece of an expression: its source, and its value if it is a literal."""


def literals(source: str) -> list[Literal]:
    """Every object and array, the outermost first. A value that is computed is None."""
    found: list[tuple[int, Literal]] = []
    stack: list[tuple[str, Literal, list[Term]]] = [("(", [], [])]
    for token in _TOKEN.finditer(source):
        text, (opener, holder, terms) = token[0], stack[-1]
        if token.lastgroup == "string":
            terms.append((text[1:-1], None if "${" in text else text[1:-1]))
        elif token.lastgroup is None:
            continue
        elif text in ("{", "[", "("):
            if len(stack) > limits.NESTING:
                break
            stack.append((text, {} if text == "{" else [], []))
            if text != "(":
                found.append((len(stack), stack[-1][1]))
        elif text in (",", "}", "]", ")"):
            if isinstance(holder, list):
                holder += [_value(terms)] if terms else []
            elif len(terms) > 2 and terms[1][0] == ":":
                holder[terms[0][0]] = _value(terms[2:])
            terms.clear()
            if text != "," and len(stack) > 1:
                stack.pop()
                stack[-1][2].append(("", next(iter(holder), None) if opener == "(" else holder))
        else:
            terms.append((text, _WORDS.get(text)))
    return [literal for _, literal in sorted(found, key=lambda pair: pair[0])]


def _value(terms: list[Term]) -> Any:
    return terms[0][1] if len(terms) == 1 or terms[1][0] in ("as", "satisfies") else None


def settings(found: list[Literal]) -> dict[str, Any]:
    """Each key of any object, with its outermost value."""
    tables = (table for table in reversed(found) if isinstance(table, dict))
    return {key: value for table in tables for key, value in table.items()}

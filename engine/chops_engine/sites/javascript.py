"""The literals in JavaScript or TypeScript source, found without running it."""

import re
from typing import Any

from ..base import limits
from ..base.errors import Malformed

_TOKEN = re.compile(
    r"""//.*+|/\*(?s:.*?)(?:\*/|\Z)
    |(?P<string>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\(?s:.))*+`?)
    |(?P<word>[\w$]++)|(?P<sign>\S)""",
    re.X,
)
_STATEMENT_END = re.compile(r"[ \t]*+(?:;|\n(?!\s*+[-+?.&|]))")
_PAIRS = {"{": "}", "[": "]", "(": ")"}
_WORDS = {"true": True, "false": False}

Literal = dict[str, Any] | list[Any]
Piece = tuple[str, Any]
"""A piece of an expression: its source, and its value if it is a literal."""


def literals(source: str) -> list[Literal]:
    """Every object and array, the outermost first. A value that is computed is None.

    Raises `Malformed` where brackets certainly do not pair.
    """
    found: list[tuple[int, Literal]] = []
    stack: list[tuple[re.Match[str] | None, Literal, list[Piece]]] = [(None, [], [])]
    constants: dict[str, Any] = dict(_WORDS)
    stray, certain = None, True
    for token in _TOKEN.finditer(source):
        text, (opener, holder, pieces) = token[0], stack[-1]
        if token.lastgroup == "string":
            pieces.append((text[1:-1], None if "${" in text else text[1:-1]))
            certain &= text.count("${") <= text.count("}")
        elif token.lastgroup is None:
            continue
        elif text in _PAIRS:
            if len(stack) > limits.NESTING:
                raise Malformed(f"it is nested more than {limits.NESTING} levels deep")
            stack.append((token, {} if text == "{" else [], []))
            if text != "(":
                found.append((len(stack), stack[-1][1]))
        elif text in (",", "}", "]", ")"):
            _store(holder, pieces)
            if text == ",":
                continue
            if not opener or _PAIRS[opener[0]] != text:
                stray = stray or opener or token
            if opener:
                stack.pop()
                stack[-1][2].append(("", next(iter(holder), None) if opener[0] == "(" else holder))
        else:
            pieces.append((text, constants.get(text)))
            certain &= text != "/"  # A regular expression or JSX may hold any bracket.
        if len(stack) == 1 and _STATEMENT_END.match(source, token.end()):
            _remember(stack[0][2], constants)
    if certain and (stray := stray or stack[-1][0]):
        line = source.count("\n", 0, stray.start()) + 1
        raise Malformed(f"the {stray[0]} on this line has no partner", line)
    return [literal for _, literal in sorted(found, key=lambda pair: pair[0])]


def _store(holder: Literal, pieces: list[Piece]) -> None:
    if isinstance(holder, list):
        holder += [_value(pieces)] if pieces else []
    elif len(pieces) > 2 and pieces[1][0] == ":":
        holder[pieces[0][0]] = _value(pieces[2:])
    elif len(pieces) == 1:
        holder[pieces[0][0]] = pieces[0][1]
    pieces.clear()


def _remember(pieces: list[Piece], constants: dict[str, Any]) -> None:
    """Take in `const name = literal`, if that is what a statement was."""
    match pieces[-4:]:
        case [("const", _), (name, _), ("=", _), (_, value)]:
            constants[name] = value


def _value(pieces: list[Piece]) -> Any:
    return pieces[0][1] if len(pieces) == 1 or pieces[1][0] in ("as", "satisfies") else None


def settings(found: list[Literal]) -> dict[str, Any]:
    """Each key of any object but a group of links, with its outermost value."""
    tables = (each for each in reversed(found) if isinstance(each, dict) and "items" not in each)
    return {key: value for table in tables for key, value in table.items()}

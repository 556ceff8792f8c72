"""TOML, YAML and JSON as plain data, with bounded cost and located errors."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from . import limits
from .errors import Malformed

_TOO_DEEP = f"it is nested more than {limits.NESTING} levels deep"


def load_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        last = text.rstrip("\n").count("\n") + 1
        raise Malformed(cause[:1].lower() + cause[1:], int(line[1]) if line else last) from None


def load_json(text: str) -> tuple[Any, int]:
    """The value at the start of `text`, and the offset where it ends."""
    try:
        return json.JSONDecoder(parse_float=str, parse_int=str).raw_decode(text)
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise Malformed(error.msg, error.lineno) from None


def load_yaml(text: str) -> Any:
    """YAML with scalars as they were typed, so that `1.10` and `no` stay text.

    Building from parser events constructs no tagged object, and bounds depth and aliases
    before they cost anything.
    """
    import yaml

    try:
        return _build_yaml(yaml.parse(text, yaml.CSafeLoader))
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed late; the context is where it opened.
        opened = re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if opened else error.problem_mark
        cause = str(error.problem)
        if cause.startswith("mapping values"):
            cause = "a value that holds ': ' must be quoted"
        raise Malformed(cause, mark.line + 1 if mark else 1) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise Malformed(str(error).partition("\n")[0]) from None


def _build_yaml(events: Iterator[Any]) -> Any:
    stack: list[tuple[list[Any], str | None, int]] = [([], None, 0)]
    anchors: dict[str, tuple[Any, int]] = {}
    nodes = 0
    for event in events:
        kind = type(event).__name__
        if kind == "ScalarEvent":
            null = not event.style and event.value in ("", "~", "null", "Null", "NULL")
            value, anchor, size = None if null else event.value, event.anchor, 1
            nodes += 1
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(stack) > limits.NESTING:
                raise Malformed(_TOO_DEEP, event.start_mark.line + 1)
            stack.append(([], event.anchor, nodes))
            nodes += 1
            continue
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            items, anchor, before = stack.pop()
            value, size = _mapping(items) if kind == "MappingEndEvent" else items, nodes - before
        elif kind == "AliasEvent":
            if event.anchor not in anchors:
                raise Malformed(f"the alias *{event.anchor} is unknown", event.start_mark.line + 1)
            (value, size), anchor = anchors[event.anchor], None
            nodes += size
        else:
            continue
        if nodes > limits.YAML_NODES:
            cause = f"it expands to more than {limits.YAML_NODES:,} values"
            raise Malformed(cause, event.start_mark.line + 1)
        if anchor:
            anchors[anchor] = value, size
        stack[-1][0].append(value)
    return stack[0][0][0] if stack[0][0] else None


def _mapping(items: list[Any]) -> dict[str, Any]:
    pairs = {k: v for k, v in zip(items[::2], items[1::2], strict=True) if isinstance(k, str)}
    for merged in as_list(pairs.pop("<<", None)):
        pairs = as_table(merged) | pairs
    return pairs


def lookup(data: Any, dotted: str) -> Any:
    """The value under a lower-case dotted key, however the file capitalises it."""
    for key in dotted.split("."):
        if not isinstance(data, dict):
            return None
        if key in data:
            data = data[key]
        else:
            data = next((value for name, value in data.items() if name.lower() == key), None)
    return data


def as_text(value: Any) -> str:
    """A scalar as one line of text; anything else is blank."""
    if value is None or isinstance(value, list | dict):
        return ""
    return str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


class Token(NamedTuple):
    """A `table` header, `key`, `string`, or the opening of an `inline` table in an array."""

    kind: str
    text: str
    line: int
    start: int
    end: int


_TOML_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\''''
_TOML_TOKEN = re.compile(
    rf"""\#[^\n]*|(?P<string>{_TOML_STRING})(?P<assigned>[ \t]*=)?
    |(?P<bare>[\w.-]+)(?P<equals>[ \t]*=)?|(?P<open>[\[{{])|(?P<close>[\]}}])""",
    re.S | re.X,
)
_TOML_HEADER = re.compile(r"\[\[?([^\]\n]*)\]\]?")


def outline_toml(text: str) -> Iterator[Token]:
    """Where things stand in TOML source, which `tomllib` does not tell."""
    line, counted, position, depth, in_value = 1, 0, 0, 0, False
    while match := _TOML_TOKEN.search(text, position):
        start, position = match.span()
        breaks = text.count("\n", counted, start)
        line, counted = line + breaks, start
        in_value = in_value and (depth > 0 or not breaks)
        if match["assigned"] or match["equals"]:
            in_value = True
            yield Token("key", (match["bare"] or match["string"][1:-1]), line, start, position)
        elif match["string"]:
            yield Token("string", match["string"], line, start, position)
        elif match["open"] and not in_value and (header := _TOML_HEADER.match(text, start)):
            position = header.end()
            yield Token("table", header[1].strip(" \t\"'"), line, start, position)
        elif match["open"] or match["close"]:
            if match["open"] == "{" and depth == 1:
                yield Token("inline", "", line, start, position)
            depth += 1 if match["open"] else -1

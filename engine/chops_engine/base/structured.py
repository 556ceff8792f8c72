"""TOML, YAML and JSON as plain data, with bounded cost and located errors."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from . import limits
from .errors import Malformed

_TOO_DEEP = f"it is nested more than {limits.NESTING} levels deep"
# tomllib takes quadratic time and memory over the parts of a dotted key.
_DEEP_KEY = re.compile(
    r"""(?:^|[\[{,])[ \t]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+)"""
    f"{{{limits.NESTING}}}",
    re.M,
)
_SLIPS = {
    **dict.fromkeys("“”‘’„", "curly quotes must be straight ones"),
    "\xa0": "a no-break space must be a plain one",
    "`": "backticks are not TOML; remove any Markdown fence",
}
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_CHARS_PER_NODE = 16
_ENVIRONMENT = "!ENV"
"""MkDocs' tag for a variable. It is read as unset, which leaves its default."""
_PYTHON_NAME = "python/name:"
"""In a tag that names a function. It is read as that name."""


def load_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    if text.count(".") >= limits.NESTING and (key := _DEEP_KEY.search(text)):
        raise Malformed(_TOO_DEEP, text.count("\n", 0, key.start()) + 1)
    try:
        table = tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None
    except ValueError as error:
        raise _toml_error(text, str(error)) from None
    _check_tree(table)
    return table


def _toml_error(text: str, message: str) -> Malformed:
    cause, _, place = message.partition(" (at ")
    lines = text.rstrip("\n").split("\n")
    found = re.match(r"line (\d+), column (\d+)", place)
    line = min(int(found[1]), len(lines)) if found else len(lines)
    if cause.startswith("Exceeds the limit"):
        return Malformed("a number is too large")
    at_fault = lines[line - 1][int(found[2]) - 1 :][:1] if found else ""
    if at_fault in _SLIPS:
        cause = _SLIPS[at_fault]
    elif cause.startswith(("Unescaped '\\'", "Invalid hex value")):
        cause = "a backslash must be doubled; paths may use / instead"
    elif cause.startswith("Illegal character '\\n'"):
        cause = "the closing quote is missing"
    elif cause.startswith("Invalid value"):
        cause = "a value is missing or invalid; text needs quotes"
    return Malformed(cause[:1].lower() + cause[1:], line)


def _check_tree(value: Any) -> None:
    """Refuse data that could not be walked or printed later."""
    level = [value]
    for _ in range(limits.NESTING + 1):
        if any(type(item) is int and item.bit_length() > 1024 for item in level):
            raise Malformed("a number is too large")
        level = [
            inner
            for item in level
            if isinstance(item, list | dict)
            for inner in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return
    raise Malformed(_TOO_DEEP)


def load_json(text: str) -> tuple[Any, int]:
    """The value that `text` starts with, and the offset where it ends."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    try:
        value, end = decoder.raw_decode(text, len(text) - len(text.lstrip()))
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        cause = error.msg[:1].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
        raise Malformed(cause, error.lineno) from None
    _check_tree(value)
    return value, end


def load_yaml(text: str) -> Any:
    """YAML with scalars as they were typed, so that `1.10` and `no` stay text.

    Building from parser events constructs no tagged object, and bounds depth and aliases
    before they cost anything.
    """
    import yaml

    try:
        return _build_yaml(iter(yaml.CSafeLoader(text).get_event, None))
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed late; the context is where it opened.
        opened = re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if opened else error.problem_mark
        cause = str(error.problem)
        if cause.startswith("mapping values"):
            cause = "a value that holds ': ' must be quoted"
        elif "nesting depth" in cause:
            cause = _TOO_DEEP
        elif "cannot start any token" in cause:
            cause = "indent with spaces, and quote a value that starts with @, ` or %"
        raise Malformed(cause, mark.line + 1 if mark else 1) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise Malformed(str(error.reason), line) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise Malformed(str(error).partition("\n")[0]) from None


def _build_yaml(events: Iterator[Any]) -> Any:
    stack: list[tuple[list[Any], Any, int]] = [([], None, 0)]
    anchors: dict[str, tuple[Any, int]] = {}
    nodes = 0
    for event in events:
        kind = type(event).__name__
        if kind == "ScalarEvent":
            value, anchor = event.value, event.anchor
            size = 1 + len(value) // _CHARS_PER_NODE
            nodes += size
            if event.tag == _ENVIRONMENT:
                value = None
            elif value in _NULLS and not event.style:
                value = (event.tag or "").partition(_PYTHON_NAME)[2] or None
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(stack) > limits.NESTING:
                raise Malformed(_TOO_DEEP, event.start_mark.line + 1)
            stack.append(([], event, nodes))
            nodes += 1
            continue
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            items, opening, before = stack.pop()
            value, size = _mapping(items) if kind == "MappingEndEvent" else items, nodes - before
            anchor = opening.anchor
            if opening.tag == _ENVIRONMENT:
                value = items[-1] if len(items) > 1 else None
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
    value = stack[0][0][0] if stack[0][0] else None
    if anchors:
        _check_tree(value)
    return value


def _mapping(items: list[Any]) -> dict[str, Any]:
    pairs = {k: v for k, v in zip(items[::2], items[1::2], strict=True) if isinstance(k, str)}
    for merged in as_list(pairs.pop("<<")) if "<<" in pairs else ():
        for key, value in as_table(merged).items():
            pairs.setdefault(key, value)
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
    if value is None or isinstance(value, (list, dict)):
        return ""
    text = str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())
    # A JSON escape can give half a surrogate pair, which cannot be written out again.
    return text if text.isascii() else text.encode(errors="replace").decode()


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

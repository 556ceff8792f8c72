"""Adds to front matter, keeping its values, comments, order and syntax.

Only a blank value is ever replaced. Each function reads its result back, and gives None unless
the key has the wanted value and every other value is as it was.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import tomlkit
import tomlkit.exceptions

from ..base.structured import as_text, lookup
from ..pages.front_matter import read_tags, split
from ..sites.generator import Generator

Value = str | list[str]

_BLANK = re.compile(r"""(?:~|null|Null|NULL|"\s*"|'\s*'|[|>][+-]?|\[(?:[\s,]|""|'')*\]|)""")
_PLAIN_WORDS = re.compile(r"[^\W\d_][\w -]*\w")
_FULL_STOP = re.compile(r"[.。]?$")
_CLOSING = re.compile(r"""[.。]?\s*$""")


class _Change(NamedTuple):
    keys: Sequence[str]
    value: Value
    """What a blank value becomes. A list also extends a list."""
    suffix: str = ""
    """What a string gains, before any full stop."""


def with_value(text: str, generator: Generator, dotted: str, value: Value) -> str | None:
    """The page with a missing or blank key set."""
    old = lookup(split(text, generator.unfenced).values, dotted)
    if read_tags(old) or (isinstance(old, dict | list) and any(old)):
        return None
    return _changed(text, generator, _Change(dotted.split("."), value), value)


def with_items(text: str, generator: Generator, dotted: str, items: list[str]) -> str | None:
    """The page with items added to a list, which may be a string parted by commas."""
    old = lookup(split(text, generator.unfenced).values, dotted)
    change = _Change(dotted.split("."), items, "".join(f", {item}" for item in items))
    return _changed(text, generator, change, [*read_tags(old), *items])


def with_suffix(text: str, generator: Generator, dotted: str, suffix: str) -> str | None:
    """The page with words added at the end of a string, before any full stop."""
    old = as_text(lookup(split(text, generator.unfenced).values, dotted))
    wanted = _FULL_STOP.sub(lambda stop: suffix + stop[0], old, count=1)
    change = _Change(dotted.split("."), wanted, suffix)
    return _changed(text, generator, change, wanted) if old else None


def _changed(text: str, generator: Generator, change: _Change, wanted: Value) -> str | None:
    front = split(text, generator.unfenced)
    if front.problem:
        return None
    syntax = front.syntax or generator.syntax or "yaml"
    rewrite = {"toml": _in_toml, "unfenced": _in_unfenced}.get(syntax, _in_yaml)
    inner = rewrite(text[front.start : front.end], change)
    if inner is None:
        return None
    if front.syntax:
        changed = text[: front.start] + inner + text[front.end :]
    else:
        fence = "+++" if syntax == "toml" else "---"
        changed = f"{fence}\n{inner}{fence}\n\n{text}"

    after = split(changed, generator.unfenced)
    read = as_text if isinstance(wanted, str) else read_tags
    kept = _without(after.values, change.keys) == _without(front.values, change.keys)
    is_set = read(lookup(after.values, ".".join(change.keys))) == wanted
    return changed if kept and is_set and not after.problem else None


def _without(values: Any, keys: Sequence[str]) -> Any:
    if not isinstance(values, dict) or not keys:
        return None
    rest = {k: _without(v, keys[1:]) if k.lower() == keys[0] else v for k, v in values.items()}
    return {key: value for key, value in rest.items() if value is not None} or None


def _literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _nested(keys: Sequence[str], value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _suffixed(text: str, suffix: str) -> str:
    return _CLOSING.sub(lambda end: suffix + end[0], text, count=1)


def _in_toml(source: str, change: _Change) -> str | None:
    try:
        document = tomlkit.parse(source)
        table: Any = document
        for depth, key in enumerate(change.keys, 1):
            key = next((name for name in table if name.lower() == key), key)
            old, is_last = table.get(key), depth == len(change.keys)
            if old is None or (is_last and isinstance(old, str) and not old.strip()):
                table[key] = _nested(change.keys[depth:], change.value)
                break
            if not is_last and isinstance(old, dict):
                table = old
            elif is_last and isinstance(old, list) and isinstance(change.value, list):
                old.extend(change.value)
            elif is_last and isinstance(old, str) and change.suffix:
                table[key] = _suffixed(str(old), change.suffix)
            else:
                return None
        return tomlkit.dumps(document).removesuffix("\n") + "\n"
    except (tomlkit.exceptions.TOMLKitError, ValueError):
        return None


def _in_unfenced(source: str, change: _Change) -> str | None:
    """MultiMarkdown's `key: value` lines, which MkDocs reads."""
    value = change.value if isinstance(change.value, str) else ", ".join(change.value)
    key = ".".join(change.keys)
    found = re.search(rf"(?im)^{re.escape(key)}:(.*(?:\n {{4}}.*)*)", source)
    if not found:
        return source.removesuffix("\n") + f"\n{key}: {value}\n"
    if found[1].strip() and not change.suffix:
        return None
    value = _suffixed(found[1], change.suffix) if found[1].strip() else f" {value}"
    return source[: found.start(1)] + value + source[found.end(1) :]


def _in_yaml(source: str, change: _Change) -> str | None:
    """YAML, and JSON as a form of it. The parser tells where each value stands."""
    import yaml

    try:
        # Tabs may indent JSON. A space in their place keeps every offset.
        node = yaml.compose(source.replace("\t", " "), yaml.SafeLoader)
    except yaml.YAMLError:
        return None
    if node is None:
        return source + _block(change.keys, change.value, "")
    for depth, name in enumerate(change.keys):
        if not isinstance(node, yaml.MappingNode):
            return _filled(source, node, _nested(change.keys[depth:], change.value))
        entries = {str(key.value).lower(): (key, value) for key, value in node.value}
        if name not in entries:
            above = entries.get("title") if name == "description" else None
            return _with_entry(source, node, above, change.keys[depth:], change.value)
        key, node = entries[name]
        if node.start_mark.index < key.end_mark.index:
            return None  # An alias, whose value other keys share.

    if filled := _filled(source, node, change.value):
        return filled
    start, end = node.start_mark.index, node.end_mark.index
    if source[start] in "!&":
        return None
    if isinstance(node, yaml.SequenceNode) and isinstance(change.value, list):
        return _extended(source, node, change.value)
    if isinstance(node, yaml.ScalarNode) and change.suffix:
        end -= node.style in ('"', "'")
        return source[:start] + _suffixed(source[start:end], change.suffix) + source[end:]
    return None


def _block(keys: Sequence[str], value: Value, indent: str) -> str:
    if len(keys) == 1:
        return f"{indent}{keys[0]}: {_literal(value)}\n"
    return f"{indent}{keys[0]}:\n{_block(keys[1:], value, indent + '  ')}"


def _filled(source: str, node: Any, value: Any) -> str | None:
    start = node.start_mark.index
    written = source[start : node.end_mark.index].rstrip()
    if not _BLANK.fullmatch(written):
        return None
    space = "" if written else " "
    return source[:start] + space + _literal(value) + source[start + len(written) :]


def _end_of(source: str, node: Any) -> int:
    """Where a value's own text ends. The parser lets a block run on to the next key."""
    while isinstance(node.value, list) and not node.flow_style:
        node = node.value[-1][1] if node.id == "mapping" else node.value[-1]
    return len(source[: node.end_mark.index].rstrip())


def _with_lines(source: str, node: Any, lines: str) -> str:
    at = source.find("\n", _end_of(source, node)) + 1
    return source[:at] + lines + source[at:]


def _with_entry(source: str, mapping: Any, above: Any, keys: Sequence[str], value: Value) -> str:
    if mapping.flow_style:
        entry = f"{_literal(keys[0])}: {_literal(_nested(keys[1:], value))}"
        return _with_flow_item(source, mapping, entry)
    lines = _block(keys, value, " " * mapping.value[0][0].start_mark.column)
    if above or mapping.value[0][0].start_mark.column:
        return _with_lines(source, above[1] if above else mapping, lines)
    return source + lines


def _with_flow_item(source: str, node: Any, item: str) -> str:
    if not node.value:
        at = node.start_mark.index + 1
        return source[:at] + item + source[at:]
    first, last = node.value[-1] if node.id == "mapping" else (node.value[-1],) * 2
    indent = re.search(r"\n[ \t]*\Z", source[: first.start_mark.index])
    at = last.end_mark.index
    return f"{source[:at]},{indent[0] if indent else ' '}{item}{source[at:]}"


def _extended(source: str, sequence: Any, items: list[str]) -> str:
    import yaml

    is_plain = sequence.value and getattr(sequence.value[-1], "style", "") is None
    written = [
        item
        if is_plain and _PLAIN_WORDS.fullmatch(item) and yaml.safe_load(item) == item
        else _literal(item)
        for item in items
    ]
    if sequence.flow_style:
        return _with_flow_item(source, sequence, ", ".join(written))
    above = source[: sequence.value[0].start_mark.index + 1]
    indent = "".join(re.findall(r"(?m)^( *)-(?!\S)", above)[-1:])
    return _with_lines(source, sequence, "".join(f"{indent}- {item}\n" for item in written))

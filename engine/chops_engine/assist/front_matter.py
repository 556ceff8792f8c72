"""Sets one front matter key, keeping comments, order and syntax."""

import json
import re
from collections.abc import Sequence
from typing import Any

import tomlkit

from ..base.structured import as_text, lookup
from ..pages.front_matter import read_tags, split
from ..sites.generators import Generator

Value = str | list[str]
_COMMENT = re.compile(r"""(?:""|''|[^#"'])*?(\s+#.*)?$""")


def with_value(text: str, generator: Generator, dotted: str, value: Value) -> str | None:
    """The page with a key set, or None if that cannot be done without harm to the rest."""
    front = split(text, generator.unfenced)
    if front.problem:
        return None
    keys, inner = dotted.split("."), text[front.start : front.end]
    syntax = front.syntax or generator.syntax or "yaml"
    if syntax == "toml":
        inner = _set_toml(inner, keys, value)
    elif syntax == "unfenced":
        line = f"{dotted}: {value if isinstance(value, str) else ', '.join(value)}\n"
        inner = re.sub(rf"(?im)^{dotted}:.*\n?", "", inner).rstrip("\n") + "\n" + line
    elif inner.lstrip().startswith("{"):
        inner = _set_json(inner, keys, value)
    else:
        inner = "".join(f"{line}\n" for line in _set_yaml(inner.split("\n")[:-1], keys, value))
    if front.syntax:
        changed = text[: front.start] + inner + text[front.end :]
    else:
        fence = "+++" if syntax == "toml" else "---"
        changed = f"{fence}\n{inner}{fence}\n\n{text}"

    after = split(changed, generator.unfenced)
    read = as_text if isinstance(value, str) else read_tags
    kept = _without(after.values, keys) == _without(front.values, keys)
    return changed if kept and read(lookup(after.values, dotted)) == value else None


def _without(values: Any, keys: Sequence[str]) -> Any:
    if not isinstance(values, dict) or not keys:
        return None
    rest = {k: _without(v, keys[1:]) if k.lower() == keys[0] else v for k, v in values.items()}
    return {key: value for key, value in rest.items() if value is not None} or None


def _literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _nested(keys: Sequence[str], value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _set_toml(source: str, keys: Sequence[str], value: Value) -> str:
    document = tomlkit.parse(source)
    table: Any = document
    for depth, key in enumerate(keys, 1):
        key = next((name for name in table if name.lower() == key), key)
        if depth == len(keys) or not isinstance(table.get(key), dict):
            table[key] = _nested(keys[depth:], value)
            break
        table = table[key]
    return tomlkit.dumps(document).rstrip("\n") + "\n"


def _set_json(source: str, keys: Sequence[str], value: Value) -> str:
    literal = _literal(_nested(keys[1:], value))
    blank = rf'(?i)("{keys[0]}"\s*:\s*)(?:"\s*"|\[[\s",]*\]|null)'
    changed, count = re.subn(blank, lambda match: match[1] + literal, source, count=1)
    if count:
        return changed
    head, _, tail = source.rpartition("}")
    comma = "" if head.strip() == "{" else ","
    indent = re.search(r"\n[ \t]*(?=\")", head)
    return f'{head.rstrip()}{comma}{indent[0] if indent else " "}"{keys[0]}": {literal}\n}}{tail}'


def _set_yaml(lines: list[str], keys: Sequence[str], value: Value, indent: str = "") -> list[str]:
    content = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    if first := next(content, None):
        indent = first[: len(first) - len(first.lstrip())]
    found = _entry(lines, keys[0], indent)
    if found is None:
        title = _entry(lines, "title", indent) if keys[0] == "description" else None
        at = title[1] if title else len(lines)
        if len(keys) == 1:
            return [*lines[:at], f"{indent}{keys[0]}: {_literal(value)}", *lines[at:]]
        return [*lines, f"{indent}{keys[0]}:", *_set_yaml([], keys[1:], value, indent + "  ")]
    start, end = found
    name, _, rest = lines[start].partition(":")
    comment = (match := _COMMENT.match(rest)) and match[1]
    inside = lines[start + 1 : end]
    if len(keys) > 1:
        entry = [lines[start], *_set_yaml(inside, keys[1:], value, indent + "  ")]
    else:
        entry = [f"{name}: {_literal(value)}{comment or ''}"]
        entry += [line for line in inside if line.lstrip().startswith("#")]
    return [*lines[:start], *entry, *lines[end:]]


def _entry(lines: Sequence[str], key: str, indent: str) -> tuple[int, int] | None:
    """The lines that a key and its value take up."""
    pattern = re.compile(rf"""{indent}["']?{key}["']?\s*:""", re.I)
    start = next((at for at, line in enumerate(lines) if pattern.match(line)), None)
    if start is None:
        return None
    end = start + 1
    for at in range(start + 1, len(lines)):
        if lines[at].strip():
            if not lines[at].startswith((f"{indent} ", f"{indent}-")):
                break
            end = at + 1
    return start, end

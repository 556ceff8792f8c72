"""Describes `chops-lsp.toml` to editors."""

import math
from pathlib import Path
from typing import Any

from .settings import (
    CHOICES,
    CONFIG,
    EXPORT_STAGES,
    IGNORABLE,
    KEYS,
    KNOBS,
    REQUIRABLE,
    Export,
    Settings,
)


def _table(keys: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": False, "properties": keys}


def _one_or_more(item: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [item, {"type": "array", "items": item, "minItems": 1}]}


def json_schema() -> dict[str, Any]:
    """The JSON schema of `chops-lsp.toml`."""
    defaults = Settings(Path())
    keys: dict[str, dict[str, Any]] = {
        key: {"description": text, "type": "string"} for key, text in KEYS.items()
    }
    for key, choices in CHOICES.items():
        keys[key]["enum"] = list(choices)
    keys["exclude"] |= {"type": "array", "items": {"type": "string"}}
    keys["require"] |= {"type": "array", "items": {"enum": list(REQUIRABLE)}}
    keys["export"] |= _table({"stage": {"enum": list(EXPORT_STAGES), "default": Export().stage}})
    code = {"enum": list(IGNORABLE)}
    rule = _table({"code": _one_or_more(code), "path": _one_or_more({"type": "string"})})
    keys["ignore"] |= {"type": "array", "items": {"anyOf": [code, rule | {"minProperties": 1}]}}
    for key, knob in KNOBS.items():
        keys[key] = {
            "description": knob.help + (f" For {knob.ranker}." if knob.ranker else ""),
            "type": "integer" if knob.whole else "number",
            "exclusiveMinimum" if knob.low_excluded else "minimum": knob.low,
        } | ({"maximum": knob.high} if knob.high < math.inf else {})
    for key, schema in keys.items():
        if (default := getattr(defaults, key)) not in (None, ()):
            schema["default"] = default
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": CONFIG} | _table(keys)

"""Small pieces of English for explanations."""

import re
from collections.abc import Iterable


def ordinal(number: int) -> str:
    teen = 11 <= number % 100 <= 13
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 4) -> str:
    *others, last = list(items) or [""]
    if len(others) >= most:
        others, last = others[: most - 1], f"{len(others) - most + 2} more"
    return f"{', '.join(others)} and {last}" if others else last


def quoted(words: Iterable[str]) -> str:
    """Words in quotes, leaving out those that are parts of a compound among them."""
    words = list(words)
    parts = {part for word in words if not word.isalnum() for part in re.split(r"[\W_]+", word)}
    return listed(f"'{word}'" for word in words if word not in parts)


def excerpt(text: str, length: int = 70) -> str:
    if len(text) <= length:
        return text
    return (text[:length].rpartition(" ")[0] or text[:length]).rstrip(",.;:") + "…"

"""Errors whose message is meant for the user."""

from collections.abc import Sequence

from .findings import Finding


class ChopsError(Exception):
    """Bad usage, configuration or input."""


class BadConfig(ChopsError):
    """A config or queries file is at fault, at the places that `findings` name."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__("\n".join(map(str, findings)))
        self.findings = findings


class ModelUnavailable(ChopsError):
    """A model that the settings call for cannot be had."""


class _LineError(ChopsError):
    """A fault at one line of a text."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class Unreadable(_LineError):
    """A file cannot be read as text."""


class Malformed(_LineError):
    """TOML, YAML or JSON text does not parse."""

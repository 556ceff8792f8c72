"""Errors whose message is meant for the user."""


class ChopsError(Exception):
    """Bad usage, configuration or input."""


class ModelUnavailable(ChopsError):
    """A model that the settings call for cannot be had."""


class Unreadable(ChopsError):
    """A file cannot be read as text."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class Malformed(ChopsError):
    """TOML, YAML or JSON text does not parse."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line

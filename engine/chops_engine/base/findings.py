"""The one model of a problem, which `check` prints and the server publishes."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "information"]

SEVERITIES: dict[str, Severity] = {
    "missing-description": "warning",
    "missing-tags": "warning",
    "bad-front-matter": "error",
    "duplicate-title": "warning",
    "duplicate-description": "warning",
    "unreadable-page": "error",
    "bad-config": "error",
    "bad-queries": "error",
    "unknown-page": "warning",
    "eval-regression": "error",
    "eval-failure": "warning",
    "eval-fragile": "information",
    "eval-fixed": "information",
}


class Place(NamedTuple):
    path: str
    line: int
    label: str


class Finding(NamedTuple):
    path: str
    line: int
    code: str
    message: str
    related: tuple[Place, ...] = ()

    @property
    def severity(self) -> Severity:
        return SEVERITIES[self.code]

    @property
    def fails(self) -> bool:
        """Whether this finding makes a check fail."""
        return self.severity != "information"

"""The one model of a problem, which `check` prints and the server publishes."""

from dataclasses import dataclass, field
from typing import Literal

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
    "eval-moved": "warning",
    "buried": "error",
    "eval-failure": "warning",
    "eval-term-gone": "warning",
    "eval-fragile": "information",
    "eval-fixed": "information",
}


@dataclass(frozen=True, order=True)
class Place:
    path: str
    line: int
    label: str


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    code: str
    message: str
    related: tuple[Place, ...] = ()
    severity: Severity = field(init=False)
    relabel: tuple[str, ...] = field(default=(), repr=False, kw_only=True)
    """For `eval-moved`: the case's query, an entry of its `expect`, and the one to put there."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "severity", SEVERITIES[self.code])

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"

    @property
    def fails(self) -> bool:
        """Whether this finding makes a check fail."""
        return self.severity != "information"

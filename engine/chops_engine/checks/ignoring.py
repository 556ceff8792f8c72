"""Applies the config's `ignore` to findings."""

from collections.abc import Iterable

from ..base.findings import Finding
from ..config.settings import IGNORABLE, Settings
from ..storage.patterns import compile_patterns


def heeded(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """The findings that no rule silences."""
    rules = [(codes or IGNORABLE, compile_patterns(paths)) for codes, paths in settings.ignore]
    return [
        finding
        for finding in findings
        if not any(
            finding.code in codes and (paths is None or paths.match_file(finding.path))
            for codes, paths in rules
        )
    ]

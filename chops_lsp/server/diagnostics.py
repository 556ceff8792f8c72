"""Publishes findings, sending a file only when what it shows has changed."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from chops_engine import Finding, LiveView, OpenText, is_markdown

from ..text import printable
from .params import Json
from .positions import Positions, location
from .transport import Connection

FLOOD = 500
_SEVERITIES = {"error": 1, "warning": 2, "information": 3}


class _Shown(NamedTuple):
    findings: list[Finding]
    diagnostics: list[Json]


def _tamed(findings: Sequence[Finding], open_paths: Collection[str]) -> Iterable[Finding]:
    """A finding that floods the workspace is shown on open pages, and once as a summary."""
    counts = Counter(finding.code for finding in findings if is_markdown(finding.path))
    floods = {code for code, count in counts.items() if count > FLOOD}
    for code in sorted(floods):
        first = next(finding for finding in findings if finding.code == code)
        message = (
            f"{counts[code]:,} pages have this finding, so it is shown on open pages only. "
            "`chops-lsp check` lists them all."
        )
        yield Finding(first.path, first.line, code, message)
    yield from (f for f in findings if f.code not in floods or f.path in open_paths)


class Publisher:
    def __init__(self, client: Connection, uri: Callable[[str], str], positions: Positions) -> None:
        self._client, self._uri, self._positions = client, uri, positions
        self._shown: dict[str, _Shown] = {}
        """By URI, since a file's changes when it is opened by another spelling."""
        self._lock = threading.Lock()
        self._closed = False

    def diagnostic(self, finding: Finding, lines: Sequence[str]) -> Json:
        diagnostic = {
            "range": self._positions.line_range(lines, finding.line),
            "message": printable(finding.message),
            "severity": _SEVERITIES[finding.severity],
            "code": finding.code,
            "source": "chops",
        }
        if finding.related:
            diagnostic["relatedInformation"] = [
                {"location": location(self._uri(place.path), place.line), "message": place.label}
                for place in finding.related
            ]
        return diagnostic

    def publish(self, view: LiveView, text: OpenText) -> None:
        by_uri: dict[str, list[Finding]] = defaultdict(list)
        for finding in _tamed(view.findings, text.open):
            by_uri[self._uri(finding.path)].append(finding)
        with self._lock:
            for uri in () if self._closed else sorted(by_uri.keys() | self._shown.keys()):
                self._update(uri, by_uri.get(uri, []), text, view.settled)

    def _update(self, uri: str, new: list[Finding], text: OpenText, settled: bool) -> None:
        old, sent = self._shown.get(uri, ([], []))
        # While eval runs, its findings stay as they are rather than flicker.
        comparable = old if settled else [f for f in old if not f.code.startswith("eval-")]
        if new == comparable and not (settled and new and new[0].path in text.open):
            return
        lines = text.lines(new[0].path) if new else []
        diagnostics = [self.diagnostic(finding, lines) for finding in new]
        if diagnostics != sent:
            self._send(uri, diagnostics)
        if new:
            self._shown[uri] = _Shown(new, diagnostics)
        else:
            del self._shown[uri]

    def resend(self, uri: str) -> None:
        """Neovim drops a buffer's diagnostics when the buffer is deleted."""
        with self._lock:
            if uri in self._shown and not self._closed:
                self._send(uri, self._shown[uri].diagnostics)

    def close(self) -> None:
        """Withdraw all that was published."""
        with self._lock:
            self._closed = True
            for uri in self._shown:
                self._send(uri, [])

    def _send(self, uri: str, diagnostics: list[Json]) -> None:
        params = {"uri": uri, "diagnostics": diagnostics}
        self._client.notify("textDocument/publishDiagnostics", params)

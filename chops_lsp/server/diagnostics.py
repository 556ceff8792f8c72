"""Publishes findings, sending a file only when what it shows has changed."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from lsprotocol import types

from chops_engine.base.findings import Finding
from chops_engine.base.paths import is_markdown
from chops_engine.live.session import View
from chops_engine.storage.disk import Disk

from ..text import printable
from .documents import Positions, lines_of, point

FLOOD = 500
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "information": types.DiagnosticSeverity.Information,
}


def all_findings(view: View) -> list[Finding]:
    return [*view.findings, *(view.evaluation.findings() if view.evaluation else ())]


def _tamed(findings: list[Finding], open_paths: Collection[str]) -> Iterable[Finding]:
    """A finding that floods the workspace is shown on open pages, and once as a summary."""
    counts = Counter(finding.code for finding in findings if is_markdown(finding.path))
    floods = {code for code, count in counts.items() if count > FLOOD}
    for code in sorted(floods):
        first = min(finding for finding in findings if finding.code == code)
        message = (
            f"{counts[code]:,} pages have this finding, so it is shown on open pages only. "
            "`chops-lsp check` lists them all."
        )
        yield Finding(first.path, first.line, code, message)
    yield from (f for f in findings if f.code not in floods or f.path in open_paths)


class Publisher:
    def __init__(
        self,
        send: Callable[[types.PublishDiagnosticsParams], None],
        uri: Callable[[str], str],
        positions: Positions,
    ) -> None:
        self._send, self._uri, self._positions = send, uri, positions
        self._shown: dict[str, tuple[list[Finding], list[types.Diagnostic]]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def diagnostic(self, finding: Finding, lines: list[str]) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(types.Location(self._uri(path), point(line)), label)
            for path, line, label in finding.related
        ]
        return types.Diagnostic(
            self._positions.line_range(lines, finding.line),
            printable(finding.message),
            _SEVERITIES[finding.severity],
            finding.code,
            source="chops",
            related_information=related or None,
        )

    def publish(self, findings: list[Finding], disk: Disk, settled: bool) -> None:
        by_path: dict[str, list[Finding]] = defaultdict(list)
        for finding in _tamed(findings, disk.buffers):
            by_path[finding.path].append(finding)
        with self._lock:
            for path in () if self._closed else sorted(by_path.keys() | self._shown.keys()):
                new, (old, sent) = sorted(by_path.get(path, ())), self._shown.get(path, ([], []))
                # While eval runs, its findings stay as they are rather than flicker.
                comparable = old if settled else [f for f in old if not f.code.startswith("eval-")]
                if new == comparable and not (settled and path in disk.buffers):
                    continue
                lines = lines_of(disk, path) if new else []
                diagnostics = [self.diagnostic(finding, lines) for finding in new]
                if diagnostics != sent:
                    self._send(types.PublishDiagnosticsParams(self._uri(path), diagnostics))
                self._shown[path] = new, diagnostics
                if not new:
                    del self._shown[path]

    def resend(self, path: str) -> None:
        """Neovim drops a buffer's diagnostics when the buffer is deleted."""
        with self._lock:
            if path in self._shown and not self._closed:
                self._send(types.PublishDiagnosticsParams(self._uri(path), self._shown[path][1]))

    def close(self) -> None:
        """Withdraw all that was published."""
        with self._lock:
            self._closed = True
            for path in self._shown:
                self._send(types.PublishDiagnosticsParams(self._uri(path), []))

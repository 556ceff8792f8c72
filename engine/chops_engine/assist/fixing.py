"""Applies every fix that needs no decision, short of breaking a case."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..base.errors import ChopsError
from ..base.findings import Finding
from ..base.progress import Report, counting, silent
from ..base.structured import Token
from ..checks.cases import Case, parse_cases
from ..pages.page import Page
from .cases import rename_entries
from .edit import Edit
from .offers import Describer, moved_entries, relabelled, split_anchor, stale_entries, tagged
from .preview import Preview
from .tags import SiteTags

_OF_PAGES = ("missing-description", "missing-tags")
FIXABLE = ("eval-moved", "unknown-page", *_OF_PAGES)
_INDEX_NAMES = ("index", "_index", "readme")


@dataclass(frozen=True)
class Fixes:
    fixed: tuple[Finding, ...]
    withheld: tuple[Finding, ...]
    """Findings whose fix would break a case that passes."""
    diff: str
    edits: tuple[Edit, ...] = field(repr=False)
    """One for each file."""


def fix_all(preview: Preview, findings: Iterable[Finding], report: Report = silent) -> Fixes:
    """Fix what can be fixed. Run on the result, it finds nothing more to do."""
    findings = list(findings)
    preview, labels, fixed = _relabel(preview, findings)
    pending = [f for f in findings if f.path in preview.searcher.index.doc_ids]
    while True:  # One page's new tags can be the evidence for another's.
        done, withheld = len(fixed), list[Finding]()
        for code in _OF_PAGES:
            proposed = dict(_proposals(preview, [f for f in pending if f.code == code], report))
            if proposed:
                report("Running the cases on the fixes", None)
            preview, kept = _harmless(preview, list(proposed), proposed, [])
            fixed += kept
            withheld += proposed.keys() - set(kept)
        if len(fixed) == done:
            edits = sorted([*labels, *preview.edits.values()], key=lambda edit: edit.path)
            diff = "".join(edit.diff for edit in edits)
            return Fixes(tuple(sorted(fixed)), tuple(sorted(withheld)), diff, tuple(edits))
        pending = sorted(set(pending) - set(fixed))


def _proposals(
    preview: Preview, findings: Sequence[Finding], report: Report
) -> Iterator[tuple[Finding, Edit]]:
    site_tags = SiteTags(preview.searcher, preview.layout)
    describer = Describer(preview.searcher, preview.layout)
    for finding in counting(report, "Drafting fixes", findings):
        page = preview.searcher.index.page(finding.path)
        try:
            edit = preview.edit(page.path)
        except ChopsError:
            continue  # One file that cannot be edited does not stop the rest.
        if finding.code == "missing-tags":
            fix = tagged(edit, page, preview.layout, site_tags)
        else:
            fix = describer.fix(edit, page)
        if fix:
            yield finding, fix.edits[0]


def _harmless(
    preview: Preview, batch: list[Finding], edits: Mapping[Finding, Edit], broken: list[Case]
) -> tuple[Preview, list[Finding]]:
    """Take in the fixes of a batch that break no case, halving it to find those that do."""
    if not batch:
        return preview, []
    after = preview.after([edits[finding] for finding in batch])
    case = next(after.broken_since(preview, reversed(broken)), None)
    if case is None:
        return after, batch
    if len(batch) == 1:
        return preview, []
    broken.append(case)
    involved = {*after.outcome(case).expected, *after.outcome(case).top[:1]}
    suspects = [finding for finding in batch if finding.path in involved]
    if not 0 < len(suspects) < len(batch):
        suspects = batch[len(batch) // 2 :]
    preview, kept = _harmless(preview, sorted(set(batch) - set(suspects)), edits, broken)
    preview, more = _harmless(preview, suspects, edits, broken)
    return preview, kept + more


def _relabel(
    preview: Preview, findings: Sequence[Finding]
) -> tuple[Preview, list[Edit], list[Finding]]:
    """Mend the entries of `expect` whose answer has moved, or whose page has only changed folder.

    A page that merely has a similar name is left to the author: it may be about something else.
    """
    names, index = preview.catalog.names, preview.searcher.index
    by_name: dict[str, list[Page]] = defaultdict(list)
    for page in map(index.page, index.doc_ids):
        for name in {_last_name(page.path), _last_name(page.url)}:
            by_name[name].append(page)
    stale = [f for f in findings if f.code == "unknown-page"]
    edits, fixed, cases = [], [], list(preview.cases)
    for path, gate in {case.path: case.gate for case in cases}.items():
        at_line = defaultdict(list)
        for finding in (f for f in stale if f.path == path):
            at_line[finding.line].append(finding)
        try:
            edit = Edit.unchanged(preview.disk, path)
        except ChopsError:
            continue
        changes: dict[Token, str] = {}
        in_file = parse_cases(path, edit.new, gate)[0]
        for finding, token, name in moved_entries(in_file, findings):
            changes[token] = name
            fixed.append(finding)
        for name, token in stale_entries(in_file, names):
            last = _last_name(split_anchor(name)[0])
            if last and token.line in at_line and len(pages := by_name[last]) == 1:
                changes.setdefault(token, relabelled(name, pages[0]))
            if token in changes:
                fixed += [f for f in at_line[token.line] if name in f.message][:1]
        if changes:
            edits.append(rename_entries(edit, changes))
            cases = [case for case in cases if case.path != path]
            cases += parse_cases(path, edits[-1].new, gate)[0]
    return (replace(preview, cases=cases) if edits else preview), edits, fixed


def _last_name(name: str) -> str:
    """The last part of a path or URL that names the page, without any extension."""
    parts = re.sub(r"\.(?:mdx?|markdown|html)$", "", name.lower()).strip("/").split("/")
    return next((part for part in reversed(parts) if part not in _INDEX_NAMES), "")

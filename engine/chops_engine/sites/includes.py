"""Puts included text in place of the directives that name it."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

from ..base import limits
from ..base.errors import Unreadable
from ..base.paths import is_markdown
from ..base.strings import composed, digest_of
from ..pages import front_matter
from ..pages.page import Problem, Section
from ..storage.tree import NEVER_READ
from .files import SiteFiles

BY_NAME = "[["
"""Starts an include that names a page in whatever folder."""
_FENCE = "~" * 12
_ARGUMENT = re.compile(r"""(?<![\w-])([\w-]++) *+= *+(?:"([^"]*+)"|'([^']*+)')""")
_MARGIN = re.compile(r"[ \t>]*")

Lines = list[tuple[int, str]]
"""Lines of a file, each after its number."""
Select = Callable[[Lines], Lines]


class Include(NamedTuple):
    start: int
    end: int
    """The directive lies between `start` and `end`."""
    paths: Sequence[str]
    """Where the file may be, from the root. The first that exists is taken."""
    select: Select | None = None
    block: bool = False
    """Whether the text starts and ends a paragraph, instead of being pasted in as it is."""
    code: bool = False


Place = tuple[int, str, int]
"""For a line of text: its line in the page, and the file and line where it was written."""


class Partials:
    """The files that pages include, each read once."""

    def __init__(self, files: SiteFiles) -> None:
        self.files = files
        self._read: dict[str, tuple[str | Unreadable | None, str]] = {}

    def forget(self, paths: Iterable[str]) -> None:
        """Any of the others may be a link to one of these, so none is kept."""
        if not self._read.keys().isdisjoint(paths):
            self._read.clear()

    def get(self, path: str) -> tuple[str | Unreadable | None, str]:
        """A file's text, or why it has none, and its digest."""
        if path not in self._read:
            try:
                text = self._text(path)
                self._read[path] = text, "" if text is None else digest_of(text)
            except Unreadable as error:
                self._read[path] = error, digest_of(str(error))
        return self._read[path]

    def _text(self, path: str) -> str | None:
        if path.startswith(BY_NAME):
            return "\n".join(self.files.named(path.removeprefix(BY_NAME)))
        tree = self.files.tree
        if path in self.files.paths:
            return tree.read(path, listed=True)
        if tree.kind(path) != "file":
            return None
        return (
            tree.read(path) if NEVER_READ.isdisjoint(str(tree.resolve(path)).split("/")) else None
        )


class Expansion:
    """One page's body with its includes, and where each of its lines came from."""

    def __init__(
        self,
        partials: Partials,
        prepare: Callable[[str], str],
        find: Callable[[str, str], Iterable[Include]],
    ) -> None:
        """`prepare` blanks what a file withholds, and `find(text, path)` gives its directives."""
        self.digests: dict[str, str] = {}
        self.places: list[Place] = []
        """Empty when nothing is included."""
        self.problem: Problem | None = None
        self._partials = partials
        self._prepare = prepare
        self._find = find
        self._count = self._size = 0

    @property
    def includes(self) -> list[list[str]]:
        return [list(pair) for pair in self.digests.items()]

    def expand(self, body: str, path: str, first_line: int) -> str:
        body = self._prepare(body)
        if not (includes := list(self._find(body, path))):
            return body
        numbers = range(first_line, first_line + body.count("\n") + 1)
        places = list(zip(numbers, repeat(path), numbers))
        lines, self.places = self._splice(body, places, includes, ((path, ""),))
        return "\n".join(lines)

    def locate(self, section: Section, path: str) -> Section:
        """A section whose lines count from 0 in the expanded text, with its true lines."""
        places = [self.places[line] for line in (section.line, *section.lines)]
        (line, *lines), sources, source_lines = zip(*places, strict=True)
        if sources.count(path) == len(sources):
            return section._replace(line=line, lines=lines)
        return section._replace(
            line=line, lines=lines, sources=list(sources), source_lines=list(source_lines)
        )

    def _splice(
        self,
        text: str,
        sources: list[Place],
        includes: Iterable[Include],
        stack: tuple[tuple[str, str], ...],
    ) -> tuple[list[str], list[Place]]:
        lines, places, position, row = [""], [sources[0]], 0, 0

        def append(more: list[str], origins: list[Place], margin: str = "") -> None:
            if more[0] and _MARGIN.fullmatch(lines[-1]):
                places[-1] = origins[0]
            lines[-1] += more[0]
            lines.extend(margin + line for line in more[1:])
            places.extend(origins[1:])

        for include in sorted(includes, key=lambda each: each.start):
            if include.start < position:
                continue
            before = text[position : include.start].split("\n")
            append(before, sources[row : row + len(before)])
            row += len(before) - 1
            margin = found[0] if (found := _MARGIN.match(lines[-1])) else ""
            directive = text[include.start : include.end]
            more, origins = self._take(include, directive, sources[row], stack)
            if include.code:
                more, origins = [_FENCE, *more, _FENCE], [origins[0], *origins, origins[-1]]
            if include.code or (include.block and margin == lines[-1]):
                more, origins = ["", *more, "", ""], [origins[0], *origins, *[sources[row]] * 2]
            append(more, origins, margin)
            position, row = include.end, row + directive.count("\n")
        append(text[position:].split("\n"), sources[row:])
        return lines, places

    def _take(
        self, include: Include, directive: str, at: Place, stack: tuple[tuple[str, str], ...]
    ) -> tuple[list[str], list[Place]]:
        """The lines that a directive stands for."""
        nothing = [""], [at]
        path, text = self._first(include.paths, at)
        # A file may include a part of itself, but no directive is followed inside its own text.
        if not text or (path, directive) in stack or (not include.select and path in dict(stack)):
            return nothing
        self._count += 1
        self._size += len(text)
        if len(stack) > limits.INCLUDE_DEPTH:
            self._report(path, at, f"includes are nested more than {limits.INCLUDE_DEPTH} deep")
            return nothing
        if self._count > limits.INCLUDES or self._size > limits.FILE_BYTES:
            size = limits.FILE_BYTES // 2**20
            self._report(
                path, at, f"a page includes at most {limits.INCLUDES:,} files and {size} MiB"
            )
            return nothing
        text = composed(text).replace("\xa0", " ")
        numbered = list(enumerate(text.removesuffix("\n").split("\n"), 1))
        if include.select:
            numbered = include.select(numbered)
        if is_markdown(path) and not include.code and (last := front_matter.fenced_lines(text)):
            numbered = [(number, line) for number, line in numbered if number > last]
        if not numbered:
            return nothing
        places = [(at[0], path, number) for number, _ in numbered]
        text = "\n".join(line for _, line in numbered)
        if include.code:
            return text.split("\n"), places
        text = self._prepare(text)
        return self._splice(text, places, self._find(text, path), (*stack, (path, directive)))

    def _first(self, paths: Iterable[str], at: Place) -> tuple[str, str]:
        for path in paths:
            if path.startswith(("/", "../")) or path in ("", "..") or "\0" in path:
                continue
            text, self.digests[path] = self._partials.get(path)
            if isinstance(text, Unreadable):
                self._report(path, at, str(text))
                break
            if text is not None and not path.startswith(BY_NAME):
                real = self._partials.files.once(_resolved, path)
                self.digests[real] = self._partials.get(real)[
                    1
                ]  # An edit is reported by that path.
                return path, text
        return "", ""

    def _report(self, path: str, at: Place, cause: str) -> None:
        message = f"The text of {path} cannot be included: {cause}."
        self.problem = self.problem or Problem("unreadable-page", at[0], message)


def _resolved(files: SiteFiles, path: str) -> str:
    return files.tree.resolve(path) or path


def line_range(first: str, last: str) -> Select:
    """Lines by number, both ends counted. A blank end is open; a negative one counts back."""
    start = int(first or 1)
    return lambda lines: lines[start - 1 if start > 0 else start : int(last) if last else None]


def between(opening: str, closing: str) -> Select:
    """The lines after the first that matches one pattern, up to the next that matches another."""

    def select(lines: Lines) -> Lines:
        starts = (at + 1 for at, (_, line) in enumerate(lines) if re.search(opening, line))
        rest = lines[next(starts, len(lines)) :]
        ends = (at for at, (_, line) in enumerate(rest) if re.search(closing, line))
        return rest[: next(ends, None)]

    return select


def without(pattern: str, first: Select | None = None) -> Select:
    """The lines that do not match, of those that `first` selects."""
    return lambda lines: [
        pair for pair in (first(lines) if first else lines) if not re.search(pattern, pair[1])
    ]


def under_heading(is_wanted: Callable[[str], bool]) -> Select:
    """A heading, and what follows it up to the next of its level or above."""

    def select(lines: Lines) -> Lines:
        start, level, fenced = None, 0, False
        for at, (_, line) in enumerate(lines):
            fenced ^= line.lstrip().startswith(("```", "~~~"))
            if not fenced and (heading := re.match(r"(#{1,6}) ++(.*)", line)):
                if start is not None and len(heading[1]) <= level:
                    return lines[start:at]
                if start is None and is_wanted(heading[2].strip()):
                    start, level = at, len(heading[1])
        return [] if start is None else lines[start:]

    return select


def filled(placeholder: str, call: str) -> Select:
    """Every line, with the `name="value"` arguments of a call put where `placeholder` names one."""
    values = {name: " ".join(value.split()) for name, value in arguments(call).items()}
    return lambda lines: [
        (number, re.sub(placeholder, lambda found: values.get(found[1], ""), line))
        for number, line in lines
    ]


def arguments(call: str) -> dict[str, str]:
    return {name: a or b for name, a, b in _ARGUMENT.findall(call)}

"""The ids of a page's headings."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

_ASCII_PUNCTUATION = re.compile(r"[^\w -]")


class Heading(NamedTuple):
    level: int
    text: str
    """Without markup, and with its spaces as they were typed."""
    source: str
    code: Sequence[str]
    """The parts of `text` that are code."""
    given: str | None
    """The id that its author gave it; blank when it has none, and none is made for it."""
    shown: str = ""
    """As `text`, without the names of emoji."""

    def with_dashes(self) -> str:
        """The text where `--` outside code is set as a dash."""
        if "--" not in self.text:
            return self.text
        pattern = "|".join([*map(re.escape, filter(None, self.code)), "(-{2,})"])
        return re.sub(pattern, lambda found: "—" if found[1] else found[0], self.text)


def is_letter(character: str) -> bool:
    """Unlike `\\w`, this takes in the vowel signs of Indic scripts."""
    return unicodedata.category(character)[0] in "LNM"


def github_slug(text: str, keep_case: bool = False) -> str:
    """The id that GitHub and the github-slugger package make of some text."""
    text = text if keep_case else text.lower()
    if text.isascii():
        return _ASCII_PUNCTUATION.sub("", text).replace(" ", "-")
    kept = (c for c in text if c in " -_" or (is_letter(c) and unicodedata.category(c) != "No"))
    return "".join(kept).replace(" ", "-")


class AnchorRule(NamedTuple):
    slug: Callable[[Heading], str] = lambda heading: github_slug(heading.text)
    separator: str | None = "-"
    """Stands before the number that tells a repeated slug apart; None if it is not."""
    avoids: Literal["all", "earlier", "none"] = "none"
    """Which of the ids that the author gave a slug must differ from."""
    first_level: int = 1
    """A higher heading uses up its slug, but gets no id."""

    def anchors(self, headings: Sequence[Heading]) -> Iterator[str]:
        taken = {h.given for h in headings if h.given} if self.avoids == "all" else set()
        repeats: dict[str, int] = {}
        for heading in headings:
            if heading.given is None:
                anchor = slug = self.slug(heading)
                # Python-Markdown, whose separator this is, numbers an empty slug from the start.
                while self.separator and (
                    anchor in taken or (self.separator == "_" and not anchor)
                ):
                    repeats[slug] = repeats.get(slug, 0) + 1
                    anchor = f"{slug}{self.separator}{repeats[slug]}"
                taken.add(anchor)
            else:
                anchor = heading.given
                if anchor and self.avoids == "earlier":
                    taken.add(anchor)
            yield anchor if heading.level >= self.first_level else ""

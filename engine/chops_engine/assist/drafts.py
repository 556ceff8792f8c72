"""Drafts a description: one or two of a page's own sentences that say what it is for."""

import itertools
import re
from collections.abc import Iterator

from ..pages.front_matter import split
from ..pages.page import Page
from ..sites.generators import Generator
from ..text.analyzer import Analyzer
from .paragraphs import HOLE, Paragraph, opening_paragraphs
from .terms import stems_of

_SHORTEST = 25
_COMPLETE = 70
"""A sentence shorter than this takes the next one along."""
_LONGEST = 250
_LONGEST_PAIR = 200
_PARAGRAPHS = 6
_HALF, _MOST = 0.5, 0.6
"""Shares of the title's words."""
_LATEST = 3
"""How far into the introduction a sentence may stand, unless it states the purpose."""

_PROSE = re.compile(r"^(?!!!!|\?\?\?|===)(?:.*[.:?。]|This )")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[A-Z]\.)(?<!\.\.\.)\s+"
    r"(?<!\betc\. (?=[a-z(]))|(?<=[。！？])"
)
_WHOLE = re.compile(r"[\w“\"'@.$-].*[^.\s:][.。]")
_AFTERTHOUGHT = re.compile(r"(.{60,}), (?:which|including|such as|allowing|making|e\.g\.)\b")
_MARKUP = re.compile(rf"[{HOLE}\[\]{{}}|<>\\`^]|\*\*|://|\bwww\.|\w@\w|:[a-z][\w-]+:|--8|!!!|\$\$")
_BOILERPLATE = re.compile(
    r"\b(?:copyright|licen[sc]ed under|all rights reserved|spdx|auto-?generated|do not edit|todo"
    r"|work in progress|coming soon|last (?:updated|week)|thanks?|has (?:been )?moved"
    r"|not yet been updated|(?:before|as) you begin|assumes?|familiar with"
    r"|(?:this|the) (?:page|document|feature) is (?:not|only|out|deprecated))\b|©",
    re.I,
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:here(?! you)|below|above|the following|as follows|like (?:this|so)|previously|earlier"
    r"|(?:last|next|previous) (?:chapter|section|step|page|example|article|post|guide|part)s?"
    r"|so far|(?:listing|figure|table|chapter) \d+"
    r"|for more (?:information|details)|refer to|please|click|check out|read (?:on|more)|let['’]s"
    r"|(?:this|these|that) (?:example|code|case|way|time|point|approach|means))\b"
    r"|(?:^|[,(;] ?)see\b",
    re.I,
)
_LEANS_ON_CONTEXT = re.compile(
    r"(?:It|Its|They|Their|These|Those|That|This|Such|But|And|Or|So|Then|However|Also|Now|Next"
    r"|(?:The )?(?:[Ff]irst|[Ss]econd|[Ll]ast)|Finally|Instead|Otherwise|Therefore|Thus"
    r"|Furthermore|Both|Another|Note|Warning|Tip|Important|Yes|No|Again|Make sure|Unlike"
    r"|Happy|Hello|Hi|Hey|Dear|Welcome|Congratulations"
    r"|For (?:example|instance)|In (?:addition|other words|fact)|As (?:we|you|mentioned)"
    r"|To do (?:this|so))\b|\w+ly,"
)
_DETAIL = re.compile(r"(?:If|When|Once|After|Before|By default|Because|Since|While|Although)\b")
_CHATS = re.compile(r"\b(?:[Ww]e|[Oo]ur|us|I|[Mm]y|wonder\w*)\b")
_STATES_PURPOSE = re.compile(
    r"(?:(?:In this|This)(?: \w+)? (?:page|guide|tutorial|chapter|section|document|article|topic"
    r"|post|task|reference|appendix|command|function|method|walkthrough|book|recipe|part|release)\b"
    r"(?! (?:requires|was|has|also|will also|consists|can also|should|may|is for))"
    r"|Learn (?:how|about)|Here you)"
)
_DEFINES = re.compile(
    r"\b(?:(?:is|are) (?:an?|the|used)|provides?|allows?|lets?|enables?|supports?|can|how to)\b"
)
_INTRODUCTION = re.compile(
    r"overview|introduction|intro|synopsis|summary|about|description|what (?:is|are)\b.*", re.I
)


def draft_description(
    page: Page, text: str, generator: Generator, analyzer: Analyzer
) -> str | None:
    """The draft for a page whose source is `text`, if it has one."""
    subject = stems_of(analyzer, page.title)
    body = text[split(text, generator.unfenced).body :]
    drafts = []
    for number, (paragraph, introduces) in enumerate(_opening(page, body)):
        sentences = [_closed(s) for s in _SENTENCE_END.split(paragraph.text) if s]
        for at, sentence in enumerate(sentences):
            draft = _completed(sentence, sentences[at + 1 : at + 2])
            if not _is_clean(sentence) or len(draft) < _SHORTEST:
                continue
            on_topic = len(subject & stems_of(analyzer, sentence)) / max(1, len(subject))
            worth = _worth(sentence, on_topic, number + at, introduces)
            drafts += [(worth, draft)] * (worth > 0)
    return max(drafts, key=lambda pair: pair[0])[1] if drafts else None


def _worth(sentence: str, on_topic: float, place: int, introduces: bool) -> float:
    """How well a sentence stands for its page; 0 if it cannot.

    `on_topic` is the share of the title's words that it holds, and `place` is 0 for the first.
    """
    if _STATES_PURPOSE.match(sentence):
        return (3 + on_topic) / (1 + place / 4) if introduces else 0
    if _LEANS_ON_CONTEXT.match(sentence) or (_CHATS.search(sentence) and on_topic < _MOST):
        return 0
    defines = bool(_DEFINES.search(sentence))
    if introduces and place == 0:
        return 2 + on_topic + defines / 2 if on_topic else float(not _DETAIL.match(sentence))
    if introduces and place <= _LATEST and on_topic >= (_HALF if defines else 1):
        return 1 + on_topic + defines / 2 - place / 4
    return float(place == 0 and on_topic == 1 and defines)


def _opening(page: Page, body: str) -> Iterator[tuple[Paragraph, bool]]:
    """The first paragraphs, each with whether it is about the page and not one part of it."""
    names = {name.casefold() for name in (page.title, *page.aliases)}
    paragraphs = (p for p in opening_paragraphs(body) if _PROSE.search(p.text))
    for paragraph in itertools.islice(paragraphs, _PARAGRAPHS):
        headings = [h for h in paragraph.headings if h.casefold() not in names]
        if len(headings) > 1:
            return
        yield paragraph, all(map(_INTRODUCTION.fullmatch, headings))


def _closed(sentence: str) -> str:
    """A sentence without an afterthought that runs on, or with the full stop that it lacks."""
    runs_on = len(sentence) > _LONGEST or sentence.endswith(":")
    if runs_on and (main := _AFTERTHOUGHT.match(sentence[:_LONGEST])):
        return f"{main[1]}."
    return (
        f"{sentence}." if sentence[-1].isalnum() and _STATES_PURPOSE.match(sentence) else sentence
    )


def _is_clean(sentence: str) -> bool:
    """Whether a sentence is whole, and can be read away from its page."""
    return (
        len(sentence) <= _LONGEST
        and bool(_WHOLE.fullmatch(sentence))
        and sentence.count("(") == sentence.count(")")
        and sentence.count("“") == sentence.count("”")
        and sentence.count('"') % 2 == 0
        and not any(rule.search(sentence) for rule in (_MARKUP, _BOILERPLATE, _POINTS_ELSEWHERE))
    )


def _completed(sentence: str, following: list[str]) -> str:
    pair = ("" if sentence.endswith("。") else " ").join([sentence, *following])
    fits = len(sentence) < _COMPLETE and len(pair) <= _LONGEST_PAIR
    follows = all(_is_clean(other) and not _CHATS.search(other) for other in following)
    return pair if fits and follows else sentence

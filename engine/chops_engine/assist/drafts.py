"""Drafts a description: one or two whole sentences that say what a page is for.

The best is a sentence of the page's introduction. Where that is weak, its headings speak too.
"""

import enum
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..pages.front_matter import split
from ..pages.page import Page
from ..search.query import STOP_WORDS
from ..sites.generator import Generator
from ..text.analyzer import Analyzer
from .outline import outline_sentence, subject_of
from .paragraphs import HOLE, Paragraph, opening_paragraphs
from .terms import stems_of

_SHORTEST = 25
_FEWEST_WORDS = 4
_SUBJECT_WORDS = 2
_COMPLETE = 70
"""A sentence shorter than this takes the next one along."""
_LONGEST = 250
_LONGEST_PAIR = 200
_PARAGRAPHS = 6
_HALF = 0.5
_LATEST = 3
"""How far into the introduction a sentence may stand, unless it states the purpose."""

_PROSE = re.compile(r"^(?!!!!|\?\?\?|===)(?:.*[.:?](?:\s|$)|.*。|[A-Z](?:\S* ){4})")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[A-Z]\.)(?<!\.\.\.)\s+"
    r"(?<!\betc\. (?=[a-z(]))|(?<=[。！？])"
)
_NAME_AND_DASH = re.compile(r"^[a-z][\w.-]* (?:-{1,3}|[–—]) (?=[A-Z])")
"""As before the summary of a manual page."""
_WHOLE = re.compile(r"[\w“\"'@.$-].*[^.\s:][.。][”\"]?")
_AFTERTHOUGHT = re.compile(r"(.{60,}), (?:which|including|such as|allowing|making|e\.g\.)\b")
_MARKUP = re.compile(
    rf"[{HOLE}\[\]{{}}|<>\\`^]|\*\*|://|\bwww\.|\w@\w|:[a-z][\w-]+:|"
    r" / .* / |--8|---|!!!|\$\$"
)
_BOILERPLATE = re.compile(
    r"\b(?:copyright|licen[sc]ed under|all rights reserved|spdx|auto-?generated|do not edit|todo"
    r"|work in progress|coming soon|last (?:updated|week)|thanks?|has (?:been )?moved"
    r"|not yet been updated|(?:before|as) you begin|assumes?|familiar with"
    r"|historical|(?:this|the) (?:page|document|feature) is (?:not|only|out|deprecated))\b|©",
    re.I,
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:here(?! you)|below|above|the following|as follows|like (?:this|so)|previously|earlier"
    r"|(?:last|next|previous) "
    r"(?:chapter|section|step|page|example|article|post|guide|part|tutorial)s?"
    r"|so far|(?:listing|figure|table|chapter) \d+"
    r"|for more (?:information|details)|refer to|please|click|check out|read (?:on|more)|let['’]s"
    r"|(?:this|these|that) (?:example|code|case|way|time|point|approach|means))\b"
    r"|(?:^|[,(;] ?)see\b|\bin this section\.",
    re.I,
)
_LEANS_ON_CONTEXT = re.compile(
    r"^(?:It|Its|They|Their|These|Those|That|This|Such|But|And|Or|So|Then|However|Also|Now|Next"
    r"|(?:The )?(?:[Ff]irst|[Ss]econd|[Ll]ast)|Finally|Instead|Otherwise|Therefore|Thus"
    r"|Furthermore|Both|Another|Note|Warning|Tip|Important|Yes|No|Again|Make sure|Unlike"
    r"|Happy|Hello|Hi|Hey|Dear|Welcome|Congratulations"
    r"|For (?:example|instance)|In (?:addition|other words|fact)|As (?:we|you|mentioned)"
    r"|To do (?:this|so)|Once|Along|Should|Starting with|In most cases)\b|^\w+ly,"
)
_DETAIL = re.compile(
    r"^(?:If|When|Where|After|Before|By default|Because|Since|While|Although|Unless|In case"
    r"|Not|Some|Very|Today|There|You (?:may|might|must|need|will need|should))\b"
    r"|^(?:\S+ ){1,5}(?:also|only|cannot|not|must|requires?|was|were|currently|\w+n['’]t)\b"
    r"|\bthis[.,]|\bof these\b"
)
_CHATS = re.compile(r"\b(?:[Ww]e|[Oo]ur|us|I|[Mm]y|wonder\w*)\b")
_PRONOUN = re.compile(r"\b(?:its|these|those|them|this(?=[.,])|(?:use|using|of|with) that)\b")
_THIS_CODE = re.compile(
    r"This (?:function|method)|This command (?!(?:will \w+|\w+s) (?:an?|the)\b)"
)
_STATES_PURPOSE = re.compile(
    r"(?:(?:In this|This)(?: \w+)? (?:page|guide|tutorial|chapter|section|document|article|topic"
    r"|post|task|reference|appendix|command|function|method|walkthrough|book|recipe|part|release)\b"
    r"(?! (?:used|requires|was|has|also|will (?:also|be)|consists|can also|should|may"
    r"|is (?!an? |about)))"
    r"|Learn (?:how|about)|Here you)"
)
_DEFINES = re.compile(
    r"\b(?:(?:is|are) (?:an?|the|used)|provides?|allows?|lets?|enables?|supports?|offers?|helps?"
    r"|represents?|defines?|makes? it|[Yy]ou can|can be|how to)\b|^Use "
)
_INTRODUCTION = re.compile(
    r"overview|introduction|intro|name|synopsis|summary|abstract|about|description"
    r"|what (?:is|are)\b.*",
    re.I,
)


class _Fit(enum.IntEnum):
    """How well a sentence stands for its page."""

    UNFIT = 0
    ON_TOPIC = 1
    DEFINES = 2
    STATES_PURPOSE = 3


class _Lead(NamedTuple):
    fit: _Fit
    earliness: int
    sentence: str
    following: list[str]
    """The next sentence of its paragraph, if there is one."""


def draft_description(
    page: Page, text: str, generator: Generator, analyzer: Analyzer
) -> str | None:
    """The draft for a page whose source is `text`, if it has one."""
    body = text[split(text, generator.unfenced).body :]
    subjects = [
        stems for name in (subject_of(page), *page.aliases) if (stems := stems_of(analyzer, name))
    ]

    def on_topic(words: str) -> float:
        stems = stems_of(analyzer, words)
        return max((len(subject & stems) / len(subject) for subject in subjects), default=0)

    leads = []
    for number, (paragraph, introduces) in enumerate(_opening(page, body, on_topic)):
        sentences = [
            _trimmed(s) for s in _SENTENCE_END.split(_NAME_AND_DASH.sub("", paragraph.text)) if s
        ]
        for at, sentence in enumerate(sentences):
            if _lacks_stop(sentence) and (on_topic(sentence) or _STATES_PURPOSE.match(sentence)):
                sentence += "."
            if _is_clean(sentence) and len(sentence) >= _SHORTEST:
                fit = _fit(sentence, on_topic, number + at, introduces)
                leads.append(_Lead(fit, -(number + at), sentence, sentences[at + 1 : at + 2]))
    lead = max(leads, default=_Lead(_Fit.UNFIT, 0, "", []))
    if lead.fit >= _Fit.DEFINES and len(lead.sentence) >= _COMPLETE:
        return lead.sentence
    if lead.fit and (outline := outline_sentence(page, alone=False)):
        pair = f"{lead.sentence} {outline}"
        if len(pair) <= _LONGEST and lead.fit != _Fit.STATES_PURPOSE:
            return pair
    if lead.fit >= _Fit.DEFINES:
        return _completed(lead)
    return outline_sentence(page, alone=True) or (_completed(lead) if lead.fit else None)


def _fit(sentence: str, on_topic: Callable[[str], float], place: int, introduces: bool) -> _Fit:
    """`on_topic` gives the share of the title's words in a text. `place` is 0 for the first."""
    share = on_topic(sentence)
    if _STATES_PURPOSE.match(sentence):
        leans = _PRONOUN.search(sentence) or _THIS_CODE.match(sentence)
        return _Fit.STATES_PURPOSE if introduces and not (leans and place) else _Fit.UNFIT
    if any(rule.search(sentence) for rule in (_LEANS_ON_CONTEXT, _DETAIL, _CHATS)):
        return _Fit.UNFIT
    verb = _DEFINES.search(sentence[:_COMPLETE])
    opening = sentence[: verb.start()] if verb else " ".join(sentence.split()[:_SUBJECT_WORDS])
    is_subject = on_topic(opening) > _HALF
    if introduces and place == 0 and share:
        return _Fit.DEFINES if verb and share >= _HALF else _Fit.ON_TOPIC
    if introduces and place == 0:
        return _Fit.ON_TOPIC if verb else _Fit.UNFIT
    is_early = place <= _LATEST if introduces else place == 0
    return _Fit.ON_TOPIC if is_early and is_subject else _Fit.UNFIT


def _opening(
    page: Page, body: str, on_topic: Callable[[str], float]
) -> Iterator[tuple[Paragraph, bool]]:
    """The first paragraphs, each with whether it is about the page and not one part of it."""
    names = {name.casefold() for name in (page.title, subject_of(page), *page.aliases)}
    paragraphs = (p for p in opening_paragraphs(body) if _PROSE.search(p.text))
    for number, paragraph in enumerate(itertools.islice(paragraphs, _PARAGRAPHS)):
        headings = [h for h in paragraph.headings if h.casefold() not in names]
        parts = [h for h in headings if not _INTRODUCTION.fullmatch(h)]
        if len(parts) > 1:
            return
        yield paragraph, not parts or (number == 0 and on_topic(parts[0]) == 1)


def _trimmed(sentence: str) -> str:
    """A sentence without an afterthought that runs on, or that leads into a list."""
    runs_on = len(sentence) > _LONGEST or sentence.endswith(":")
    main = _AFTERTHOUGHT.match(sentence[:_LONGEST]) if runs_on else None
    return f"{main[1]}." if main else sentence


def _lacks_stop(sentence: str) -> bool:
    """Whether a line reads as a sentence but for its full stop, as a command's summary does."""
    words = sentence.split()
    return (
        sum(word.islower() for word in words) >= _FEWEST_WORDS
        and sentence[0].isupper()
        and sentence[-1].isalnum()
        and ":" not in sentence
        and words[-1] not in STOP_WORDS
        and not words[-1].startswith(("includ", "either", "both"))
    )


def _is_clean(sentence: str) -> bool:
    """Whether a sentence is whole, and can be read away from its page."""
    return (
        len(sentence) <= _LONGEST
        and bool(_WHOLE.fullmatch(sentence))
        and sentence.split()[0] not in STOP_WORDS  # In lower case, it continues another.
        and sentence.count("(") == sentence.count(")")
        and sentence.count("“") == sentence.count("”")
        and sentence.count('"') % 2 == 0
        and not any(rule.search(sentence) for rule in (_MARKUP, _BOILERPLATE, _POINTS_ELSEWHERE))
    )


def _completed(lead: _Lead) -> str:
    """A short lead with the sentence that follows it, if that one is fit too."""
    pair = ("" if lead.sentence.endswith("。") else " ").join([lead.sentence, *lead.following])
    fits = len(lead.sentence) < _COMPLETE and len(pair) <= _LONGEST_PAIR
    follows = all(_is_clean(other) and not _CHATS.search(other) for other in lead.following)
    return pair if fits and follows else lead.sentence

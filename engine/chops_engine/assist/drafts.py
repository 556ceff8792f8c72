"""Drafts a description: one or two whole sentences that say what a page is for.

They are the author's own, from the introduction. Sentences composed from headings would cover more
pages, but only about half of them can be committed as they are.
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
from .paragraphs import HOLE, Paragraph, opening_paragraphs
from .terms import stems_of

_SHORTEST = 25
_FEWEST_WORDS = 3
_SUBJECT_WORDS = 4
_COMPLETE = 70
"""A sentence shorter than this takes the next one along."""
_LONGEST = 250
_LONGEST_PAIR = 200
_PARAGRAPHS = 6
_HALF = 0.5
_MOST = 0.7
"""Shares of the title's words that a sentence holds."""
_LATEST = 3
"""How far into the introduction a sentence may stand, unless it states the purpose."""

_PROSE = re.compile(
    r"^(?!!!!|\?\?\?|===|.* / .* / |[\w ]{,20}: .*[^.:]$)"
    r"(?:.*[.:?](?:\s|$)|.*。|[A-Z](?:\S* ){4})"
)
"""Not an aside, a trail of breadcrumbs, or a label such as "Added in: v2"."""
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[A-Z]\.)(?<!\.\.\.)\s+"
    r"(?<!\betc\. (?=[a-z(]))|(?<=[。！？])"
)
_NAME_AND_DASH = re.compile(r"^[a-z][\w.-]* (?:-{1,3}|[–—]) (?=[A-Z])")
"""As before the summary of a manual page."""
_WHOLE = re.compile(r"[\w“\"'@.$-].*[^.\s:][.。][”\"]?")
_NEEDS_ITS_CODE = re.compile(
    r"\b(?:this|these|such|like|either|follow\w*|examples?|e\.g\.|i\.e\.)(?!\w)"
    r"|\b(?:run|use|do|try|add|call|type|execute|command|\w+ing|via|so|\w+ly):$",
    re.I,
)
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
    r"|you (?:already |just )?(?:saw|read|learned)|as (?:before|described)|find more"
    r"|this (?:video|link|talk)|refer|so far|(?:listing|figure|table|chapter) \d+"
    r"|for more (?:information|details)|please|click|check out|read (?:on|more)|let['’]s"
    r"|(?<!^)this example|(?:this|these|that) (?:code|case|way|time|point|approach|means))\b"
    r"|(?:^|[,(;] ?)see\b|\bin this section\.",
    re.I,
)
_LEANS_ON_CONTEXT = re.compile(
    r"^(?:It|Its|They|Their|These|Those|That|This|Such|But|And|Or|So|Then|However|Also|Now|Next"
    r"|(?:The )?(?:[Ff]irst|[Ss]econd|[Ll]ast)|Finally|Instead|Otherwise|Therefore|Thus"
    r"|Furthermore|Both|Another|Note|Warning|Tip|Important|Yes|No|Again|Make sure|Unlike"
    r"|To start|Summary|Apart from|Besides|Happy|Hello|Hi|Hey|Dear|Welcome|Congratulations"
    r"|For (?:example|instance)|In (?:addition|other words|fact)|As (?:we|you|mentioned)"
    r"|To do (?:this|so)|Once|Along|Should|Starting with|In most cases)\b|^\w+ly,"
)
_DETAIL = re.compile(
    r"^(?:If(?! you (?:want|need|would like) to [^,]+, you (?:can|may) )|When|Where|After|Before"
    r"|By default|Because|Since|While|Although|Unless|In case|Not|Some|Sometimes|Often|Most|Very"
    r"|In general|Due to|During|Today|There|You (?:may|might|must|need|will need|should))\b"
    r"|^(?:\S+ ){1,5}(?:also|only|cannot|not|must|requires?|was|were|currently|\w+n['’]t)\b"
    r"|\bthis[.,]|\bof these\b"
)
_CHATS = re.compile(r"\b(?:[Ww]e|[Oo]ur|us|I|[Mm]y|wonder\w*)\b")
_PRONOUN = re.compile(r"\b(?:its|these|those|them|this(?=[.,])|(?:use|using|of|with) that)\b")
_PAGE_KINDS = (
    "page|guide|tutorial|chapter|section|doc|document|documentation|article|topic|post|task"
    "|reference|appendix|walkthrough|book|recipe|part"
)
_STATES_PURPOSE = re.compile(
    rf"In this(?: \w+)? (?:{_PAGE_KINDS})\b|Learn (?:how|about)|Here you"
    rf"|The (?:purpose|goal|aim) of this (?:{_PAGE_KINDS})\b"
    rf"|This(?: [\w-]+){{0,2}} (?:{_PAGE_KINDS})(?: of(?: \w+){{1,4}})?(?: will| aims to)? "
    r"(?:(?:explain|describe|show|cover|document|list|provide|contain|outline|detail|give|help|walk"
    r"|guide|introduce|demonstrate|focus|deal|discuss|present|teach|include|illustrate|explore|take"
    r"|go|offer|define|serve|collect|summari[sz]e|look)(?:e?s)?|is (?:about|intended|meant))\b"
)
_NAMES_ITSELF = re.compile(r"This (?:is (?:an?|the)|[a-z]+(?<!s) (?:\w\w+s|can|will)) ")
"""As in "This command lists", which is about the page only where it opens it."""
_DEFINES = re.compile(
    r"\b(?:(?:is|are) (?:an?|the|used)|provides?|allows?|lets?|enables?|supports?|offers?|helps?"
    r"|includes?|represents?|defines?|integrates?|brings?|comes with|gives? you|makes? it"
    r"|[Yy]ou can|can be (?:used|\w+ed))\b|^Use "
)
_SAYS_WHAT_IT_DOES = re.compile(
    r"^(?:\S+ ){1,6}(?:allows?|lets?|enables?|supports|provides?|(?:is|are|can be) used (?:to|for)"
    r"|can (?!be|get))\b"
)
_SAYS_WHERE_OR_HOW = re.compile(
    r"\b(?:(?:is|are|been) \w+(?:ed|lt)(?! \w+s\b)|can be|will|not)\b|n['’]t"
    r"|\b(?:is|are|available|lives?|sits?|stands?) at\b"
)
_BESIDE_SUBJECT = re.compile(r"\b(?:overview|reference|guides?|index|config|setup)\b| \(.*\)", re.I)
"""The words of a title that a sentence about its subject need not repeat."""
_ACTION = re.compile(
    r"(?:Add|Apply|Authenticate|Build|Change|Check|Compile|Configure|Convert|Create|Define|Delete"
    r"|Deploy|Disable|Display|Download|Edit|Enable|Execute|Fetch|Find|Generate|Get|Initiali[sz]e"
    r"|Inspect|Install|List|Log|Manage|Open|Print|Publish|Read|Register|Remove|Rename|Return|Run"
    r"|Save|Search|Send|Set|Show|Start|Stop|Sync|Uninstall|Update|Upload|Use|Validate|Verify|View"
    r"|Write)(?:e?s)? (?!of |is |are |can )|(?!As |This )[A-Z][a-z]+s (?:an?|the|all) "
)
"""How the summary of a command starts."""
_USAGE = re.compile(r"(?:basic )?(?:usage|use)|basics|welcome", re.I)
_COMMAND = re.compile(r"^[a-z]|\(\)")
"""The title of a page about a command, a function or an option."""
_INTRODUCTION = re.compile(
    r"overview|introduction|intro|getting started|home|name|synopsis|summary|abstract|about"
    r"|description|what (?:is|are)\b.*",
    re.I,
)


class _Fit(enum.IntEnum):
    """How well a sentence stands for its page."""

    UNFIT = 0
    DEFINES = 1
    STATES_PURPOSE = 2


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
    names = (
        _BESIDE_SUBJECT.sub("", name).strip() or name for name in (_subject_of(page), *page.aliases)
    )
    subjects = [stems for name in names if (stems := stems_of(analyzer, name))]

    def on_topic(words: str) -> float:
        if _INTRODUCTION.fullmatch(page.title) and _DEFINES.search(words):
            return 1  # Such a title names no subject: the page's is whatever it defines first.
        stems = stems_of(analyzer, words)
        return max((len(subject & stems) / len(subject) for subject in subjects), default=0)

    is_command = bool(_COMMAND.search(page.title))
    leads = []
    for number, (paragraph, introduces) in enumerate(_opening(page, body, on_topic)):
        words, is_summary = _NAME_AND_DASH.subn("", paragraph.text)
        sentences = [_trimmed(s) for s in _SENTENCE_END.split(words) if s]
        for at, sentence in enumerate(sentences):
            if paragraph.before_code and _stands_without_code(sentence):
                sentence = sentence.removesuffix(":") + "."
            is_relevant = is_summary or on_topic(sentence) or _STATES_PURPOSE.match(sentence)
            if is_relevant and _lacks_stop(sentence):
                sentence += "."
            if _is_clean(sentence) and len(sentence) >= _SHORTEST:
                fit = _fit(sentence, on_topic, number + at, introduces)
                acts = _ACTION.match(sentence) or _NAMES_ITSELF.match(sentence)
                if (is_summary or (is_command and acts)) and introduces and number + at == 0:
                    fit = _Fit.DEFINES
                leads.append(_Lead(fit, -(number + at), sentence, sentences[at + 1 : at + 2]))
    lead = max(leads, default=_Lead(_Fit.UNFIT, 0, "", []))
    return _completed(lead) if lead.fit else None


def _fit(sentence: str, on_topic: Callable[[str], float], place: int, introduces: bool) -> _Fit:
    """`on_topic` gives the share of the title's words in a text. `place` is 0 for the first."""
    share = on_topic(sentence)
    opens = introduces and place == 0
    if _STATES_PURPOSE.match(sentence):
        if not introduces or (place and _PRONOUN.search(sentence)):
            return _Fit.UNFIT
        return _Fit.STATES_PURPOSE if share or opens else _Fit.UNFIT
    if _NAMES_ITSELF.match(sentence):
        return _Fit.DEFINES if opens and share else _Fit.UNFIT
    if any(rule.search(sentence) for rule in (_LEANS_ON_CONTEXT, _DETAIL, _CHATS)):
        return _Fit.UNFIT
    verb = _DEFINES.search(sentence[:_COMPLETE])
    opening = sentence[: verb.start()] if verb else " ".join(sentence.split()[:_SUBJECT_WORDS])
    is_subject = on_topic(opening) > _MOST
    if not opens:
        is_early = introduces and place <= _LATEST
        is_copula = verb is not None and verb[0].startswith(("is ", "are "))
        defines = is_early and is_subject and is_copula and " this " not in sentence
    elif _SAYS_WHAT_IT_DOES.search(sentence) or _ACTION.match(sentence):
        defines = share >= _HALF
    elif verb:
        defines = share > _MOST
    else:
        defines = is_subject and not _SAYS_WHERE_OR_HOW.search(sentence)
    return _Fit.DEFINES if defines else _Fit.UNFIT


def _subject_of(page: Page) -> str:
    """The title without the site's name; or the one heading that holds the page, below a banner."""
    headed = [s for number, s in enumerate(page.sections) if page.heading(number)]
    is_banner = (
        bool(headed) and not page.front_matter_end and page.sections[0].heading == page.title
    )
    if is_banner and not page.sections[0].text and headed[0] is page.sections[1]:
        holds_all = all(s.level > headed[0].level for s in headed[1:])
        if holds_all and not _INTRODUCTION.fullmatch(headed[0].heading):
            return headed[0].heading
    return page.title.partition(" | ")[0]


def _opening(
    page: Page, body: str, on_topic: Callable[[str], float]
) -> Iterator[tuple[Paragraph, bool]]:
    """The first paragraphs, each with whether it is about the page and not one part of it."""
    names = {name.casefold() for name in (page.title, _subject_of(page), *page.aliases)}
    paragraphs = (
        p for p in opening_paragraphs(body) if _PROSE.search(p.text) or _NAME_AND_DASH.match(p.text)
    )
    for number, paragraph in enumerate(itertools.islice(paragraphs, _PARAGRAPHS)):
        headings = [h for h in paragraph.headings if h.casefold() not in names]
        parts = [h for h in headings if not _INTRODUCTION.fullmatch(h)]
        if len(parts) > 1:
            return
        opens_page = number == 0 and all(_USAGE.fullmatch(h) or on_topic(h) == 1 for h in parts)
        yield paragraph, not parts or opens_page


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


def _stands_without_code(sentence: str) -> bool:
    """Whether a sentence that ends in a colon is whole without the code that it leads to."""
    return (
        sentence.endswith(":")
        and _lacks_stop(sentence[:-1])
        and bool(_DEFINES.search(sentence) or sentence.startswith("To "))
        and not _NEEDS_ITS_CODE.search(sentence)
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
    follows = all(
        _is_clean(other) and not _CHATS.search(other) and not other.startswith("Such")
        for other in lead.following
    )
    return pair if fits and follows else lead.sentence

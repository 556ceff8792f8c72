"""Says in one English sentence what a page covers, from its headings."""

import re

from ..base.wording import listed
from ..pages.page import PROSE, Page

_TOPICS = 4
_FEWEST = 2
_FEWEST_ALONE = 3
_TOPIC_CHARS = 120
_HEADING_WORDS = 6
_NAME_USES = 2
"""How often the text must repeat a heading with its capitals for it to count as a name."""
_ENGLISH_SHARE = 0.06
"""The least share of a page's words that are among the commonest English ones."""

_COMMON_ENGLISH = frozenset(["the", "of", "and", "to", "is", "for", "with", "you", "that", "this"])
_NUMBERING = re.compile(
    r"^(?:(?:Step|Part|Option|Method) \d+\W*|\d+(?:[.)]| [-–—]) +)|\s*\([^()]*\) *$(?<!\(\))"
)
_ON_ANY_PAGE = re.compile(
    r"(?:(?:basic|advanced|full|more|other|additional|related|further|general|common|example) )?"
    r"(?:overview|introduction|intro|summary|conclusion|recap|examples?|usage|notes?|syntax|faqs?"
    r"|description|synopsis|background|prerequisites?|requirements|resources|references?|links"
    r"|reading|information|info|details|options|parameters|arguments|returns?|request|response"
    r"|results?|objectives?|tips|miscellaneous|misc|(?:table of )?contents|topics|steps?|demo|about"
    r"|acknowledge?ments|credits|licen[sc]e|footnotes|feedback|others?|basics|output|availability"
    r"|advanced|features|documentation|index|home|welcome|guides?|quick ?start|tutorials?"
    r"|name|environment|exit status|general|abstract|funding|sponsors|api(?: reference)?|motivation"
    r"|changelog|release notes|(?:version |.*\bv)\d+(?:\.\d+)+|disclaimer.*|questions|support"
    r"|contributors|caveats|extends|extended by|properties|methods|type parameters|deprecated"
    r"|defaults|sponsorship|community|drawbacks|alternatives|todo.*|(?:the )?(?:problem|solution)"
    r"|recommendations)"
    r"|see also|next steps?|what.s next|before you .*|learn more|(?:get|getting) started|clean ?up",
    re.I,
)
_KIND_OF_PAGE = re.compile(
    r"^an? |\b(?:guides?|reference|overview|tutorial|introduction|faq|notes|roadmap|examples"
    r"|release|glossary|questions|announcement|understanding|learning|media|about)\b",
    re.I,
)
_COMMON_NOUN = re.compile(r"\w{3}(?:ed|ing|tions?|ments?|ity)$")
_PHRASE = re.compile(r"[^\W\d][\w./'’+#()-]*(?: [\w./'’+#&()-]+)*(?<![.])")
_CLAUSE = re.compile(
    r"^(?:what|why|how|when|where|which|who|if|with|without|in|on|for|from|to|via|by|as|and|or|no"
    r"|not|don.t|do|can|more|optional|easy|setup(?= ))\b|"
    r"\b(?:is|are|was|has|does|will|can|should|I|we|you|it|this|our|cannot|failed|available)\b"
    r"|^using with",
    re.I,
)
_VERBS = """activate add adjust adopt advance allow apply assign attach authenticate avoid call
    change check choose combine compile configure connect consider contribute convert create
    customi[sz]e declare define delete deploy describe detect determine disable download edit enable
    enforce ensure exclude execute explore expose extend fetch find follow generate get handle
    identify implement improve include initiali[sz]e inspect install integrate invoke join keep
    launch learn locate make manage migrate modify navigate obtain optimi[sz]e organi[sz]e override
    pass perform pin prepare prevent protect provide publish put reduce register remove rename renew
    replace require reset resolve restrict retrieve review run save see select send serve set(?!.of)
    show skip specify start stay translate traverse troubleshoot try turn understand uninstall
    update upload use(?!.cases?\\b) validate verify view write"""
"""Words that open a heading as a command. Any other word does so before an article or "up"."""
_VERB = re.compile(
    rf"(?:{'|'.join(_VERBS.split())}) |[a-z]+(?<!ing)(?<![^s]s) (?:an?|the|your|all|up) ", re.I
)


_MAY_BE_VERB = re.compile(
    r"[a-z]+(?<!ing)(?<!ion)(?<!s) (?:to|from|in|into|on|with|without|by|out|\w+ly)\b"
    r"|(?:build|test|check ?out|target|leverage|pull|push|reference|out)\b(?! \w+s$)",
    re.I,
)
"""A heading that could be a command as well as a thing would spoil the list's grammar."""


def outline_sentence(page: Page, *, alone: bool) -> str | None:
    """None unless most of the top headings read as list items.

    A sentence that stands `alone` names the page's subject too, where the title reads as one.
    """
    prose = " ".join(b.text for s in page.sections for b in s.blocks() if b.kind == PROSE)
    words = prose.lower().split()
    if sum(word in _COMMON_ENGLISH for word in words) <= _ENGLISH_SHARE * len(words):
        return None
    headings = _top_headings(page)
    phrases = [h for h in headings if _is_phrase(h)]
    if len(phrases) < max(_FEWEST, len(headings) / 2):
        return None
    items = [_in_lower_case(phrase, prose) for phrase in phrases[:_TOPICS]]
    while len(items) > _FEWEST and len(", ".join(items)) > _TOPIC_CHARS:
        items.pop()
    more = ["more"] * (len(items) < len(headings))
    if all(_VERB.match(item) and item[0].islower() for item in items):
        return f"Learn how to {_joined(items + more)}."
    if alone and len(items) < _FEWEST_ALONE:
        return None
    items = list(map(_as_noun, items))
    title = subject_of(page)
    if alone and _is_phrase(title) and not _ON_ANY_PAGE.fullmatch(title):
        subject = _in_lower_case(title, prose)
        opening = "Learn how to" if _VERB.match(subject) else "Learn about"
        if not _KIND_OF_PAGE.search(subject) and not _VERB.fullmatch(f"{subject} "):
            return f"{opening} {subject}, including {_joined(items)}."
    return f"This page covers {_joined(items + more)}."


def subject_of(page: Page) -> str:
    """The title without the site's name; or the one heading that holds the page, below a banner."""
    headed = [s for number, s in enumerate(page.sections) if page.heading(number)]
    is_banner = (
        bool(headed) and not page.front_matter_end and page.sections[0].heading == page.title
    )
    if is_banner and not page.sections[0].text and headed[0] is page.sections[1]:
        holds_all = all(s.level > headed[0].level for s in headed[1:])
        if holds_all and not _ON_ANY_PAGE.fullmatch(headed[0].heading):
            return headed[0].heading
    return page.title.partition(" | ")[0]


def _top_headings(page: Page) -> list[str]:
    """Those of the first level, or of the second where one heading holds them all."""
    sections = [s for number, s in enumerate(page.sections) if page.heading(number)]
    for level in sorted({section.level for section in sections})[:2]:
        named = (_NUMBERING.sub("", s.heading) for s in sections if s.level == level)
        distinct = {
            h.casefold(): h
            for h in named
            if not _ON_ANY_PAGE.fullmatch(h) and h.casefold() not in subject_of(page).casefold()
        }
        if len(distinct) >= _FEWEST:
            return list(distinct.values())
    return []


def _as_noun(phrase: str) -> str:
    """A phrase that starts with a command, with that as a gerund."""
    if not _VERB.match(phrase) or phrase[0].isupper():
        return phrase
    verb, _, rest = phrase.partition(" ")
    doubles = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", verb)
    stem = verb + verb[-1] if doubles else re.sub(r"(?<!e)e$", "", verb)
    return f"{stem}ing {rest}"


def _is_phrase(heading: str) -> bool:
    return (
        len(heading.split()) <= _HEADING_WORDS
        and bool(_PHRASE.fullmatch(heading))
        and heading.count("(") == heading.count(")")
        and not _CLAUSE.search(heading)
        and bool(_VERB.match(heading) or not _MAY_BE_VERB.match(heading))
    )


def _joined(items: list[str]) -> str:
    if any(" and " in item for item in items):
        return f"{', '.join(items[:-1])}, and {items[-1]}"
    return listed(items, len(items))


def _as_name(words: str, prose: str) -> int:
    """How often some words keep their capitals in mid-sentence."""
    return len(re.findall(rf"(?<=[a-z,] ){re.escape(words)}\b", prose))


def _in_lower_case(heading: str, prose: str) -> str:
    """A heading as the page would write it in mid-sentence, where only names have capitals."""
    words = heading.split()
    is_title_case = all(not word.islower() for word in words if len(word) > len("with"))
    if len(words) > 1:
        if is_title_case and _VERB.match(heading) and _as_name(heading, prose) >= _NAME_USES:
            return heading
        prose = prose.replace(heading, "")  # A link to the section repeats its capitals.

    def cased(at: int, word: str) -> str:
        if not re.fullmatch(r"[A-Z][a-z]*(?:-[A-Za-z][a-z]+)*", word):
            return word
        as_name = 0 if _COMMON_NOUN.search(word) else _as_name(word, prose)
        as_word = len(re.findall(rf"(?<![\w./-]){word.lower().removesuffix('s')}s?\b", prose))
        if at and not is_title_case:
            return word.lower() if as_word and not as_name else word
        is_verb = at == 0 and _VERB.match(heading)
        return word if as_name > as_word and not is_verb else word.lower()

    lowered = [cased(at, word) for at, word in enumerate(words)]
    # Capitals that follow a name, as in "GitHub Actions", are most often part of it.
    return heading if is_title_case and lowered[0][0].isupper() else " ".join(lowered)

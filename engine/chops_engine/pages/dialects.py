"""Rewrites the block syntax that generators add to Markdown, keeping every line in its place.

Each pattern stops at the next opener or after a fixed number of steps, so that unclosed
markup costs linear time.
"""

import re

_BRACES = r"\{(?:[^{}]++|" * 5 + r"\{[^{}]*+\}" + r")*+\}" * 5
TAG = rf"""</?[A-Za-z][\w.:-]*+(?:\s(?:[^<>{{}}"]++|"[^"]*+"|{_BRACES}){{0,100}}+|/)?>"""

TITLE_END = "<x-title>"
"""Ends the title of an admonition, where no blank line can be added."""

_TEMPLATE = r"\{[{%][<% -]*+"
_KINDS = "note|tip|info|important|warning|caution|danger|details|code-group|raw|v-pre"
_BLOCKS = (
    r"(?P<fenced>(?:(?:[-*+:]|\d++[.)]) ++)?(?P<fence>`{3,}+|~{3,}+)(?P<info>[^`\n]*+)"
    r"(?P<inside>(?:\n(?![ \t]*+(?P=fence)[`~]*+[ \t]*+$).*+)*+)(?:\n.*+)?)$",
    rf"{_TEMPLATE}(?P<name>highlight|code[\w-]*+)\b.*+"
    rf"(?P<code>(?:\n(?![ \t]*+(?:```|{_TEMPLATE}(?:/ ?|end)?(?:highlight|code))).*+)*+)"
    rf"\n[ \t]*+{_TEMPLATE}(?:/ ?|end)(?P=name).*+",
    r"\{%-? *+comment\b(?:[^{]++|\{(?!%-? *+(?:end)?comment))*+\{%-? *+endcomment[ -]*+%\}",
    r"(?P<call>\{\{(?:[<%](?!/\*)| *+\w++\()[^{}]*+\}\}|\{%[^{}]*+\})[ \t]*+$",
    rf":{{3,}}+(?:[\w-]++| ++(?:{_KINDS})(?![\w.]))?(?P<title>.*+)",
    r"///(?: [a-z-]++(?: \|(?P<caption>.*+))?)?$",
    r"""(?P<container>(?:!!!|\?\?\?\+?) ++[\w-].*+|===[+!]? ++".*+)""",
    r"(?:--8<--|<<< ).*+|\[(?:TOC|\[toc\])\]$",
)
_MDX_BLOCKS = (
    r"""(?<=\n)(?:import\s++(?:["'{*]|[\w$]++\s*+(?:,\s*+[{*]|from\s*+["']))"""
    r"|export ++(?:[{*]|(?:const|let|var) ++(?:[{\[]|[\w$]++ *+=)|default ++(?:[({]|\w++;?$)"
    r"|(?:default )?(?:async )?function\b[\w $]*+\())"
    r"(?:.++|\n(?=.)|\n++(?=[ \t})\]]))*+",
    rf"(?!</?(?:script|style))(?P<tags>(?:{TAG}[ \t]*+){{1,20}}+)$",
    r"\{/\*(?:[^{*]++|\{(?!/\*)|\*(?!/\}))*+\*/\}",
)
# A leading line break, where `^` would do, lets the search skip from line to line.
_SYNTAX = {
    mdx: re.compile(rf"\n(?P<indent>[ \t]*+)(?:{'|'.join(_BLOCKS + _MDX_BLOCKS * mdx)})", re.M)
    for mdx in (False, True)
}
_SHOWN = re.compile(r"""[\s(,](?:title|description|caption|alt)=(?:"([^"]*)"|'([^']*)')""")
_ATTRIBUTES = re.compile(r"\{[^{}]*\}")


def as_commonmark(body: str, mdx: bool) -> str:
    """The body without imports, components, shortcodes and admonition markers."""
    return _SYNTAX[mdx].sub(_rewrite, "\n" + body)[1:]


def shown_attributes(tag: str) -> str:
    """The attribute values that a component shows to readers, as a card shows its title."""
    return ". ".join(" ".join((a or b).split()) for a, b in _SHOWN.findall(tag))


def _rewrite(match: re.Match[str]) -> str:
    kind, source = match.lastgroup, match[0]
    if kind == "fenced" and match["info"].strip() != "mdx-code-block":
        return source
    start = "\n" + match["indent"]
    if kind == "code":
        return f"{start}~~~~~~{match['code']}{start}~~~~~~"
    if kind == "container":
        # A list item holds indented blocks just as these do. An empty one would hold none.
        return f"{start}-   &#32;" + match[kind].partition('"')[2].rpartition('"')[0]
    text = ""
    if kind == "call" or kind == "tags":
        text = shown_attributes(source)
    elif kind == "title" or kind == "caption":
        text = _ATTRIBUTES.sub("", match[kind]).strip()
        text = text[1:-1] if text.startswith("[") and text.endswith("]") else text
        text = text and text + TITLE_END
    return (start + text if text else "\n") + "\n" * (source.count("\n") - 1)

"""Finds the main content of a built page, and strips the theme's chrome from it."""

from selectolax.lexbor import LexborNode as Node

MARKED_CONTENT = "[data-chops-body], [data-pagefind-body]"
HEADINGS = "h1, h2, h3, h4, h5, h6"

_EXCLUDES_SECTION = ("data-chops-ignore", "data-search-exclude")
_EXCLUDES = (*_EXCLUDES_SECTION, "data-pagefind-ignore")
_EXCLUDED = ", ".join(f"[{name}]" for name in _EXCLUDES)

# Where a theme puts what the author wrote: Material, Docusaurus, VitePress, Read the Docs, PyData.
_AUTHORED = (
    ".md-content__inner, .theme-doc-markdown, .VPDoc .vp-doc, [itemprop=articleBody], .bd-article"
)
_MAIN = "main, [role=main]"
_NAMED_MAIN = "#content, #main, #main-content, .main-content, .content, .post-content"

# fmt: off
_CHROME_TAGS = frozenset({
    "audio", "button", "canvas", "chops-search", "dialog", "iframe", "input", "nav", "noscript",
    "object", "rp", "rt", "script", "search", "select", "style", "svg", "template", "textarea",
    "video",
})
_CHROME_ROLES = frozenset({
    "banner", "contentinfo", "dialog", "doc-backlink", "doc-noteref", "doc-toc", "menu",
    "navigation", "search", "tooltip",
})
_CHROME_CLASSES = frozenset({
    # Permalinks, and text for screen readers alone.
    "anchor-link", "hash-link", "header-anchor", "headerlink", "screen-reader-text", "sr-only",
    "visually-hidden", "zola-anchor",
    # Ways to other places.
    "breadcrumb", "breadcrumbs", "pagination", "table-of-contents", "toc", "toctree-wrapper",
    "viewcode-back", "viewcode-link",
    # Footnote marks.
    "footnote-backref", "footnote-definition-label", "footnote-ref", "footnote-reference",
    "reversefootnote",
    # The gutter of a code block, and its hidden lines.
    "boring", "giallo-ln", "line-numbers-wrapper", "lineno", "linenos", "ln", "lnt", "rouge-gutter",
    # Material and mkdocstrings.
    "doc-labels", "md-content__button", "md-feedback", "md-post__meta", "md-source-file",
    "mkdocstrings-source",
})
# fmt: on
_THEME_CHROME = (
    "footer:not(blockquote footer), #markdown-toc, math > semantics > :not(annotation),"
    "div[class*=language-] > span.lang, .doc-contents > details.quote, pre td:first-child,"
    ".highlight > .filename, [class*=codeBlockTitle],"
    "article > header > :is(.margin-vert--md, .margin-top--md)"
)
_AROUND_CONTENT = (
    "body > header, body > div > header, aside, .sidebar, #sidebar, .navbar, .nav, .menu,"
    ".header, #header, .footer, #footer"
)
_CALLOUT_WORDS = ("admonition", "alert", "callout", "footnote", "note", "tip", "warning")
_LINK_SHARE = 0.5
"""An aside with this much of its text in links is navigation."""


def main_content(body: Node) -> list[Node]:
    """The elements that hold a page's own text, less what is excluded and what surrounds it."""
    authored = _outermost(body.css(MARKED_CONTENT)) or _authored(body)
    roots = authored or _guessed(body)
    roots = [root for root in roots if not is_excluded(root)]
    for root in roots:
        _name_headings(root)
        for node in root.css(_EXCLUDED):
            _exclude(node)
        _label_tabs(root)
        chrome = root.css(_THEME_CHROME)
        if root.tag == "body":
            chrome += root.css(_AROUND_CONTENT)
        elif not authored:
            chrome += filter(_is_sidebar, root.css("aside"))
        for node in chrome:
            node.decompose(recursive=False)
    return roots


def is_chrome(tag: str, attributes: dict[str, str | None]) -> bool:
    """Whether an element inside the content is the theme's, or not shown."""
    if tag in _CHROME_TAGS:
        return attributes.get("role") != "tab"
    if not attributes:
        return False
    role = attributes.get("role")
    return (
        not _CHROME_CLASSES.isdisjoint((attributes.get("class") or "").split())
        or role in _CHROME_ROLES
        or attributes.get("aria-hidden") == "true"
        # A closed tab is one click away.
        or (attributes.get("hidden", "until-found") != "until-found" and role != "tabpanel")
    )


def is_excluded(node: Node | None) -> bool:
    """Whether the author keeps this element, or one around it, out of search."""
    while node is not None and node.is_element_node:
        if any(name in node.attributes for name in _EXCLUDES):
            return True
        node = node.parent
    return False


def level_of(node: Node) -> int:
    """A heading's level; 0 for any other node."""
    tag = node.tag or ""
    return int(tag[1]) if len(tag) == 2 and tag[0] == "h" and tag[1] in "123456" else 0


def _authored(body: Node) -> list[Node]:
    """The theme's container, unless the page's headline stands outside it."""
    found = _outermost(body.css(_AUTHORED))
    if len(found) == 1 and found[0].css_first("h1") is None and (main := body.css_first(_MAIN)):
        return [] if main.css_first("h1") else found
    return found if len(found) == 1 else []


def _guessed(body: Node) -> list[Node]:
    if mains := [main for main in body.css(_MAIN) if "hidden" not in main.attributes]:
        inner = mains[0].css(_MAIN)
        return [inner[-1]]
    for selector in ("article", _NAMED_MAIN):
        found = _outermost(body.css(selector))
        if len(found) == 1 and 2 * _prose_length(found[0]) >= _prose_length(body):
            return found
    return [body]


def _prose_length(node: Node) -> int:
    return sum(len(paragraph.text()) for paragraph in node.css("p"))


def _outermost(nodes: list[Node]) -> list[Node]:
    by_id = {node.mem_id: node for node in nodes}

    def is_inner(node: Node) -> bool:
        above = node.parent
        while above is not None and above.mem_id not in by_id:
            above = above.parent
        return above is not None

    return nodes if len(nodes) < 2 else [node for node in by_id.values() if not is_inner(node)]


def _is_sidebar(aside: Node) -> bool:
    names = f"{aside.attributes.get('class')} {aside.attributes.get('role')}"
    if any(word in names for word in _CALLOUT_WORDS):
        return False
    above = aside.parent
    while above is not None and above.tag not in ("article", "section"):
        above = above.parent
    linked = sum(len(link.text(strip=True)) for link in aside.css("a"))
    return above is None or linked >= _LINK_SHARE * len(aside.text(strip=True))


def _name_headings(root: Node) -> None:
    """Give each heading the id that leads to it, wherever the generator has put that."""
    for heading in root.css(f":is({HEADINGS}):not([id])"):
        parent = heading.parent
        opens_section = (
            parent is not None
            and (parent.tag == "section" or "section" in (parent.attributes.get("class") or ""))
            and (first := parent.css_first(HEADINGS)) is not None
            and first.mem_id == heading.mem_id
        )
        before = heading.prev
        while before is not None and before.is_text_node and before.is_empty_text_node:
            before = before.prev
        is_target = before is not None and before.tag in ("a", "span") and not before.text()
        holders = (
            parent if opens_section else None,
            heading.css_first("[id], a[name]"),
            before if is_target else None,
        )
        for holder in filter(None, holders):
            if name := holder.attributes.get("id") or holder.attributes.get("name"):
                heading.attrs["id"] = name
                break


def _label_tabs(root: Node) -> None:
    """Put each of Material's tab labels back above the tab's text, where its author wrote it."""
    for labels in root.css(".tabbed-labels"):
        content = labels.next
        while content is not None and not content.is_element_node:
            content = content.next
        for label, tab in list(zip(labels.iter(), content.iter() if content else (), strict=False)):
            tab.insert_before(label)
            label.decompose(recursive=False)


def _exclude(node: Node) -> None:
    """Remove a marked element. A marked heading takes the text under it along."""
    doomed = [node]
    if level_of(node) and any(name in node.attributes for name in _EXCLUDES_SECTION):
        level, top = level_of(node), node
        # Some themes wrap a heading together with its permalink.
        if node.parent is not None and "heading" in (node.parent.attributes.get("class") or ""):
            top = node.parent
        after = top.next
        while after is not None and not _ends_section(after, level):
            doomed.append(after)
            after = after.next
    for each in doomed:
        each.decompose(recursive=False)


def _ends_section(node: Node, level: int) -> bool:
    heading = node.css_first(HEADINGS) if node.is_element_node else None
    return heading is not None and level_of(heading) <= level

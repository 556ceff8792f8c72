"""Fills in the template tags in a link's target, whose spaces would keep it from being a link."""

import functools
import re

from .withheld import outside_code

_TAG = r"\{[{%][^{}\n]*+(?:\}\}|(?<=%)\})"
_TAGS = re.compile(_TAG)
_PATH = (
    r"""\{\{[<%]? *+(?:(?:rel)?ref ++)?["']([^"'\s]++)["']"""
    r"|\{%-? *+(?:link ++(\S++)|post_url ++(\S++))"
)
_OWN_ADDRESS = r"\{\{-? *+site\.(?:baseurl|url)\b"
_ELSEWHERE = "unknown://"


@functools.lru_cache
def _filled(tag: str) -> str:
    if path := re.match(_PATH, tag):
        return path[1] or (f"/{path[2].lstrip('/')}" if path[2] else f"/_posts/{path[3]}.md")
    return "" if re.match(_OWN_ADDRESS, tag) else _ELSEWHERE


_rewrite = outside_code(
    rf"\](?:\(|: ++){_TAG}(?:[^\s(){{}}]++|{_TAG})*+",
    lambda target: _TAGS.sub(lambda tag: _filled(tag[0]), target),
)


def with_link_targets(body: str) -> str:
    return _rewrite(body) if "]({" in body or "]: {" in body else body

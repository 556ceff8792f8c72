"""What the browser needs to read words, queries and snippets as Python does."""

from typing import Any

from ..text import patterns
from ..text.analyzer import Analyzer
from ..text.excerpts import CUTS
from . import query


def text_rules(analyzer: Analyzer) -> dict[str, Any]:
    """JSON for `TextRules` in engine/browser/src/text/rules.ts."""
    return {
        "patterns": {
            "ignored": patterns.IGNORED,
            "cluster": patterns.CLUSTER,
            "superscripts": patterns.SUPERSCRIPTS,
            "symbol": patterns.SYMBOL,
            "separator": patterns.SEPARATOR,
            "unspaced": patterns.UNSPACED,
            "loneWord": patterns.LONE_WORD,
            "word": patterns.WORD,
            "wordOrPair": patterns.WORD_OR_PAIR,
            "character": patterns.CHARACTER,
            "nonLatin": patterns.NON_LATIN,
            "unstemmable": patterns.UNSTEMMABLE,
            "camelCase": patterns.CAMEL_CASE,
            "camelPart": patterns.CAMEL_PART,
            "compound": patterns.COMPOUND,
            "signed": patterns.SIGNED,
            "joint": patterns.JOINT,
            "joinable": patterns.JOINABLE,
            "syntax": query.SYNTAX,
            "joiningHyphen": query.JOINING_HYPHEN,
            "scanned": CUTS.scanned,
            "sentenceEnd": CUTS.sentence_end,
            "window": CUTS.window,
            "lead": CUTS.lead,
            "firstCell": CUTS.first_cell,
        },
        "articles": list(analyzer.articles),
        "plainLetters": patterns.PLAIN_LETTERS,
        "compounds": analyzer.compounds,
        "stopWords": " ".join(sorted(query.STOP_WORDS)),
        "boundQuestions": sorted(query.BOUND_QUESTIONS),
        "bounds": list(query.BOUNDS),
        "limits": {
            "longestWord": patterns.LONGEST_WORD,
            "minPrefix": query.LIMITS.min_prefix,
            "spellingsRead": query.LIMITS.spellings_read,
            "completions": query.LIMITS.completions,
            "compounds": query.LIMITS.compounds,
            "minPart": query.LIMITS.min_part,
            "minLoneHead": query.LIMITS.min_lone_head,
            "maxInflection": query.LIMITS.max_inflection,
            "minTypo": query.LIMITS.min_typo,
            "minMessage": query.LIMITS.min_message,
            "maxBlocks": CUTS.max_blocks,
            "maxWindows": CUTS.max_windows,
            "stemWorth": CUTS.stem_worth,
        },
    }

"""The analyzer's rules, as regular expressions that Python and JavaScript read alike.

They use no `\\w` and no Unicode property, whose meaning varies with the language and its version
of Unicode. A letter is whatever is not listed here as something else, so the vowel signs of any
script stay inside their word. Group 1 of a pattern that finds terms is the term.
"""

LONGEST_WORD = 120

IGNORED = (
    "[\u0300-\u0305\u0307-\u0337\u0339-\u036f"  # Accents.
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points.
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed"  # Arabic vowel marks and tatweel.
    "\xad\u061c\u180b-\u180f\u200b\u200d-\u200f\u202a-\u202e\u2060-\u206f\ufeff"  # Invisible.
    "\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0000-\U000e0fff]"  # Styles of an emoji.
    "|(?<![иИ])\u0306"  # Russian stems depend on й.
    "|(?<![\u0621-\u06ff])\u200c"  # In Persian the non-joiner is a kind of hyphen.
)
"""What people leave out when they type. It is removed from decomposed text."""

CLUSTER = (
    f".(?:{IGNORED}|[\u0300-\u036f\u093c\u09be\u09d7\u0b3e\u0b56\u0b57\u0bbe\u0bd7"
    "\u0c56\u0cc2\u0cd5\u0cd6\u0d3e\u0d57\u0dca\u0dcf\u0ddf\u1160-\u11ff"
    "\u200c\u3099\u309a\uff9e\uff9f])*"
)
"""A character with what merges into it, which a highlight must not part from it."""

SUPERSCRIPTS = "[™℠]"
"""Signs that would decompose into letters of the word before them."""

PLAIN_LETTERS = {
    **dict(zip("øØłŁđĐıςٱىیک", "oOlLdDiσاييك", strict=True)),
    **{"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ß": "ss", "ẞ": "SS", "Σ": "σ"},
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
    **dict.fromkeys("\u200c\u2010", "-"),
}
"""Characters that do not decompose, with what is typed for them."""

_SYMBOLS = "\xa2-\xa5\xa7\xa9\xac\xae\xb0\xb1\xd7\xf7\u20a0-\u20cf\u2190-\u24ff\u25a0-\u27ff"
_EMOJI = "\u2900-\u2bff\U0001f000-\U0001faff"

SYMBOL = f"([\U0001f1e6-\U0001f1ff]{{2}}|[{_SYMBOLS}{_EMOJI}])"
"""An emoji, flag, arrow or other sign is a term by itself."""

SEPARATOR = (
    "[\x80-\xbf\xd7\xf7\u02bc\u0338\u055a-\u055f\u0589\u058a\u05be\u05c0\u05c3\u05f3\u05f4"
    "\u0609-\u060d\u061b-\u061f\u066a-\u066d\u06d4\u0964\u0965\u0970\u0e2f\u0e4f\u0e5a\u0e5b"
    "\u0f04-\u0f14\u104a\u104b\u10fb\u1360-\u1368\u166e\u17d4-\u17da\u1800-\u180a\u2000-\u2bff"
    "\u2e00-\u2e7f\u3000-\u3004\u3008-\u3020\u3030\u303d\u30a0\u30fb\ue000-\uf8ff\ufd3e\ufd3f"
    "\ufff0-\uffff\U0001f000-\U0001faff\U000f0000-\U0010ffff]"
)
"""The punctuation and symbols beyond ASCII. The patterns below see a space in their place."""

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\U00020000-\U0003ffff"
)
_PUNCTUATION = r"\x00-/:-@\[-`{-\x7f"
_LETTER = f"[^{_PUNCTUATION}]"
_SPACED = f"[^{_PUNCTUATION}{_UNSPACED}]"

UNSPACED = f"[{_UNSPACED}]"
"""A character of a script that puts no spaces between words, or joins particles to them."""

LONE_WORD = r"""^[("']*([A-Za-z0-9]+)[)"',;]*(?:[.:?!][)"',;]*)?$"""
"""A piece in which no pattern finds more than a word and its camel-case parts, as in most."""

WORD = f"({_LETTER}+)"
WORD_OR_PAIR = (
    f"(?=({UNSPACED}{{2}}|(?<!{UNSPACED}){UNSPACED}|{_SPACED}+))(?:{UNSPACED}|{_SPACED}+)"
)
"""As `WORD`, but unspaced scripts give overlapping pairs of characters."""

CHARACTER = f"((?<={UNSPACED}){UNSPACED}|{UNSPACED}(?={UNSPACED}))"
"""Each character of such pairs, so that a word of one character is found."""

NON_LATIN = f"[\u0370-\u1cff]{{2}}|{UNSPACED}"
UNSTEMMABLE = r"[\x00-`{-\x7f" "\U00010000-\U0010ffff]"

CAMEL_CASE = r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}"
CAMEL_PART = r"([A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+)"

COMPOUND = rf"(?<!{_LETTER})({_LETTER}+(?:(?:[-.]|_+|::){_LETTER}+)+)"
"""Words with what joins them, as in `a.b`, `a_b` and `a::b`."""

_SIGN = r"[-!#$%&*+./:<=>?@\\^|~]"
_FLAG = rf"--{_LETTER}(?:{_LETTER}|[-_])*|-[a-z](?!{_LETTER}|_)"
_ENCLOSED = rf"__{_LETTER}+__|%(?![0-9]){_LETTER}+%"
_SIGIL = rf"{_ENCLOSED}|(?:_+|[!#$%&.:<@\\](?![0-9])){_LETTER}+|[cfg](?:\+\+|#)"
_BRACKETS = r"\{[{%]|\[[\[\]]|\$\{"
_OPERATOR = rf"(?<!{_SIGN})(?!://)(?:\.{{3}}|{_SIGN}{{2,}}?)(?=[.:](?![^ ])|(?!{_SIGN}))"
_LONE_SIGN = r"""(?<![^ ("'])[!#$%&*+/<=>?@\\^_~](?![^ )"',;])"""

SIGNED = (
    rf"(?=[^0-9a-z]|.[+#])((?<!{_LETTER}|[-_.:])(?:{_FLAG}|{_SIGIL})"
    rf"|{_BRACKETS}|{_OPERATOR}|{_LONE_SIGN})"
)
"""Terms that keep their signs: `--force`, `$ref`, `c++`, `{{`, `??` and a lone `&`."""

JOINT = "[-._/]"
JOINABLE = (
    rf"(?<!{_LETTER})(?<!{_LETTER}{JOINT})"
    rf"({_LETTER}{{1,8}}(?:{JOINT}(?<![0-9].(?=[0-9])){_LETTER}{{1,8}}){{1,2}})"
    rf"(?!{JOINT}?{_LETTER})"
)
"""A short name that people also type without its punctuation: Node.js, Wi-Fi, CI/CD, not 4.2."""

_START = f"(?<!{_LETTER})"
_ARABIC = f"(?=[وفبكال]){_START}[وف]?(?:[بك]?ال|لل)({_LETTER}{{2,}})"
_HEBREW = (
    f"(?<=[א-ת])(?:(?<={_START}[והבלכ])|(?<={_START}(?:ו[הבלכ]|[שמ]ה|ש[בל])))(?=([א-ת]{{3,}}))"
)
_BULGARIAN = f"{_START}([а-я]{{3,}})(?:[ъя]т|т[аое])(?!{_LETTER})"


def articles(language: str) -> tuple[str, ...]:
    """Patterns that find a word under its attached article. Most are known by their script."""
    return (_ARABIC, _HEBREW, _BULGARIAN) if language == "bg" else (_ARABIC, _HEBREW)

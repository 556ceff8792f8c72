"""The text of a file: decoded, in one normal form, and identified."""

import hashlib
import re
import unicodedata

from . import limits
from .errors import Unreadable


def composed(text: str) -> str:
    """The text in NFC. A run of accents is cut at 30, as sorting one takes quadratic time."""
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return text
    marks = (c for c in set(text) if unicodedata.combining(unicodedata.normalize("NFD", c)[0]))
    if accents := "".join(sorted(marks)):
        text = re.sub(f"([{accents}]{{30}})[{accents}]+", r"\1", text)
    return unicodedata.normalize("NFC", text)


def visible(text: str) -> str:
    """The text without the marks that only say where a line may break."""
    return (
        text
        if text.isascii()
        else text.replace("\xad", "").replace("\u2060", "").replace("\ufeff", "")
    )


def normalise(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Unreadable(f"it is over the limit of {limits.FILE_BYTES // 2**20} MiB")


def decode(data: bytes) -> str:
    check_size(len(data))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable("it is not UTF-8; save it as UTF-8", line) from None


def digest_of(text: str) -> str:
    """The id that git gives this text, so that a revision is compared without being read."""
    data = text.encode(errors="replace")
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()

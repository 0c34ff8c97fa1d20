"""Text without the differences of spelling that should not keep two names or titles apart."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTERS_WITHOUT_PARTS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, plain in _LETTERS_WITHOUT_PARTS.items():
        text = text.replace(letter, plain)
    return text

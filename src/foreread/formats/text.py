"""Plain text out of what publishers put in titles and abstracts: HTML, JATS, LaTeX, garbled accents."""

import html
import re
import unicodedata
from html.entities import html5

from foreread.formats.latex import from_latex, has_latex

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff\ufdd0-\ufdef]"
)
_STRETCH = re.compile(r".{1,200}\S{0,200}")
_MOJIBAKE = re.compile("[ÂÃÄÅÎÏÐÑâ][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘-„†-•…‰‹›€™]")  # UTF-8 once read as Windows-1252
_BLOCKS = "p|div|br|li|ul|ol|h[1-6]|sec|title|abstract|par|list|list-item|conf-loc|city|country"
_INLINE = (
    "a|b|i|u|em|strong|sub|sup|inf|sc|scp|tt|span|font|small|code|italic|bold|underline|monospace|"
    "inline-formula|formula|tex|tex-math|ext-link|uri|math|m[inos]|mrow|msub|msup|mml:[a-z]+|jats:[a-z-]+"
)
_TAG = re.compile(
    rf"""(?:<|&lt;)/?(?:(?P<block>(?:jats:)?(?:{_BLOCKS}))|{_INLINE})"""
    r"""(?: [\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[\w.-]+))* ?/?(?:>|&gt;)""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,30};)")
_ISO_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"  # &lgr; is λ in ACM's older abstracts
_GREEK = {f"{name}gr;": chr(code) for code, name in enumerate(_ISO_GREEK.split(), ord("α"))}
_ENTITIES = html5 | _GREEK | {name[:-3].upper() + "gr;": letter.upper() for name, letter in _GREEK.items()}


def tidy(text: str) -> str:
    """One line with single spaces, composed accents and no control characters."""
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    elif "  " in text:
        text = " ".join(text.split())
    if not text.isascii() and not unicodedata.is_normalized("NFC", text):
        # In stretches, as a long pile of accents takes quadratic time to put in order.
        text = _STRETCH.sub(lambda stretch: unicodedata.normalize("NFC", stretch[0]), text)
    return text.strip()


def plain_text(text: str) -> str:
    """Text without markup. What only looks a little like it, such as "a < b" or "$5", stays."""
    text = tidy(mend_accents(text))
    before = text
    if has_latex(text):
        text = from_latex(text)
    if "<" in text or "&" in text:
        text = _TAG.sub(lambda tag: " " if tag["block"] else "", text)
        text = _ENTITY.sub(_entity, text)
    return text if text is before else tidy(text)


def mend_accents(text: str) -> str:
    """Turn "Ã©" back into "é", where a program has garbled it on the way into the library."""
    if text.isascii() or not _MOJIBAKE.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)


def protect(text: str) -> str:
    """Text for a file, such that `plain_text` gives it back. Hardly any needs changing."""
    text = tidy(text)
    if plain_text(text) == text:
        return text
    return re.sub(r"[&<\\$ÂÃÄÅÎÏÐÑâ]", lambda sign: f"&#{ord(sign[0])};", text)


def _entity(found: re.Match[str]) -> str:
    return html.unescape(found[0]) if found[1][0] == "#" else _ENTITIES.get(found[1], found[0])

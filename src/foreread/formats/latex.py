"""LaTeX to plain text, and back.

Bibliographies hold broken LaTeX: a bare `%`, a lone `$`, half a pair of braces, unknown commands. So the text
is never parsed as a whole. Each accent or symbol is looked up on its own, and everything else stays.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

_DOLLARS = re.compile(r"\$(?<!\\\$)\$?((?:[^$\\]|\\.){1,400}+)\$\$?")
_PARENTHESES = re.compile(r"\\\((.{1,200}?)\\\)")
_SURELY_MATHS = re.compile(r"\\[a-zA-Z]|[_^]")
_FRACTION = re.compile(r"\\[dt]?frac ?(\{[^{}]*\}) ?(\{[^{}]*\})")
_INLINE_SCRIPT = re.compile(r"^(?:\{\})?[_^]|_(?<!\\_)(?=\{?[0-9])")  # Cu$_2$O and $^{13}$C are words
_DEGREE = re.compile(r"\^\{?\\circ\b")
_LETTER = r"(?:[^\W\d_]|\\[ij](?![a-zA-Z]) ?)"
_COMMAND = re.compile(
    rf"""\\(?:
        (?P<accent>[`'^"~=.]|[bcdHkruv](?![a-zA-Z]))\ ?(?P<letter>\{{{_LETTER}?\}}|{_LETTER})
      | url\{{(?P<url>[^{{}}]*)\}}
      | (?:href|begin|end|label|[hv]space|color|textcolor|noopsort)\{{[^{{}}]*\}}
      | (?P<word>[a-zA-Z]+)(?P<space>\ ?)(?=(?P<argument>\{{[^}}])?)
      | (?P<sign>.)
    )""",
    re.VERBOSE,
)
_PART_OF_A_WORD = re.compile(r"[\\À-ÖØ-öø-ſ]?")
_TIE = re.compile(r"~(?<=[\w.,:;})]~)(?=\S)")  # not the tilde of "~50%" or of a home page
_SIGNS = {"-": "", "/": "", "!": "", "@": "", "(": "", ")": ""} | dict.fromkeys("\\,;: ", " ")
_SILENT = (
    "em it bf sc sf sl tt rm cal itshape bfseries scshape upshape normalfont tiny small footnotesize large "
    "Large relax protect noindent xspace left right big Big displaystyle limits"
)
_WORDS = {  # what pylatexenc lacks, or spells in a way that does not suit running text
    **dict.fromkeys(_SILENT.split(), ""),
    **dict.fromkeys(["par", "item", "newline", "thinspace", "quad", "qquad"], " "),
    "textasciicircum": "^",
    "textasciitilde": "~",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textquotedbl": '"',
    "lbrace": "{",
    "rbrace": "}",
    "slash": "/",
    "hyphen": "-",
    "guillemotleft": "«",
    "guillemotright": "»",
}

# While grouping braces and ligatures are dealt with, the characters that commands stand for are kept out of
# the way as Unicode's noncharacters.
_LITERALS = "{}~-`'"
_STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5"
_HIDE = str.maketrans(_LITERALS, _STAND_INS)

_ESCAPES = {sign: "\\" + sign for sign in "#$%&_"} | {
    "\\": r"{\textbackslash}",
    "{": r"{\textbraceleft}",  # BibTeX counts even escaped braces
    "}": r"{\textbraceright}",
    "~": r"{\textasciitilde}",
    "^": r"{\textasciicircum}",
}
_TO_ESCAPE = re.compile(r"[#$%&_\\{}~^]|([-`'])(?=\1)")


def from_latex(source: str) -> str:
    """The text that one line of LaTeX stands for."""
    if "$" in source:
        source = _without_dollars(source)
    commands = "\\" in source
    if commands:
        source = _PARENTHESES.sub(lambda found: _maths(found[1]), source)
        source = _COMMAND.sub(_command, source)
    if "~" in source:
        source = _TIE.sub(" ", source)
    if "-" in source:
        source = source.replace("---", "—").replace("--", "–")
    if "`" in source:
        source = source.replace("``", "“")
    if "'" in source:
        source = source.replace("''", "”")
    source = source.replace("{", "").replace("}", "")
    if commands:
        for stand_in, literal in zip(_STAND_INS, _LITERALS, strict=True):
            source = source.replace(stand_in, literal)
    return source


def has_latex(text: str) -> bool:
    """Whether text that need not be LaTeX surely is: it has maths, an escape or a known command."""
    if "$" in text and _without_dollars(text) != text:
        return True
    return "\\" in text and any(map(_is_known, _COMMAND.finditer(text)))


def to_latex(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: _ESCAPES.get(found[0], found[0] + "{}"), text)


def _without_dollars(source: str) -> str:
    """Unwrap the maths, but leave prices such as "$5 or $10" alone."""
    parts, done, position = [], 0, 0
    while found := _DOLLARS.search(source, position):
        inner, after = found[1], source[found.end() : found.end() + 1]
        if _SURELY_MATHS.search(inner) or (inner == inner.strip() and not after.isdigit()):
            parts += [source[done : found.start()], _maths(inner)]
            done = position = found.end()
        else:
            position = found.end(1)
    return "".join(parts) + source[done:]


def _maths(source: str) -> str:
    source = _FRACTION.sub(r"\1/\2", _DEGREE.sub("°", source.strip()))
    # Braces after each command keep the space that follows a symbol, as in "a \leq b".
    return "{" + re.sub(r"(\\[a-zA-Z]+) (?!\{)", r"\1{} ", _INLINE_SCRIPT.sub("", source)) + "}"


def _is_known(found: re.Match[str]) -> bool:
    if word := found["word"]:
        return bool(found["argument"] or word in _WORDS or _look_up(f"\\{word}") or _takes_argument(word))
    return (found["sign"] or "%") in "%&#("


def _command(found: re.Match[str]) -> str:
    if word := found["word"]:
        text = _WORDS[word] if word in _WORDS else _look_up(f"\\{word}") or None
        if text is None and (found["argument"] or _takes_argument(word)):
            return ""  # \emph and its kind: the argument is the text
        if text is None:
            text = word
        # TeX eats the space after a command. That is meant in "Bj\o rn", and not in "10 \times 10".
        if not _PART_OF_A_WORD.fullmatch(text):
            text += found["space"]
    elif found["accent"]:
        letter = found["letter"].strip("{ }").lstrip("\\")
        text = _look_up(f"\\{found['accent']}{{{letter}}}") if letter else found["accent"]
    elif found["url"]:
        text = found["url"].replace("\\", "")
    else:
        text = _SIGNS.get(found["sign"], found["sign"] or "")
    return text.translate(_HIDE)


@lru_cache(maxsize=4096)
def _look_up(command: str) -> str:
    """The character that pylatexenc knows for a symbol or an accented letter, or nothing."""
    name = command[1:]
    if name.isalpha():
        meaning = getattr(_converter().latex_context.get_macro_spec(name), "simplify_repl", None)
        return meaning if isinstance(meaning, str) and "%" not in meaning else ""
    return unicodedata.normalize("NFC", _converter().latex_to_text(command, latex_context=_grammar()))


@lru_cache(maxsize=4096)
def _takes_argument(word: str) -> bool:
    spec = _grammar().get_macro_spec(word)
    return bool(spec and getattr(spec.args_parser, "argspec", ""))


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


@cache
def _grammar() -> Any:
    from pylatexenc.latexwalker import get_default_latex_context_db

    return get_default_latex_context_db()

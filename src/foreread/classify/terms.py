"""The terms by which texts are compared."""

import re
import threading
import unicodedata
from itertools import pairwise

import Stemmer

STOP_WORDS = frozenset(
    """
    about above across after again against all almost along already also although always am among an and
    another any are around as at be because been before being below between beyond both but by can cannot
    could did do does doing done down due during each either else enough especially et etc even ever every
    few for from further had has have having he hence her here herein hers him his how however ie if in
    into is it its itself just least less many may me might more moreover most much must my namely neither
    no nor not now of off often on once one only onto or other others otherwise our ours out over own per
    perhaps rather same several she should since so some still such than that the their theirs them
    themselves then there thereby therefore these they this those though through throughout thus to
    together too toward towards under until up upon us use used uses using various very via was we well
    were what when where whereas whether which while who whom whose why will with within without would yet
    you your
    """.split()  # noqa: SIM905
)

# A word of two characters or more, or a mark that ends a phrase.
_WORD_OR_MARK = re.compile(r"[^\W_]{2,}|[.,;:!?()\n]")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_thread = threading.local()  # a stemmer must not be shared between threads


def terms(text: str) -> list[str]:
    """Stems and pairs of neighbouring stems, without stop words. No pair spans a stop word or punctuation."""
    if not hasattr(_thread, "stemmer"):
        _thread.stemmer = Stemmer.Stemmer("english", maxCacheSize=100_000)
    words = _WORD_OR_MARK.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower())
    stems: list[str] = _thread.stemmer.stemWords(
        ["" if len(word) == 1 or word in STOP_WORDS or word.isdigit() else word for word in words]
    )
    return [stem for stem in stems if stem] + [f"{a} {b}" for a, b in pairwise(stems) if a and b]

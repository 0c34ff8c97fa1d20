"""Each format's names for the kinds of publication, as CSL item types."""

import re
from functools import lru_cache

# CSL type: the names to write in BibTeX and RIS, then others that exporters use.
_NAMES = {
    "article": "misc GEN generic preprint document",
    "article-journal": "article JOUR journalArticle EJOUR JFULL INPR electronicArticle review ieeeJournals",
    "article-magazine": "article MGZN magazineArticle ieeeMagazines",
    "article-newspaper": "article NEWS newspaperArticle",
    "paper-conference": "inproceedings CONF conference CPAPER conferencePaper conferenceProceedings "
    "ieeeConferences proceedingsArticle",
    "book": "book BOOK mvbook collection proceedings booklet EBOOK EDBOOK editedBook",
    "chapter": "incollection CHAP inbook ECHAP SER bookSection bookChapter",
    "thesis": "phdthesis THES mastersthesis jurthesis dissertation",
    "report": "techreport RPRT manual",
    "manuscript": "unpublished UNPB MANSCPT unpublishedWork",
    "webpage": "online ELEC electronic www url WEB",
    "post-weblog": "online BLOG blogPost",
    "patent": "patent PAT",
    "software": "software COMP computerProgram",
    "dataset": "dataset DATA",
    "standard": "standard STAND",
    "speech": "misc SLIDE presentation",
    "motion_picture": "video VIDEO film MPCT videoRecording",
    "entry-encyclopedia": "inreference ENCYC encyclopediaArticle",
    "personal_communication": "misc PCOMM letter email",
}


def _key(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


_KINDS = {_key(kind): kind for kind in _NAMES} | {
    _key(name): kind for kind, names in reversed(_NAMES.items()) for name in names.split()
}


@lru_cache(maxsize=256)
def kind_named(name: str) -> str:
    return _KINDS.get(_key(name), "article")


def bibtex_type(kind: str) -> str:
    return _NAMES.get(kind, _NAMES["article"]).split()[0]


def ris_type(kind: str) -> str:
    return _NAMES.get(kind, _NAMES["article"]).split()[1]

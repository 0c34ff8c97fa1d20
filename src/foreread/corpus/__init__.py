"""The read-only arrays that every model works on."""

from foreread.corpus.catalogue import Catalogue
from foreread.corpus.corpus import Corpus
from foreread.corpus.histories import Histories

__all__ = ["Catalogue", "Corpus", "Histories"]

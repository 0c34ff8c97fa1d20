"""More readers and papers than the public data sets have, made from theirs. For timing only."""

from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.datasets import WINDOWS, corpus_of
from foreread.arrays import Ints, unit_rows
from foreread.corpus import Catalogue, Corpus, Histories
from foreread.corpus.catalogue import Content


@cache
def real_papers(taxonomy: str) -> Corpus:
    """The papers of all four data sets, without readers."""
    corpora = [corpus_of(name, taxonomy) for name in WINDOWS]
    published = np.concatenate([corpus.catalogue.published for corpus in corpora])
    content = Content.gathered([corpus.content for corpus in corpora], np.arange(len(published)))
    return replace(
        corpora[0], catalogue=_catalogue(corpora[0], published, content), histories=corpora[0].histories[:0]
    )


def simulated(readers: int, reads: int, papers: int | None = None, taxonomy: str = "computing") -> Corpus:
    """Papers beyond the real ones are copies with their vectors disturbed."""
    random, corpus = np.random.default_rng(0), real_papers(taxonomy)
    if papers:
        rows = np.resize(random.permutation(len(corpus.catalogue)), papers)
        content = Content.gathered([corpus.content], rows)
        for start in range(len(corpus.catalogue), papers, 10_000):
            block = content.vectors[start : start + 10_000]
            block[:] = unit_rows(block + 0.03 * random.standard_normal(block.shape, np.float32))
        corpus = replace(corpus, catalogue=_catalogue(corpus, corpus.catalogue.published[rows], content))
    posts = simulated_posts(corpus.concept_table[:, 0], corpus.catalogue.published, readers, reads)
    names = [f"{reader:07}" for reader in range(readers)]
    return replace(corpus, histories=Histories.from_posts(names, *posts, len(corpus.catalogue)))


def simulated_posts(concepts: Ints, published: Ints, readers: int, reads: int) -> tuple[Ints, Ints, Ints]:
    """Readers, papers and days. Each reader has four concepts, and reads a paper within years of its date."""
    random = np.random.default_rng(1)
    by_concept = np.argsort(concepts, kind="stable")
    appetites = random.lognormal(0, 0.8, readers)
    who = np.append(
        np.arange(readers), random.choice(readers, reads - readers, p=appetites / appetites.sum())
    )
    interests = random.choice(concepts, (readers, 4))
    wanted = interests[who, random.choice(4, reads, p=[0.4, 0.3, 0.2, 0.1])]
    first, last = (np.searchsorted(concepts[by_concept], wanted, side) for side in ("left", "right"))
    papers = by_concept[first + ((last - first) * random.random(reads) ** 3).astype(int)]
    end = np.quantile(published, 0.99).astype(int) + 365
    days = np.maximum(published[papers], end - 3000) + random.exponential(500, reads).astype(int)
    return who, papers, np.where(days > end, end - random.integers(365, size=reads), days)


def _catalogue(like: Corpus, published: Ints, content: Content) -> Catalogue:
    ids = np.char.zfill(np.arange(len(published)).astype("S8"), 8)
    return Catalogue(ids, published, np.ones(len(ids), bool), content, like.catalogue.concept_vectors)

"""The peers that foreread is measured against, each with the grid on which it is tuned."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from foreread.arrays import (
    Floats,
    Ints,
    best_columns,
    best_entries,
    rows_of,
    sparse_rows,
    unit_rows,
    unit_sparse_rows,
    with_data,
)
from foreread.corpus import Corpus, Histories
from foreread.corpus.days import YEAR
from foreread.recommend import Scorer
from foreread.recommend.method import unentered_concepts
from foreread.signals.texts import holders_of
from foreread.trees.community import Communities

FOREVER = 1000.0  # a half-life, in years, that forgets nothing


@dataclass
class Baseline(Scorer):
    corpus: Corpus
    grid: ClassVar[dict[str, list[float]]] = {}

    def fading(self, readers: Histories, half_life: float, *, own_clock: bool) -> Floats:
        days = readers.likely_days(self.corpus.catalogue.published)
        now = readers.latest(days)[readers.readers] if own_clock else self.corpus.last_day
        return (0.5 ** ((now - days) / YEAR / half_life)).astype(np.float32)

    def recent_reads(self, half_life: float) -> sparse.csr_array:
        return self.corpus.histories.matrix(self.fading(self.corpus.histories, half_life, own_clock=False))


class AllTimePopular(Baseline):
    def scores(self, readers: Histories) -> Floats:
        return np.tile(self.corpus.popularity.astype(float), (len(readers), 1))


@dataclass
class RecentlyPopular(Baseline):
    half_life: float
    grid: ClassVar = {"half_life": [0.05, 0.1, 0.25, 0.5, 1, 2, 4]}

    def scores(self, readers: Histories) -> Floats:
        return np.tile(self.recent_reads(self.half_life).sum(axis=0), (len(readers), 1))

    def forecast(self, readers: Histories, top: int) -> tuple[Ints, None]:
        return unentered_concepts(
            self.corpus, readers, self.scores(readers[:1]) @ self.corpus.carries, top
        ), None


@dataclass
class CommunityConcepts(Baseline):
    """What the 21 closest readers by concept tree have read."""

    half_life: float
    cap: float  # the most that one reader counts for a concept
    grid: ClassVar = {"half_life": [1, 2, 4, FOREVER], "cap": [1, 3, 1000]}

    def neighbours(self, readers: Histories) -> sparse.csr_array:
        return sparse_rows(
            self.corpus.derived(Communities).neighbours(readers, 21)[0], len(self.corpus.histories)
        )

    def scores(self, readers: Histories) -> Floats:
        return (self.neighbours(readers) @ self.recent_reads(self.half_life)).toarray()

    def forecast(self, readers: Histories, top: int) -> tuple[Ints, None]:
        theirs = (self.recent_reads(self.half_life) @ self.corpus.carries).minimum(self.cap)
        return unentered_concepts(
            self.corpus, readers, (self.neighbours(readers) @ theirs).toarray(), top
        ), None


def _strongest(similarities: sparse.csr_array, count: int) -> sparse.csr_array:
    """Each paper's `count` most similar others."""
    similarities.data[similarities.indices == rows_of(similarities.indptr)] = 0
    return best_entries(similarities, count)


@dataclass
class ItemNeighbours(Baseline):
    """Item-kNN by shrunk cosine (Deshpande and Karypis 2004)."""

    neighbours: int
    shrink: float
    grid: ClassVar = {"neighbours": [25, 100, 400, 1600], "shrink": [0, 100, 1000, 10_000]}

    @cached_property
    def similarities(self) -> sparse.csr_array:
        reads = self.corpus.histories.matrix()
        together = (reads.T @ reads).tocoo()
        lengths = np.sqrt(self.corpus.popularity, dtype=np.float32)
        together.data /= lengths[together.row] * lengths[together.col] + self.shrink
        return _strongest(together.tocsr(), self.neighbours)

    def scores(self, readers: Histories) -> Floats:
        return (readers.matrix() @ self.similarities).toarray()


@dataclass
class RandomWalks(Baseline):
    """RP3β (Paudel et al. 2016)."""

    neighbours: int
    alpha: float
    beta: float
    grid: ClassVar = {"neighbours": [100, 400, 1600], "alpha": [0.1, 0.25, 0.5, 1], "beta": [0, 0.2, 0.5]}

    @cached_property
    def similarities(self) -> sparse.csr_array:
        everyone = self.corpus.histories
        popularity = self.corpus.popularity[everyone.papers].astype(np.float32)
        counts = everyone.counts[everyone.readers].astype(np.float32)
        to_readers = everyone.matrix(popularity**-self.alpha).T
        to_papers = everyone.matrix(counts**-self.alpha * popularity**-self.beta)
        return _strongest((to_readers @ to_papers).tocsr(), self.neighbours)

    def scores(self, readers: Histories) -> Floats:
        return (readers.matrix() @ self.similarities).toarray()


@dataclass
class AlternatingLeastSquares(Baseline):
    factors: int
    regularization: float
    confidence: float
    grid: ClassVar = {"factors": [8, 32, 96], "regularization": [3, 30, 100, 300], "confidence": [1, 5, 20]}

    @cached_property
    def model(self):
        from implicit.cpu.als import AlternatingLeastSquares
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, "blas"):
            model = AlternatingLeastSquares(
                self.factors, self.regularization, self.confidence, random_state=0
            )
            model.fit(sparse.csr_matrix(self.corpus.histories.matrix()), show_progress=False)
        return model

    def scores(self, readers: Histories) -> Floats:
        return self.model.user_factors[self.corpus.rows_of(readers)] @ self.model.item_factors.T


def _vectors(corpus: Corpus) -> Floats:
    return corpus.content.vectors.astype(np.float32)


@dataclass
class ClosestReaders(Baseline):
    """The papers of the closest readers by mean embedding, recent reads weighted up."""

    neighbours: int
    half_life: float
    profile_half_life: float
    grid: ClassVar = {
        "neighbours": [30, 100, 300, 1000],
        "half_life": [0.1, 0.5, 1, 2, 4],
        "profile_half_life": [1, FOREVER],
    }

    def profiles(self, readers: Histories) -> Floats:
        weights = self.fading(readers, self.profile_half_life, own_clock=True)
        return unit_rows(readers.matrix(weights) @ self.corpus.derived(_vectors))

    @cached_property
    def everyone(self) -> tuple[Floats, sparse.csr_array]:
        return self.profiles(self.corpus.histories), self.recent_reads(self.half_life)

    def scores(self, readers: Histories) -> Floats:
        profiles, reads = self.everyone
        cosines = self.profiles(readers) @ profiles.T
        cosines[np.arange(len(readers)), self.corpus.rows_of(readers)] = -np.inf
        closest, weights = best_columns(cosines, self.neighbours)
        return (sparse_rows(closest, len(profiles), weights) @ reads).toarray()


@dataclass
class MeanEmbedding(Baseline):
    """As zotero-arxiv-daily: the n-th newest paper weighs 1 / (1 + log10 n). Or else by a half-life."""

    half_life: float
    grid: ClassVar = {"half_life": [0, 0.5, 1, 2, 4, FOREVER]}

    def scores(self, readers: Histories) -> Floats:
        if self.half_life:
            weights = self.fading(readers, self.half_life, own_clock=True)
        else:
            order = np.lexsort((-readers.likely_days(self.corpus.catalogue.published), readers.readers))
            places = np.argsort(order) - readers.ends[readers.readers] + 1
            weights = (1 / (1 + np.log10(places))).astype(np.float32)
        vectors = self.corpus.derived(_vectors)
        return readers.shares(weights) @ vectors @ vectors.T


class OneClassifierEach(Baseline):
    """A classifier for each reader: their papers against the other known ones."""

    def fit(self, papers: Ints):
        raise NotImplementedError

    def scores(self, readers: Histories) -> Floats:
        return np.array([self.fit(readers.of(reader)) for reader in range(len(readers))])


def _tfidf(corpus: Corpus, vocabulary: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Stems and pairs that are in 2 papers to 10% of them, the commonest first: all rows, and the known."""
    terms, size = corpus.content.terms, corpus.known.sum()
    holders = holders_of(terms, corpus.known)
    usable = np.flatnonzero((holders >= 2) & (holders <= 0.1 * size))
    kept = np.sort(usable[np.argsort(-holders[usable], kind="stable")[:vocabulary]])
    terms, weights = terms[:, kept], 1 + np.log((1 + size) / (1 + holders[kept]))
    rows = unit_sparse_rows(with_data(terms, terms.data * weights[terms.indices]))
    return rows, rows[np.flatnonzero(corpus.known)]


@dataclass
class SupportVectors(OneClassifierEach):
    """A linear SVM on TF-IDF, as arxiv-sanity ranks."""

    c: float
    vocabulary: int
    grid: ClassVar = {"c": [0.01, 0.1, 1, 10], "vocabulary": [20_000]}

    def fit(self, papers: Ints) -> Floats:
        from sklearn.svm import LinearSVC

        rows, known_rows = self.corpus.derived(_tfidf, self.vocabulary)
        held = np.isin(np.flatnonzero(self.corpus.known), papers)
        return (
            rows
            @ LinearSVC(C=self.c, class_weight="balanced", dual=True, random_state=0)
            .fit(known_rows, held)
            .coef_[0]
        )


class SupportVectorsOnAllTerms(SupportVectors):
    """The same without arxiv-sanity's cap on the vocabulary."""

    grid: ClassVar = SupportVectors.grid | {"vocabulary": [10_000_000]}


@dataclass
class LogisticEmbeddings(OneClassifierEach):
    """Logistic regression on embeddings against 5,000 random papers, as Scholar Inbox ranks."""

    c: float
    grid: ClassVar = {"c": [0.01, 0.1, 1, 10, 100]}

    def fit(self, papers: Ints) -> Floats:
        from sklearn.linear_model import LogisticRegression

        others = np.random.default_rng(0).permutation(np.setdiff1d(np.flatnonzero(self.corpus.known), papers))
        rows = np.concatenate([papers, others[:5000]])
        vectors = self.corpus.derived(_vectors)
        model = LogisticRegression(C=self.c, class_weight="balanced", max_iter=300)
        return vectors @ model.fit(vectors[rows], np.arange(len(rows)) < len(papers)).coef_[0]


TEXT_BASELINES = {
    "SVM": SupportVectors,
    "SVM on all terms": SupportVectorsOnAllTerms,
    "logistic": LogisticEmbeddings,
    "mean embedding": MeanEmbedding,
}
BASELINES = {
    "all-time popular": AllTimePopular,
    "recently popular": RecentlyPopular,
    "item-kNN": ItemNeighbours,
    "RP3β": RandomWalks,
    "ALS": AlternatingLeastSquares,
    "closest readers": ClosestReaders,
    **TEXT_BASELINES,
}
FORECAST_BASELINES = {"popular concepts": RecentlyPopular, "closest readers' concepts": CommunityConcepts}

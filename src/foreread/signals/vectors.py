"""A unit vector for each paper, in eight bits a dimension.

Every list reads all of them, so their size is its time. Rounding moves a cosine by about 0.001.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numkong
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from foreread.arrays import ROWS_AT_ONCE, Floats, Ints, lengths, used_columns
from foreread.batches import slices

_GATHERING = 3  # what a row costs when it is picked out, against reading all in order


@dataclass(frozen=True)
class Vectors:
    codes: NDArray[np.int8]
    scales: Floats  # give each row of codes unit length

    @classmethod
    def of(cls, directions: Callable[[slice], Floats], count: int) -> Self:
        """From `directions(rows)`, a few rows at a time, so that the whole is never held in 32 bits."""
        parts = [_rounded(directions(rows)) for rows in slices(count, ROWS_AT_ONCE)]
        return cls(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def __getitem__(self, papers: Ints | slice) -> Floats:
        return np.asarray(self.codes[papers] * self.scales[papers][..., None])

    def sums(self, weights: sparse.csr_array) -> Floats:
        """For each row of weights on papers, the weighted sum of their vectors."""
        papers, weights = used_columns(weights)
        if len(papers) <= ROWS_AT_ONCE:
            return np.asarray(weights @ self[papers])
        by_paper, parts = weights.tocsc(), slices(len(papers), ROWS_AT_ONCE)
        return np.asarray(sum(by_paper[:, part] @ self[papers[part]] for part in parts))

    def products(self, queries: Floats, papers: Ints) -> Floats:
        """Queries × those papers. The sums are of whole numbers, so no batch or processor changes them."""
        codes, scales = _rounded(queries)
        if not codes.size or not len(papers):
            return np.zeros((len(queries), len(papers)), np.float32)
        if _GATHERING * len(papers) < len(self.codes):
            whole = _dots(self.codes.take(papers, axis=0), codes)
        else:
            whole = _dots(self.codes, codes).take(papers, axis=0)
        products = whole.T.astype(np.float32, order="C")
        products *= self.scales.take(papers)
        products *= (scales * lengths(queries))[:, None]
        return products


def _rounded(vectors: Floats) -> tuple[NDArray[np.int8], Floats]:
    greatest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-30)
    codes = np.rint(vectors / greatest * 127).astype(np.float32, copy=False)
    return codes.astype(np.int8, order="C"), 1 / np.maximum(lengths(codes), 1)


def _dots(rows: NDArray[np.int8], queries: NDArray[np.int8]) -> Ints:
    return np.asarray(numkong.dots_packed(rows, numkong.dots_pack(queries, dtype="int8")))

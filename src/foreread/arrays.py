"""Array types, and the few operations on rows that several models need."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

NOTHING = -1  # pads a row of indices that has run out


def rows_of(ends: Ints) -> Ints:
    """The row of each entry, given a sparse matrix's row ends."""
    return np.repeat(np.arange(len(ends) - 1), np.diff(ends))


def ends_of(counts: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def sparse_rows(columns: Ints, width: int, values: Floats | None = None) -> sparse.csr_array:
    """Padded rows of column indices as a sparse matrix, of ones unless `values` are given."""
    present = columns != NOTHING
    data = np.ones(present.sum(), np.float32) if values is None else values[present]
    ends = ends_of(present.sum(axis=1)).astype(np.int32)
    return sparse.csr_array((data, columns[present].astype(np.int32), ends), shape=(len(columns), width))


def with_data(matrix: sparse.csr_array, data: Floats) -> sparse.csr_array:
    """The same entries with other values."""
    changed = copy.copy(matrix)  # a new matrix would check its indices all over again
    changed.data = data
    return changed


def ones_at(matrix: sparse.csr_array) -> sparse.csr_array:
    return with_data(matrix, np.ones(matrix.nnz, np.float32))


def unit_rows(vectors: Floats, *, in_place: bool = False) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(
        np.divide(vectors, np.maximum(lengths, 1e-12)[..., None], out=vectors if in_place else None)
    )


def unit_sparse_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(with_data(matrix, matrix.data**2).sum(axis=1))
    return with_data(matrix, matrix.data / np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr)))


def best_columns(scores: Floats, top: int) -> tuple[Ints, Floats]:
    """Each row's `top` highest columns and their scores, ties by column. Minus infinity is never chosen."""
    count, width = scores.shape
    bar = np.full((count, 1), np.finfo(scores.dtype).min)
    if top < width:
        bar = np.maximum(bar, np.partition(scores, width - top, axis=1)[:, width - top, None])
    chosen = np.flatnonzero(scores >= bar)
    row, column = np.divmod(chosen, max(width, 1))
    return best_in_rows(row, column, scores[row, column], count, top)


def best_in_rows(row: Ints, column: Ints, value: Floats, count: int, top: int) -> tuple[Ints, Floats]:
    """The same for the entries of `count` rows, given in the order of row and then column."""
    columns, values = np.full((count, top), NOTHING), np.full((count, top), -np.inf, value.dtype)
    order = np.lexsort((-value, row))
    place = np.arange(len(row)) - np.searchsorted(row, row)
    kept = place < top
    columns[row[kept], place[kept]] = column[order][kept]
    values[row[kept], place[kept]] = value[order][kept]
    return columns, values


def best_entries(matrix: sparse.csr_array, top: int) -> sparse.csr_array:
    """The matrix with only each row's `top` greatest positive entries, and any that tie with the last."""
    bars = np.zeros(matrix.shape[0], matrix.dtype)
    for row in np.flatnonzero(np.diff(matrix.indptr) > top):
        bars[row] = np.partition(matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]], -top)[-top]
    kept = np.flatnonzero((matrix.data >= np.repeat(bars, np.diff(matrix.indptr))) & (matrix.data > 0))
    ends = np.searchsorted(kept, matrix.indptr).astype(matrix.indices.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], ends), shape=matrix.shape)

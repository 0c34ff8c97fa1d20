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
ROWS_AT_ONCE = 20_000  # of a table with a row for each paper, where a whole copy would be too large
_GROUPS_FOR_A_PLACE = 16


def rows_of(ends: Ints) -> Ints:
    """The row of each entry, given a sparse matrix's row ends."""
    return np.arange(len(ends) - 1).repeat(ends[1:] - ends[:-1])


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


def used_columns(matrix: sparse.csr_array) -> tuple[Ints, sparse.csr_array]:
    """The columns that have entries, and the matrix of those alone."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    entries = matrix.data, columns.astype(matrix.indices.dtype), matrix.indptr
    return used, sparse.csr_array(entries, shape=(matrix.shape[0], len(used)))


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))


def unit_rows(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(lengths(vectors), 1e-12)[..., None])


def row_totals(values: Floats, ends: Ints) -> Floats:
    """For each entry of a sparse matrix, the sum of the values in its row."""
    counts = ends[1:] - ends[:-1]
    return np.add.reduceat(values, ends[:-1][counts > 0]).repeat(counts[counts > 0])


def unit_sparse_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    squares = row_totals(matrix.data**2, matrix.indptr)
    return with_data(matrix, matrix.data / np.sqrt(np.maximum(squares, 1e-24)))


def best_columns(scores: Floats, top: int) -> tuple[Ints, Floats]:
    """Each row's `top` highest columns and their scores, ties by column. Minus infinity is never chosen."""
    count, width = scores.shape
    bar = np.full((count, 1), np.finfo(scores.dtype).min)
    if top < width:
        # The top-th among the best of many groups is nearly as high as the top-th of all, and far cheaper.
        groups = min(width, _GROUPS_FOR_A_PLACE * top)
        peaks = scores[:, : width - width % groups].reshape(count, width // groups, groups).max(axis=1)
        bar = np.maximum(bar, np.partition(peaks, groups - top, axis=1)[:, groups - top, None])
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

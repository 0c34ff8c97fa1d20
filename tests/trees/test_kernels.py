from foreread.trees import kernels


def test_a_kernel_runs_where_numba_cannot_cache_it():
    # Without a source file Numba finds no folder, as in a read-only install for a user who has no home.
    assert kernels.compiled(eval("lambda number: number + 1"))(1) == 2

import numpy  # noqa: F401
from threadpoolctl import threadpool_info

from foreread.batches import one_blas_thread


def threads():
    return [library["num_threads"] for library in threadpool_info()]


def test_limits_that_overlap_leave_the_users_threads_as_they_were():
    before, first, second = threads(), one_blas_thread(), one_blas_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert 1 in threads() or not before
    second.__exit__(None, None, None)
    assert threads() == before

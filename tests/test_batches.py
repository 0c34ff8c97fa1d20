from concurrent.futures import ThreadPoolExecutor

import numpy  # noqa: F401
from threadpoolctl import threadpool_info

from foreread.batches import one_blas_thread


def threads():
    return [library["num_threads"] for library in threadpool_info()]


def test_limits_that_overlap_leave_the_users_threads_as_they_were():
    before, first, second = threads(), one_blas_thread(), one_blas_thread()
    with ThreadPoolExecutor(1) as other:
        first.__enter__()
        other.submit(second.__enter__).result()
        first.__exit__(None, None, None)
        assert 1 in threads() or not before
        other.submit(second.__exit__, None, None, None).result()
    assert threads() == before


def test_the_limit_holds_on_whichever_thread_asks():
    limited = one_blas_thread()(threads)
    with ThreadPoolExecutor(1) as other:
        assert limited() == other.submit(limited).result() == limited()

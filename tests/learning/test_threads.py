from concurrent.futures import ThreadPoolExecutor

import pytest
import sklearn.neighbors  # noqa: F401 (loads BLAS and OpenMP)
from threadpoolctl import threadpool_info, threadpool_limits

from rocviz.learning.threads import one_thread


def limits():
    return {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}


@pytest.fixture
def before():
    if set(limits().values()) == {1}:
        pytest.skip("BLAS and OpenMP have one thread already")
    return limits()


def test_limits_come_back_after_a_fit_that_fails(before):
    with pytest.raises(ZeroDivisionError), one_thread():
        assert set(limits().values()) == {1}
        raise ZeroDivisionError
    assert limits() == before
    with threadpool_limits(1):  # and the caller can still set them
        assert set(limits().values()) == {1}


def test_overlapping_fits_stay_limited_until_the_last_ends(before):
    early, late = one_thread(), one_thread()
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        first.submit(early.__enter__).result()
        second.submit(late.__enter__).result()
        first.submit(early.__exit__, None, None, None).result()
        during = second.submit(limits).result()
        second.submit(late.__exit__, None, None, None).result()
        assert set(during.values()) == {1}
        assert first.submit(limits).result() == second.submit(limits).result() == before

"""Fitting on one thread: on several, k-nearest neighbours can break ties otherwise."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

# Some BLAS have one limit for the whole process, which only the thread that set it may restore.
# So a thread of its own holds that limit from the first fit's start to the last one's end.
_KEEPER = ThreadPoolExecutor(1, "rocviz-thread-limit")
_held = ExitStack()
_fits = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS and OpenMP, and restore them after. Import scikit-learn first: it loads them."""
    _KEEPER.submit(_count_fits, 1).result()
    try:
        with _pools().limit(limits=1):  # for the limits that each thread has to itself
            yield
    finally:
        _KEEPER.submit(_count_fits, -1).result()


def _count_fits(change: int) -> None:
    global _fits
    if _fits == 0:
        _held.enter_context(_pools().limit(limits=1))
    _fits += change
    if _fits == 0:
        _held.close()


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()

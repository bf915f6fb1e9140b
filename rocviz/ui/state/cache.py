"""Results kept by the identity of their inputs, so that large data is never hashed."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """The `size` most recently used results. Visitors who ask at once share one computation."""

    def __init__(self, size: int) -> None:
        self._lock = Lock()
        self._slot: Callable[[Hashable], tuple[Lock, list[Any]]] = lru_cache(size)(
            lambda _key: (Lock(), [])
        )

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            lock, results = self._slot(key)
        with lock:
            if not results:
                results.append(compute())
            result: T = results[0]
        return result


def remembered(owner: object, key: Hashable, compute: Callable[[], T]) -> T:
    """`compute()`, kept among `owner`'s recent results, and freed with `owner`."""
    memo: Memo = vars(owner).get("_memo") or vars(owner).setdefault("_memo", Memo(32))
    return memo.get(key, compute)

"""Attributes that are worked out on first use."""

from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class lazy(Generic[T]):
    """Like `cached_property`, which on Python 3.11 makes all instances queue for one lock.

    Threads that ask the same instance at once share one computation.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__
        # Kept off the instance, which must stay fit to pickle.
        self._locks: WeakValueDictionary[int, Any] = WeakValueDictionary()
        self._guard = RLock()

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        known: dict[str, T] = vars(instance)
        if self._name in known:
            return known[self._name]
        with self._guard:
            lock = self._locks.setdefault(id(instance), RLock())
        with lock:
            if self._name not in known:
                known[self._name] = self._compute(instance)
            return known[self._name]

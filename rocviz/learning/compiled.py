"""Compiling loops with numba."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")

# Without numba's reference counting, slices are free and compiling is quicker. The price is that
# a loop cannot allocate: its caller passes in every array.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call, and keep the machine code on disk where a folder is writable."""
    try:
        return cast(Callable[P, R], numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # a read-only installation and home
        return cast(Callable[P, R], numba.njit(**_OPTIONS)(function))


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """For a function that only compiled code calls, and that is cached as part of its caller."""
    return cast(Callable[P, R], numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))

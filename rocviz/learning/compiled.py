"""Compiling loops with numba. Every use of its private options is here."""

import logging
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def _if_known(**private: bool) -> dict[str, bool]:
    """Numba would refuse an unknown option only at the first call, in the middle of a fit."""
    try:
        from numba.core.cpu import CPUTargetOptions

        for name in private:
            getattr(CPUTargetOptions, name)
    except Exception as error:
        logging.getLogger(__name__).warning("Trees are slower, since numba has changed: %r", error)
        return {}
    return private


# Without numba's reference counting, slices are free and compiling is quicker. The price is that
# a loop cannot allocate: its caller passes in every array.
_OPTIONS = {"nogil": True, "error_model": "numpy", **_if_known(_nrt=False, no_cfunc_wrapper=True)}
_INNER_OPTIONS = _OPTIONS | _if_known(no_cpython_wrapper=True)


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first call, and keep the machine code on disk where a folder is writable."""
    try:
        return cast(Callable[P, R], numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # a read-only installation and home
        return cast(Callable[P, R], numba.njit(**_OPTIONS)(function))


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """For a function that only compiled code calls, and that is cached as part of its caller."""
    return cast(Callable[P, R], numba.njit(**_INNER_OPTIONS)(function))

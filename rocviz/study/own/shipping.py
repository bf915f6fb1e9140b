"""A caller's code, packed for workers, and a digest that changes whenever that code does."""

import hashlib
import inspect
import io
import sys
import threading
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

_CACHED = type(cache(len))
_REGISTERING = threading.Lock()
_CLASS_BOOKKEEPING = ("__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "_abc_impl")


def packed(value: object) -> bytes:
    """A pickle that holds the caller's functions and classes as they are now, in memory.

    Only installed libraries go by name. A worker may lack the caller's own modules, or hold an
    older version of them.
    """
    return _Packer.bytes_of(value)


def fingerprint(value: object) -> str:
    """Equal for equal code and values, also in a new process or another notebook cell."""
    return hashlib.sha256(_Digester.bytes_of(value)).hexdigest()[:16]


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Registers each of the caller's modules with cloudpickle on meeting it."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._registered: list[ModuleType] = []

    @classmethod
    def bytes_of(cls, value: object) -> bytes:
        packer = cls(file := io.BytesIO())
        with _REGISTERING:
            try:
                packer.dump(value)
            finally:
                for module in packer._registered:
                    cloudpickle.unregister_pickle_by_value(module)
        return file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CACHED) and not _comes_installed(value.__wrapped__):
            return _cached, (value.__wrapped__, value.cache_parameters())  # or it would go by name
        package = _package_of(value)
        known = cloudpickle.list_registry_pickle_by_value()
        if package and package.__name__ not in known and not _is_installed(package):
            cloudpickle.register_pickle_by_value(package)
            self._registered.append(package)
        recipe = super().reducer_override(value)
        is_class = isinstance(value, type) and recipe is not NotImplemented
        return _as_new_class(*recipe) if is_class else recipe


class _Digester(_Packer):
    """Leaves out what differs between sessions: file names, line numbers and the order of sets."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._classes: dict[type, int] = {}

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            code = value.replace(co_filename="", co_firstlineno=1, co_linetable=b"")
            names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
            counts = code.co_argcount, code.co_kwonlyargcount, code.co_flags
            return [code.co_code, code.co_consts, code.co_exceptiontable, names, counts]
        if type(value) in (set, frozenset):
            return [type(value).__name__, sorted(value, key=repr)]
        if isinstance(value, type | FunctionType | ModuleType):
            return self._definition(value)
        return None

    def _definition(self, value: Any) -> Any:
        name = getattr(value, "__qualname__", value.__name__)
        if _comes_installed(value) and "<" not in name:
            version = str(getattr(_package_of(value), "__version__", ""))
            return f"{getattr(value, '__module__', '')}.{name} {version}"
        if not isinstance(value, type):
            return None
        if value in self._classes:
            return self._classes[value]
        # By its members alone, without what Python caches on a class as it is used.
        self._classes[value] = len(self._classes)
        members = {key: item for key, item in vars(value).items() if key not in _CLASS_BOOKKEEPING}
        return [name, value.__bases__, members]


def _as_new_class(build: Any, arguments: tuple[Any, ...], *rest: Any) -> tuple[Any, ...]:
    """With its id, a class that is loaded in the caller's process overwrites the caller's own.

    Its methods would then keep the globals of that moment. Dask's threaded workers load it there.
    """
    bound = inspect.signature(build).bind(*arguments)
    if "class_tracker_id" in bound.arguments:
        bound.arguments["class_tracker_id"] = None
    return build, bound.args, *rest


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)


def _comes_installed(value: object) -> bool:
    return (package := _package_of(value)) is not None and _is_installed(package)


def _package_of(value: object) -> ModuleType | None:
    """The top-level package that a function, a class or a module belongs to."""
    if not isinstance(value, type | FunctionType | ModuleType):
        return None
    name = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return sys.modules.get(str(name).partition(".")[0])


def _is_installed(package: ModuleType) -> bool:
    name = package.__name__
    if name == "__main__":
        return False
    if name == "rocviz" or name in sys.stdlib_module_names:
        return True
    places = [*getattr(package, "__path__", ()), getattr(package, "__file__", None)]
    return any(_holds_distributions(Path(place).parent) for place in places if place)


@cache
def _holds_distributions(folder: Path) -> bool:
    return any(folder.glob("*.dist-info"))

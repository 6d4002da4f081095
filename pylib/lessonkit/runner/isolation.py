"""Undoes what a run did to the interpreter, so that the same code gives the same output in any click order."""

import builtins
import gc
import linecache
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

_machinery: Any = sys.modules["_frozen_importlib"]
_perf_counter = time.perf_counter
_ABSENT = object()

# Where the standard library keeps what it has read from files.
_FILE_CACHES = {"filecmp": "_cache", "gettext": "_translations", "zipimport": "_zip_directory_cache"}


def _forget_files() -> None:
    """The next run must open a file itself, or the build would not see that its result depends on that file."""
    for name in [name for name in linecache.cache if not name.startswith("<")]:  # cells are in no file
        del linecache.cache[name]
    for module, cache in _FILE_CACHES.items():
        getattr(sys.modules.get(module), cache, {}).clear()


def _origin(module: object) -> str:
    names = vars(module) if isinstance(module, ModuleType) else {}
    return str(names.get("__file__") or next(iter(names.get("__path__") or ()), ""))


class Isolation:
    """Remembers each library module as it was just after its import, and puts it back that way.

    Modules from `disposable` folders (the course's, the learner's) are imported afresh instead, which also undoes
    changes made inside their arrays and classes. Those in the folder `packages` are left alone: they keep state
    anywhere, so web/python/checkpoints.ts puts the whole memory back for them.
    """

    def __init__(self, disposable: tuple[str, ...], packages: str, adapters: dict[str, Callable[[Any], None]]) -> None:
        """An adapter changes its module for good, just after the import."""
        self._disposable, self._packages = disposable, packages
        self._left_alone: set[str] = set()
        self.on_package_module: Callable[[str], None] = lambda name: None
        self._pristine: dict[str, tuple[ModuleType, dict[str, Any]]] = {}
        self._lists: list[tuple[Any, Any]] = [(items, items.copy()) for items in (sys.path, sys.argv)]
        self._finders = sys.meta_path.copy()
        self._environment = dict(os.environ)
        self._recursion_limit = sys.getrecursionlimit()
        self._find_and_load = _machinery._find_and_load
        self._adapters = adapters.copy()
        self._importing: list[str] = []
        self._new_libraries: list[str] = []
        self.import_seconds = 0.0  # spent on libraries
        # The one function that every first import of a module goes through, whoever asks and however.
        _machinery._find_and_load = self._import
        for name in adapters.keys() & sys.modules.keys():
            self._adapters.pop(name)(sys.modules[name])
        self._remember_new_modules()
        self.take_new_libraries()

    def close(self) -> None:
        _machinery._find_and_load = self._find_and_load

    def _import(self, name: str, *arguments: Any) -> Any:
        if name in sys.modules:
            return self._find_and_load(name, *arguments)
        started, seconds_before = _perf_counter(), self.import_seconds
        finders = sys.meta_path.copy()
        self._importing.append(name)
        try:
            module = self._find_and_load(name, *arguments)
            if name in self._adapters:
                self._adapters.pop(name)(module)
            if name in sys.modules and self._is_package(name):
                self.on_package_module(name)
            if self.is_importing_library():
                self.import_seconds = seconds_before + _perf_counter() - started
                # It will not be imported again, so a finder that it has added must stay: `six.moves` needs one.
                self._finders += [new for new in sys.meta_path if new not in [*finders, *self._finders]]
            return module
        finally:
            self._importing.pop()
            if not self._importing:
                self._remember_new_modules()

    def is_importing_library(self) -> bool:
        return any(name in sys.modules and not self._is_disposable(name) for name in self._importing[-1:])

    def take_new_libraries(self) -> list[str]:
        """The library modules that were imported since the last call."""
        names, self._new_libraries = self._new_libraries, []
        return names

    def _remember_new_modules(self) -> None:
        names = [name for name in self._unknown() if not self._is_disposable(name)]
        self._new_libraries += names
        self._left_alone.update(name for name in names if self._is_package(name))
        names = [name for name in names if name not in self._left_alone]
        for name in names:
            module = sys.modules[name]
            self._pristine[name] = module, dict(vars(module))
        for name in names:  # importing a.b also gives a the attribute b
            parent, _, child = name.rpartition(".")
            if parent in self._pristine and vars(self._pristine[parent][0]).get(child) is sys.modules[name]:
                self._pristine[parent][1][child] = sys.modules[name]

    def _unknown(self) -> list[str]:
        return [name for name in sys.modules if name not in self._pristine and name not in self._left_alone]

    def _is_package(self, name: str) -> bool:
        return _origin(sys.modules.get(name.partition(".")[0])).startswith(self._packages)

    def _is_disposable(self, name: str) -> bool:
        module = sys.modules[name]
        if self._is_package(name):
            return False
        # logging keeps its state inside objects, among it the stream of the run that first used it.
        # Importing `this` prints, and should do so each time.
        if name.partition(".")[0] in ("__main__", "logging", "this") or not isinstance(module, ModuleType):
            return True
        return _origin(module).startswith(self._disposable)

    def restore_libraries(self) -> None:
        builtins.__dict__.update(self._pristine["builtins"][1])  # first, since the lines below use them
        for name, (module, pristine) in self._pristine.items():
            sys.modules[name] = module
            current = vars(module)
            with suppress(Exception):  # comparing an array that took a function's place
                if current == pristine:
                    continue
            for added in current.keys() - pristine.keys():
                del current[added]
            current.update(pristine)

    def set_aside(self) -> Callable[[], None]:
        """Restore the libraries for a while. Returns the function that makes the run's changes again."""
        changed = {"builtins": builtins.__dict__.copy()}
        builtins.__dict__.update(self._pristine["builtins"][1])
        replaced = {}
        for name, (module, pristine) in self._pristine.items():
            if sys.modules.get(name) is not module:
                replaced[name] = sys.modules.get(name, _ABSENT)
            with suppress(Exception):
                if vars(module) == pristine:
                    continue
            changed.setdefault(name, vars(module).copy())
        changes: list[tuple[dict[str, Any], dict[str, Any]]] = [(sys.modules, replaced)]
        for name, theirs in changed.items():
            module, pristine = self._pristine[name]
            values = {key: theirs.get(key, _ABSENT) for key in theirs | pristine}
            changes.append((vars(module), {k: v for k, v in values.items() if v is not pristine.get(k, _ABSENT)}))
        self.restore_libraries()

        def put_back() -> None:
            for names, values in changes:
                names.update(values)
                for absent in [key for key in values if values[key] is _ABSENT]:
                    del names[absent]

        return put_back

    def restore(self) -> list[str]:
        """Put everything back, and return the names of the modules that were thrown away."""
        self.restore_libraries()
        sys.setrecursionlimit(self._recursion_limit)
        gc.enable()
        sys.set_int_max_str_digits(sys.int_info.default_max_str_digits)
        if tracemalloc := sys.modules.get("_tracemalloc"):
            tracemalloc.stop()
        _forget_files()
        for items, pristine in [*self._lists, (sys.meta_path, self._finders)]:
            items[:] = pristine
        if os.environ != self._environment:
            os.environ.clear()
            os.environ.update(self._environment)
        dropped = [name for name in self._unknown() if name != "__main__"]
        for name in dropped:
            del sys.modules[name]
        return dropped

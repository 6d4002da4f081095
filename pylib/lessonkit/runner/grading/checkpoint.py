"""Remembers what a namespace's objects hold, so that several programs can each start from the same state."""

import copy
import io
import random
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from lessonkit.runner.protocol import MODULES
from lessonkit.runner.values import is_a, is_frame

_FIXED = (int, float, complex, str, bytes, range, type(None), np.generic)
# How to read an object's contents, and how to put them back.
Access = tuple[Callable[[], Any], Callable[[Any], object]]


def is_course_module(value: object) -> bool:
    return isinstance(value, ModuleType) and str(vars(value).get("__file__")).startswith(MODULES)


def _refill(container: Any, contents: Any) -> None:
    container.clear()
    if isinstance(container, dict):
        dict.update(container, contents)  # a Counter's own would count the pairs
    else:
        (container.update if isinstance(container, set) else container.extend)(contents)


def _members(owner: type) -> list[tuple[str, Any]]:
    """Without the note that `copy` leaves on a class."""
    return [(name, member) for name, member in vars(owner).items() if name != "__slotnames__"]


def _reset_class(owner: type, members: list[tuple[str, Any]]) -> None:
    for name in vars(owner).keys() - dict(members).keys():
        delattr(owner, name)
    for name, member in members:
        if vars(owner).get(name) is not member:
            setattr(owner, name, member)


def _access(value: Any) -> Access | None:
    generators: Any = sys.modules.get("numpy.random")
    if isinstance(value, np.ndarray) and value.flags.writeable:
        return value.copy, lambda saved: np.copyto(value, saved.reshape(value.shape))
    if isinstance(value, dict):
        return lambda: list(value.items()), lambda saved: _refill(value, saved)
    if isinstance(value, list | set | deque | bytearray):
        return lambda: list(value), lambda saved: _refill(value, saved)
    if isinstance(value, type) and value.__module__ == "__main__":
        return lambda: _members(value), lambda saved: _reset_class(value, saved)
    if is_frame(value):  # its data lies in compiled objects
        return value.copy, lambda saved: _refill(vars(value), vars(saved.copy()).items())
    if isinstance(value, CellType):
        return lambda: [value.cell_contents], lambda saved: setattr(value, "cell_contents", saved[0])
    if isinstance(value, random.Random):
        return value.getstate, value.setstate
    if generators and isinstance(value, generators.Generator | generators.RandomState):
        bits = value._bit_generator
        return lambda: bits.state, lambda saved: setattr(bits, "state", saved)
    return None


def _same(now: Any, saved: Any) -> bool:
    if now is saved:
        return True
    if isinstance(now, np.ndarray) and isinstance(saved, np.ndarray):
        return now.shape == saved.shape and now.tobytes() == saved.tobytes()
    if is_frame(now):
        return bool(now.equals(saved))
    if isinstance(now, dict) and isinstance(saved, dict):
        return _same(list(now.items()), list(saved.items()))
    if isinstance(now, list | tuple) and isinstance(saved, list | tuple):
        return len(now) == len(saved) and all(map(_same, now, saved))
    return isinstance(now, _FIXED) and isinstance(saved, _FIXED) and bool(now == saved)


class Checkpoint:
    """Covers all that can be reached from `roots`. Of a course's modules, that is the `attributes` named."""

    def __init__(self, roots: Iterable[object], attributes: Collection[str] = ()) -> None:
        self.complete = True  # false if there is something that cannot be wound back, such as an iterator
        self._saved: list[tuple[Access, Any]] = []
        seen: dict[int, object] = {}
        waiting = list(roots)
        while waiting:
            if isinstance(value := waiting.pop(), _FIXED) or id(value) in seen:
                continue
            seen[id(value)] = value
            if access := _access(value):
                with suppress(ValueError, NotImplementedError):  # an empty closure cell; the system's random numbers
                    self._saved.append((access, saved := access[0]()))
                    waiting += saved if isinstance(saved, list) else ()
            waiting += self._parts(value, attributes)

    def _parts(self, value: Any, attributes: Collection[str]) -> Iterable[object]:
        if isinstance(value, tuple):
            return value
        if is_frame(value) or is_a(value, "sympy", "Basic"):  # the one is copied whole, and the other never changes
            return ()
        if isinstance(value, ModuleType):
            return [vars(value).get(name) for name in attributes] if is_course_module(value) else ()
        if isinstance(value, FunctionType):
            return [value.__defaults__, value.__closure__, vars(value)] if value.__module__ == "__main__" else ()
        if isinstance(value, MethodType):
            return [value.__self__]
        if isinstance(value, type):
            return value.__bases__ if value.__module__ == "__main__" else ()
        if isinstance(value, Iterator | io.IOBase) or getattr(type(value), "__slots__", None):
            self.complete = False
        return [type(value), getattr(value, "__dict__", None)]

    def changed(self) -> bool:
        return not all(_same(read(), saved) for (read, _), saved in self._saved)

    def restore(self) -> None:
        for (_, write), saved in self._saved:
            write(saved)


def copied(value: Any, memo: dict[int, Any] | None = None) -> Any:
    """A deep copy, or the value itself if it cannot be copied."""
    with suppress(Exception):
        return copy.deepcopy(value, memo)
    return value

"""Writes the addresses of our functions over numpy's. All of it lies in Python's memory, so a snapshot keeps it."""

import ctypes
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from lessonkit.runner.native import floats, integers, layout

_core: Any = sys.modules["numpy._core._multiarray_umath"]
_words = (ctypes.c_uint32 * (1 << 28)).from_address(0)  # all of memory
_alive: list[object] = []  # what only C points to


def _field(address: int, index: int) -> int:
    return int(_words[address // 4 + index])


def _keep(value: object) -> int:
    _alive.append(value)
    return id(value)


def _api(capsule: object, index: int) -> int:
    return _field(_field(id(capsule), layout.CAPSULE_POINTER), index)


def _array_method(ufunc: np.ufunc, types: str) -> int:
    methods: Any = ctypes.py_object.from_address(id(ufunc) + 4 * layout.UFUNC_METHODS).value
    return id(methods[tuple(type(np.dtype(char)) for char in types.replace("->", ""))][1])


class Library:
    def __init__(self, name: str) -> None:
        path = os.path.join(os.path.dirname(__file__), name)
        self._library = ctypes.CDLL(f"{path}.so")
        self._addresses: dict[str, int] = {}
        with open(f"{path}.txt", encoding="utf-8") as file:
            self.exports = dict.fromkeys(file.read().split())

    def address(self, name: str) -> int:
        if name not in self._addresses:
            self._addresses[name] = ctypes.addressof(ctypes.c_char.in_dll(self._library, name))
        return self._addresses[name]

    def share(self, name: str, value: object) -> None:
        _words[self.address(name) // 4] = _keep(value)

    def replace(self, name: str, struct: int, index: int) -> None:
        """Our function `name` takes the place of the one in that field, which it may still call."""
        if f"{name}_stock" in self.exports:
            _words[self.address(f"{name}_stock") // 4] = _field(struct, index)
        _words[struct // 4 + index] = self.address(name)

    def hook(self, name: str, function: Callable[..., Any], after: Callable[..., Any] | None) -> None:
        self.replace(f"hook_{name}", _field(id(function), layout.FUNCTION_DEFINITION), layout.DEFINITION_POINTER)
        if after:
            self.share(f"hook_{name}_after", after)

    def named(self, prefix: str) -> list[tuple[str, str]]:
        """Each function whose name starts so, with the rest of its name."""
        found = (name for name in self.exports if name.startswith(prefix) and not name.endswith("_stock"))
        return [(name, name.removeprefix(prefix)) for name in found]


def _replace_loops(library: Library) -> None:
    for function, rest in library.named("loop_"):
        ufunc, char = getattr(np, rest[:-2]), rest[-1]
        index, types = next(pair for pair in enumerate(ufunc.types) if pair[1].startswith(char * ufunc.nin))
        library.replace(function, _field(id(ufunc), layout.UFUNC_LOOPS), index)
        _words[_array_method(ufunc, types) // 4 + layout.METHOD_CACHED_LOOP] = library.address(function)


def _replace_cast(library: Library, function: str, types: tuple[str, str], fields: range) -> None:
    cast = _core._get_castingimpl(*(type(np.dtype(name)) for name in types))
    for index in fields:
        library.replace(function, _field(id(cast), layout.BOUND_METHOD), index)


def _check_integers(library: Library) -> None:
    known = {"ndarray": np.ndarray, "integer": np.integer, "int": int, "OverflowError": OverflowError}
    for name, value in (known | {"refuse": integers.refuse}).items():
        library.share(f"python_{name}", value)
    for function, name in library.named("indexed_"):
        library.replace(function, _array_method(getattr(np, name), "lll"), layout.METHOD_INDEXED)
    for function, char in library.named("checked_cast_"):
        every_loop = range(layout.METHOD_STRIDED, layout.METHOD_UNALIGNED_CONTIGUOUS + 1)
        _replace_cast(library, function, (char, "l"), every_loop)
    array_functions = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object)(
        _api(_core._ARRAY_API, layout.API_ARRAY_FUNCTIONS)
    )
    for char in "lL":
        library.replace(f"dot_{char}", array_functions(np.dtype(char)), layout.ARRAY_FUNCTIONS_DOT)
        scalar = np.dtype(char).type
        library.share(f"python_scalar_{char}", scalar)
        for name, index in layout.SCALAR_OPERATORS.items():
            library.replace(f"scalar_{name}_{char}", _field(id(scalar), layout.TYPE_NUMBER_METHODS), index)
            library.share(f"scalar_{name}_{char}_after", partial(integers.scalar, getattr(np, name)))

    _words[library.address("result_type") // 4] = _api(_core._ARRAY_API, layout.API_RESULT_TYPE)
    library.share("hook_call_after", integers.call)
    for ufunc in {value for value in vars(_core).values() if isinstance(value, np.ufunc)}:
        if any(types.startswith("l") and types.endswith("l") for types in ufunc.types):
            library.replace("hook_call", id(ufunc), layout.UFUNC_CALL)
            _words[id(ufunc) // 4 + layout.UFUNC_UNUSED] = _field(id(ufunc), layout.UFUNC_RESOLVER)
            library.replace("resolve_types", id(ufunc), layout.UFUNC_RESOLVER)
    library.hook("outer", np.add.outer, partial(integers.call, method="outer"))
    library.hook("at", np.add.at, None)
    for name, position in (("reduce", 2), ("accumulate", 2), ("reduceat", 3)):
        library.hook(name, getattr(np.add, name), partial(integers.reduction, name, position))
        library.share(f"hook_{name}_before", partial(integers.sum_of_named_type, name, position))
    for name in ("dot", "inner", "vdot", "correlate", "correlate2"):
        library.hook(name, getattr(_core, name), partial(integers.product, getattr(_core, name)))
    library.hook("dot_method", np.empty(0).dot, partial(integers.product, _core.dot, None))
    library.hook("where", _core.where, integers.where)
    library.hook("astype", np.empty(0).astype, integers.astype)
    vars(sys.modules["numpy._core.einsumfunc"])["c_einsum"] = integers.einsum

    integers.separate_named_types()
    for scalar, label in ((np.intc, b"numpy.int32"), (np.uintc, b"numpy.uint32")):
        _words[id(scalar) // 4 + layout.TYPE_NAME] = _c_array(ctypes.c_char, label + b"\0")
    in_python = type("InPython", (), {"__repr__": integers.scalar_repr})  # its slot calls a class's `__repr__`
    for default in (np.long, np.ulong):
        integers.set_method(default, "__repr__", integers.scalar_repr)
        _words[id(default) // 4 + layout.TYPE_REPR] = _words[id(in_python) // 4 + layout.TYPE_REPR]


def _c_array(item: Any, values: Any) -> int:
    _keep(array := (item * len(values))(*values))
    return ctypes.addressof(array)


def _speed_up_floats(library: Library) -> None:
    for function, types in library.named("cast_"):
        source, _, target = types.partition("_")
        _replace_cast(library, function, (source, target), range(layout.METHOD_STRIDED, layout.METHOD_CONTIGUOUS + 1))
    library.share("hook_dot_before", floats.dot)
    library.share("hook_dot_method_before", partial(floats.dot, None))
    library.share("hook_inner_before", floats.inner)

    new_ufunc = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_int] * 10)(_api(_core._UFUNC_API, layout.API_NEW_UFUNC))
    loops = _c_array(ctypes.c_uint32, [library.address("where_f"), library.address("where_d")])
    numbers = _c_array(ctypes.c_uint8, [np.dtype(char).num for char in "?fff?ddd"])
    # Two loops with three inputs and one output, and no identity.
    select = new_ufunc(loops, 0, numbers, 2, 3, 1, -1, _c_array(ctypes.c_char, b"where\0"), 0, 0)
    library.share("hook_where_before", partial(floats.where, select))


@cache  # the statements that start Python run again after a snapshot
def install() -> None:
    try:
        library = Library("simd")
    except OSError:  # this browser cannot compile it
        library = Library("plain")
    else:
        _speed_up_floats(library)
    _replace_loops(library)
    _check_integers(library)

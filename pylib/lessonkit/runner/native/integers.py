"""What happens when a result does not fit the default integer, which has 32 bits here and 64 on a desktop.

The operation is done again in 64 bits. If its result has to go into a 32-bit array, that is an error. These functions
get the arguments of the call that overflowed, and return its result, or None to keep what numpy made of it.
"""

import ctypes
import gc
import sys
from typing import Any

import numpy as np
from numpy import asanyarray, geterr, int64, result_type, uint64

_core: Any = sys.modules["numpy._core._multiarray_umath"]
# C has two 32-bit integers. `long` (l, L) is numpy's default, and `int` (i, I) serves as np.int32 and np.uint32.
_WIDER = {"l": int64, "L": uint64}
_MESSAGE = (
    "the result does not fit into this array's 32-bit integers, which are numpy's default in the browser. "
    'Make the array with dtype=np.int64. To wrap round on purpose, use `with np.errstate(over="ignore"):`.'
)


def separate_named_types() -> None:
    """np.int32 and np.uint32 wrap round on a desktop too, so they must not be the same types as the default ones."""
    for names in (vars(np), vars(sys.modules["numpy._core"]), np.sctypeDict):
        names.update(int32=np.intc, uint32=np.uintc)
    vars(np).update(uint=uint64)
    np.sctypeDict.update(uint=uint64)
    sys.modules["numpy._core.arrayprint"]._typelessdata.append(int64)  # as on a desktop, its repr names no dtype


def set_method(owner: type, name: str, function: Any) -> None:
    """On one of numpy's classes, which are immutable."""
    (members,) = gc.get_referents(vars(owner))
    members[name] = function
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def scalar_repr(number: Any) -> str:
    """A notebook page names the default integer as Jupyter does on a desktop."""
    from lessonkit.runner.run import active

    run, char = active(), number.dtype.char
    named = _WIDER if run and run.request.get("notebook") else {"l": np.intc, "L": np.uintc}
    return repr(named[char](number))


def _wraps() -> bool:
    return geterr()["over"] == "ignore"


def refuse() -> None:
    if not _wraps():
        raise OverflowError(_MESSAGE)


def _is_narrow(out: Any) -> bool:
    outputs = out if isinstance(out, tuple) else (out,)
    return any(isinstance(array, np.ndarray) and array.dtype.char in _WIDER for array in outputs)


def _widened(value: Any) -> Any:
    array = asanyarray(value)
    return array.astype(_WIDER[array.dtype.char]) if array.dtype.char in _WIDER else value


def _common_type(*operands: Any) -> str:
    return str(result_type(*(value if type(value) is int else asanyarray(value) for value in operands)).char)


def call(ufunc: Any, /, *arguments: Any, method: str = "__call__", **options: Any) -> Any:
    operands, outputs = arguments[: ufunc.nin], arguments[ufunc.nin :] or options.get("out")
    asked = options.get("dtype")
    char = _common_type(*operands) if asked is None else np.dtype(asked).char
    if char == "?":  # True << 40
        char = "l"
    if _is_narrow(outputs) and (char in _WIDER or char in "qQ"):
        return _into_narrow(ufunc, operands, outputs, options)
    if char not in _WIDER or (_wraps() and not _has_large_int(operands)):
        return None
    # Unsigned arrays come from sums of bytes, but also from the dtype "u4", which would wrap round on a desktop.
    if "signature" in options or (char == "L" and any(np.ndim(value) for value in operands)):
        return refuse()
    return getattr(ufunc, method)(*arguments, **options | {"dtype": _WIDER[char]})


def _has_large_int(operands: tuple[Any, ...]) -> bool:
    return any(type(value) is int and not -(2**31) <= value < 2**31 for value in operands)


def _into_narrow(ufunc: Any, operands: tuple[Any, ...], outputs: Any, options: dict[str, Any]) -> Any:
    """After an overflow the inputs may be overwritten. A large Python int stopped the call before it began."""
    if _has_large_int(operands) and options.get("dtype") is None and not any(map(_is_wide, operands)):
        return ufunc(*(int64(x) if type(x) is int else x for x in operands), **options | {"out": outputs})
    return refuse()


def _is_wide(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.itemsize == 8


def scalar(ufunc: Any, a: Any, b: Any) -> Any:
    if _wraps() and not _has_large_int((a, b)):
        return None
    return ufunc(*(value if type(value) is int else _widened(value) for value in (a, b)))


def reduction(method: str, position: int, ufunc: Any, /, *arguments: Any, **options: Any) -> Any:
    """`position` is that of `dtype` among the arguments, and `out` follows it. errstate has no say in sums."""
    names = ("dtype", "out", "keepdims", "initial", "where")
    options |= zip(names, arguments[position:], strict=False)
    if _is_narrow(options.get("out")):
        return refuse()
    if options.get("dtype") is not None:
        wider = _WIDER.get(np.dtype(options["dtype"]).char)
    else:
        dtype = asanyarray(arguments[0] if arguments else options["array"]).dtype
        promoted = ufunc in (np.add, np.multiply) and dtype.kind in "biu" and dtype.itemsize < 8
        wider = (uint64 if dtype.kind == "u" else int64) if promoted else _WIDER.get(dtype.char)
    return wider and getattr(ufunc, method)(*arguments[:position], **options | {"dtype": wider})


def sum_of_named_type(method: str, position: int, ufunc: Any, /, *arguments: Any, **options: Any) -> Any:
    """Sums of np.int32 have 64 bits on a desktop. Left as np.int32, they would wrap round in the next operation."""
    chosen = (*arguments[position : position + 2], options.get("dtype"), options.get("out"))
    if ufunc not in (np.add, np.multiply) or any(choice is not None for choice in chosen):
        return None
    return reduction(method, position, ufunc, *arguments, **options)


def product(function: Any, _: object, /, *arguments: Any, **options: Any) -> Any:
    """`dot` and its relatives, whose operands are the first two arguments."""
    operands = [*arguments[:2], *(options.pop(name) for name in ("a", "b", "v") if name in options)]
    if _is_narrow((*arguments[2:], options.get("out"))):
        return refuse()
    if _common_type(*map(asanyarray, operands)) not in _WIDER:
        return None
    return function(*map(_widened, operands), *arguments[2:], **options)


def where(_: object, condition: Any, *choices: Any) -> Any:
    if not choices or _common_type(*choices) != "l":
        return None
    return _core.where(condition, *(asanyarray(choice, int64) for choice in choices))


def astype(array: Any, /, dtype: Any, *arguments: Any, **options: Any) -> Any:
    return array.astype(int64, *arguments, **options) if dtype is int or dtype is np.int_ else None


def einsum(*operands: Any, **options: Any) -> Any:
    """Its loops cannot be replaced, so a result in the default integer is compared with one in 64 bits."""
    result = _core.c_einsum(*operands, **options)
    wider = _WIDER.get(result.dtype.char) if isinstance(result, np.ndarray | np.generic) else None
    if not wider:
        return result
    out = options.pop("out", None)
    exact = _core.c_einsum(*operands, **options | {"dtype": wider})
    if (exact == result).all():
        return result
    if out is None:
        return exact
    refuse()
    return result

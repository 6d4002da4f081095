"""Values as short text."""

import reprlib
import sys
import zlib
from types import ModuleType

import numpy as np

from lessonkit.runner.protocol import clipped

_brief = reprlib.Repr()
_brief.maxlist = _brief.maxtuple = _brief.maxset = _brief.maxdict = 30
_brief.maxstring = _brief.maxother = 600


def is_data(value: object) -> bool:
    return not callable(value) and not isinstance(value, ModuleType)


def is_a(value: object, module: str, *classes: str) -> bool:
    """Without importing the module, which would download it."""
    return any(isinstance(value, getattr(sys.modules.get(module), name, ())) for name in classes)


def is_frame(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame", "Series")


def shown(value: object, precision: int = 6, limit: int = 800) -> str:
    if type(value).__repr__ is object.__repr__:  # an address in memory tells a learner nothing
        return clipped(f"{type(value).__name__}({', '.join(getattr(value, '__dict__', ()))})", limit)
    with np.printoptions(precision=precision, threshold=120, edgeitems=3, linewidth=60, suppress=True):
        return clipped(str(value) if isinstance(value, np.ndarray | np.generic) else _brief.repr(value), limit)


def fingerprint(value: object) -> str:
    """Equal for values that differ only by rounding, or by being a list rather than an array."""
    if is_frame(value) or is_a(value, "sympy", "Basic"):
        return str(value)
    if not isinstance(value, np.ndarray | np.generic | list | tuple | int | float):
        return shown(value) if isinstance(value, str | dict | set) else type(value).__name__
    try:
        numbers = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return shown(value)
    with np.errstate(all="ignore"):
        return f"{numbers.shape}{zlib.crc32((np.nan_to_num(numbers).round(5) + 0.0).tobytes())}"

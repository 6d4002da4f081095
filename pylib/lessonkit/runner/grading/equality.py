"""When two values count as equal: the same shape, and the same numbers up to rounding."""

import math
from collections.abc import Mapping
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lessonkit.runner.values import is_a, is_frame

_PLAIN = ("builtins", "numpy")
_SEQUENCES = (list, tuple, range, np.ndarray)
_SINGLE_PRECISION = 1e-5


class Tolerance(NamedTuple):
    relative: float  # of each expected number
    noise: float  # of the largest one, since a sum that should be 0 keeps a trace of its terms
    absolute: float | None = None  # an author's own, in place of `noise`
    nan_is_nan: bool = False


EQUAL = Tolerance(1e-9, 1e-12)
CLOSE = Tolerance(1e-5, 1e-11)


def numbers(value: object) -> NDArray[Any] | None:
    """The value as an array, if it is a number or a regular table of them."""
    if isinstance(value, (*_SEQUENCES, int, float, complex, np.generic)):
        with suppress(ValueError, TypeError, OverflowError):
            array = np.asarray(value)
            return array if array.dtype.kind in "biufc" else None
    return None


def shape(value: object) -> tuple[int, ...] | None:
    array: Any = value if isinstance(value, np.ndarray) or is_frame(value) else numbers(value)
    return None if array is None else tuple(array.shape)


def _is_rounding_error(number: float) -> bool:
    """Such as 0.1 + 0.2 - 0.3, but not a round 1e-16, which someone meant."""
    return 1e-19 < number < 1e-14 and not math.isclose(float(f"{number:.4g}"), number, rel_tol=1e-12)


def _close(got: NDArray[Any], expected: NDArray[Any], tolerance: Tolerance) -> bool:
    relative, noise, absolute, nan_is_nan = tolerance
    whole = expected.dtype.kind in "biu"
    if whole and got.dtype.kind in "biu" and absolute is None:
        return bool((got == expected).all())
    if any(array.dtype in (np.float16, np.float32, np.complex64) for array in (got, expected)):
        relative, noise = max(relative, _SINGLE_PRECISION), max(noise, _SINGLE_PRECISION / 10)
    kind = complex if "c" in got.dtype.kind + expected.dtype.kind else float
    got, expected = got.astype(kind), expected.astype(kind)
    finite = np.isfinite(expected)
    sizes = np.where(finite, np.abs(expected), 0)
    largest = float(sizes.max(initial=0))
    allowed: NDArray[Any] | float
    if absolute is not None:
        allowed = relative * sizes + absolute
    elif largest == 0 or _is_rounding_error(largest):
        allowed = min(1000 * noise, _SINGLE_PRECISION)
    else:  # a count of a billion is still wrong if it is off by one
        allowed = np.minimum(relative * sizes + noise * largest, 0.25 if whole else np.inf)
    fits = (got == expected) | (finite & (np.abs(got - expected) <= allowed))
    return bool((fits | (np.isnan(got) & np.isnan(expected)) if nan_is_nan else fits).all())


def _same_frames(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Labels count, and so does where values are missing."""
    if not is_frame(got) or got.shape != expected.shape:
        return False
    if not all(ours.equals(theirs) for ours, theirs in zip(got.axes, expected.axes, strict=True)):
        return False
    if got.ndim == 2:
        return all(_same_frames(got.iloc[:, n], expected.iloc[:, n], tolerance) for n in range(got.shape[1]))
    ours, theirs = (side.dropna().tolist() for side in (got, expected))
    return bool((got.isna().to_numpy() == expected.isna().to_numpy()).all()) and equal(ours, theirs, tolerance)


def _as_array(value: Any) -> Any:
    if is_a(value, "scipy.sparse", "sparray", "spmatrix"):
        return value.toarray()
    is_pandas = (
        is_frame(value) or is_a(value, "pandas", "Index") or is_a(value, "pandas.api.extensions", "ExtensionArray")
    )
    return value.to_numpy() if is_pandas else value


def equal(got: Any, expected: Any, tolerance: Tolerance = EQUAL, broadcast: bool = False) -> bool:
    """A list, a tuple and an array count as the same thing."""
    if type(got).__module__ not in _PLAIN or type(expected).__module__ not in _PLAIN:
        if is_frame(expected):
            return _same_frames(got, expected, tolerance)
        got, expected = _as_array(got), _as_array(expected)
    ours, theirs = numbers(got), numbers(expected)
    if ours is not None and theirs is not None:
        if ours.shape != theirs.shape and not broadcast:  # an empty list cannot say how long its rows would be
            listed = isinstance(got, list) or isinstance(expected, list)
            return listed and ours.shape[:1] == theirs.shape[:1] == (0,)
        with np.errstate(all="ignore"), suppress(ValueError):
            ours, theirs = np.broadcast_arrays(ours, theirs)
            return _close(ours, theirs, tolerance)
        return False
    got, expected = (value.tolist() if isinstance(value, np.ndarray) else value for value in (got, expected))
    if isinstance(got, _SEQUENCES) and isinstance(expected, _SEQUENCES):
        return len(got) == len(expected) and all(equal(*pair, tolerance) for pair in zip(got, expected, strict=True))
    if isinstance(got, Mapping) and isinstance(expected, Mapping):
        return got.keys() == expected.keys() and all(equal(got[key], expected[key], tolerance) for key in expected)
    if isinstance(got, Number) and isinstance(expected, Number):  # a fraction, or an integer too large for numpy
        decimal = isinstance(got, float) != isinstance(expected, float) and not isinstance(expected, int)
        return equal(float(got), float(expected), tolerance) if decimal else bool(got == expected)  # type: ignore[arg-type]
    if isinstance(expected, (*_SEQUENCES, Number, str)) and not isinstance(got, str):
        return False  # whatever its own `==` may claim
    with suppress(Exception):
        return (got == expected) in (True, np.True_)
    return False

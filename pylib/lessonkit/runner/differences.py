"""Says how an answer is wrong, without saying how to get it right."""

import itertools
import math
import re
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lessonkit.runner.words import say

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|-?\binf\b|\bnan\b"


def _tokens(text: str) -> list[str]:
    return re.findall(rf"{_NUMBER}|\w+|\S", text)


def _same_token(got: str, expected: str) -> bool:
    """Equivalent expressions add in a different order, so decimals may differ in their last digits."""
    if got == expected:
        return True
    decimals = all(re.fullmatch(_NUMBER, token) and not token.lstrip("-").isdigit() for token in (got, expected))
    if not decimals:
        return False
    numbers = float(got), float(expected)
    rounding_noise = all(number == 0 or 1e-18 < abs(number) < 1e-14 for number in numbers)
    return rounding_noise or math.isclose(*numbers, rel_tol=1e-9)


def first_difference(got: str, expected: str) -> tuple[int, str, str] | None:
    """The number of the first line that differs in more than spacing, and both versions of it."""
    lines = itertools.zip_longest(got.rstrip().split("\n"), expected.rstrip().split("\n"), fillvalue="")
    for number, (ours, theirs) in enumerate(lines, 1):
        pairs = itertools.zip_longest(_tokens(ours), _tokens(theirs), fillvalue="")
        if ours != theirs and not all(_same_token(*pair) for pair in pairs):
            return number, ours, theirs
    return None


def _numeric(value: object) -> NDArray[np.float64] | None:
    with suppress(Exception):
        array = np.asarray(value)
        if array.dtype.kind in "iuf" and array.size:
            return array.astype(float)
    return None


def _printed_array(text: str) -> Any:
    """The numbers in printed text, in the shape that its brackets give them."""
    numbers = np.array([float(number) for number in re.findall(_NUMBER, text)])
    rows = len(re.findall(r"\[[^][]*\]", text))
    if "[[" in text and rows and numbers.size % rows == 0:
        return numbers.reshape(rows, -1)
    return numbers[0] if numbers.size == 1 and not rows else numbers


def between_texts(got: str, expected: str, line: tuple[int, str, str]) -> str | None:
    if not got.strip():
        return say("differs.nothing_printed")
    if re.search(r"\bNone\b", line[1]) and "None" not in line[2]:
        return say("differs.none")
    whole = expected.lstrip().startswith("[[") and expected.count("[[") == 1 and expected.rstrip().endswith("]]")
    ours, theirs = (got, expected) if whole else line[1:]
    if re.findall(r"[^\W\d]{2,}", re.sub(_NUMBER, "", ours)) != re.findall(r"[^\W\d]{2,}", re.sub(_NUMBER, "", theirs)):
        return None  # the words differ too, so the numbers may not be about the same thing
    return between_values(_printed_array(ours), _printed_array(theirs), tolerance=5e-3)


def between_values(got: object, expected: object, tolerance: float = 1e-6) -> str | None:
    if got is None:
        return say("differs.none")
    if got is ...:
        return say("advice.ellipsis")
    ours, theirs = _numeric(got), _numeric(expected)
    if ours is None or theirs is None:
        return None

    def close(a: Any, b: Any) -> bool:
        return np.shape(a) == np.shape(b) and bool(np.allclose(a, b, rtol=tolerance, atol=1e-12))

    with np.errstate(all="ignore"):
        if close(ours, theirs):
            return None
        if not np.isfinite(ours).all() and np.isfinite(theirs).all():
            return say("advice.nan")
        if ours.ndim > 1 and close(ours.T, theirs):
            return say("differs.transposed")
        if isinstance(got, list) and isinstance(expected, list) and len(got) != len(expected):
            return say("differs.length", got=len(got), expected=len(expected))
        if ours.shape != theirs.shape:
            key = "axis" if ours.ndim == theirs.ndim == 1 else "shape"
            return say(f"differs.{key}", got=ours.shape, expected=theirs.shape)
        if close(-ours, theirs):
            return say("differs.sign")
        if ours.size == 1:
            return say("differs.too_large" if ours.item() > theirs.item() else "differs.too_small")
        largest = np.abs(theirs).argmax()
        factor = ours.flat[largest] / theirs.flat[largest]
        if np.count_nonzero(theirs) > 1 and factor and np.isfinite(factor) and close(ours, theirs * factor):
            return say("differs.scale", factor=f"{factor:.3g}")
        offset = (ours - theirs).flat[0]
        if close(ours - offset, theirs):
            return say("differs.offset", offset=f"{offset:+.3g}")
        if close(np.sort(ours, axis=None), np.sort(theirs, axis=None)):
            return say("differs.order")
        wrong = np.argwhere(~np.isclose(ours, theirs, rtol=tolerance, atol=1e-12))
        return say("differs.some", count=len(wrong), total=ours.size, index=wrong[0].tolist())

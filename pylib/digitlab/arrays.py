"""The array type of this library, and the one product that training spends its time on.

On a desktop, `@` calls a tuned library (BLAS) and nothing here could beat it. The browser's numpy has no such library.
There `einsum` is twice as fast as `@`, and leaving out the blank pixels, four in five, doubles the speed again.
"""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

IN_BROWSER = sys.platform == "emscripten"


def matmul(a: Array, b: Array) -> Array:
    """The matrix product `a @ b`, by the fastest route on this machine."""
    product: Array
    if not IN_BROWSER or a.shape[1] != b.shape[0]:  # `@` also words the error best
        product = a @ b
    elif skipping_pays(a, b):
        product = skipping_zeros(a, b) if len(b) > 64 else skipping_zeros_in_short_rows(a, b)
    elif skipping_pays(b.T, a.T):
        product = skipping_zeros(b.T, a.T).T
    elif len(b) < b.shape[1] / 2:  # einsum is fastest when its longest axis lies side by side in memory
        product = np.einsum("ik,kj->ij", a, np.ascontiguousarray(b))
    else:
        product = np.einsum("ik,jk->ij", np.ascontiguousarray(a), np.ascontiguousarray(b.T))
    return product


def skipping_pays(a: Array, b: Array) -> bool:
    """Whether `a` is mostly zeros (going by a sample), and `b` large enough to be worth a loop in Python."""
    sample = a[::3, ::5]
    return b.size >= 10_000 and b.shape[1] >= 24 and bool(np.count_nonzero(sample) < 0.4 * sample.size)


def skipping_zeros(a: Array, b: Array) -> Array:
    """`a @ b` a few rows at a time, each time without the columns in which those rows hold only zeros."""
    rows = math.gcd(len(a), 1 if b.size > 100_000 else 2 if b.size > 40_000 else 4)
    blocks, b = np.ascontiguousarray(a).reshape(len(a) // rows, rows, len(b)), np.ascontiguousarray(b)
    product = np.zeros((len(blocks), rows, b.shape[1]), np.result_type(a, b))
    for block, in_use, result in zip(blocks, (blocks != 0).any(axis=1), product, strict=True):
        (used,) = in_use.nonzero()
        if len(used):
            np.einsum("ik,kj->ij", block.take(used, axis=1), b.take(used, axis=0), out=result)
    return product.reshape(len(a), b.shape[1])


def skipping_zeros_in_short_rows(a: Array, b: Array) -> Array:
    """Short rows are not worth a turn of the loop each, so all that hold equally many numbers go together."""
    b, counts = np.ascontiguousarray(b), np.count_nonzero(a, axis=1)
    product = np.zeros((len(a), b.shape[1]), np.result_type(a, b))
    for count in set(counts.tolist()) - {0}:
        (rows,) = (counts == count).nonzero()
        used = a[rows].nonzero()[1].reshape(-1, count)
        numbers = a[rows[:, None], used]
        step = 1 + 200_000 // (count * b.shape[1])  # as many rows as fit the processor's cache
        for start in range(0, len(rows), step):
            some = slice(start, start + step)
            product[rows[some]] = np.einsum("ik,ikj->ij", numbers[some], b.take(used[some], axis=0))
    return product

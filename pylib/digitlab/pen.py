"""Pen strokes, and how they become ink. A stroke is an array of points, (count, 2), each as x and y in pixels."""

from collections.abc import Sequence

import numpy as np

from digitlab.arrays import Array

Strokes = Sequence[Array]

MNIST_PEN = 0.125  # the width of a typical MNIST stroke, as a share of the digit's size
FRAME, FRAMED_SIZE = (80, 80), 56  # a small sheet is quick to draw on, and still finer than MNIST


def size_of(strokes: Strokes) -> float:
    """The longer side of the box around the strokes."""
    return float(np.ptp(np.concatenate(strokes), axis=0).max())


def distances_along(stroke: Array) -> Array:
    """How far the pen has travelled at each point."""
    return np.concatenate([[0], np.hypot(*np.diff(stroke, axis=0).T).cumsum()])


def evenly_spaced(stroke: Array, spacing: float) -> Array:
    """The same line, with its points at most `spacing` apart however fast the pen moved."""
    travelled = distances_along(stroke)
    stops = np.linspace(0, travelled[-1], int(travelled[-1] / spacing) + 2)
    return np.column_stack([np.interp(stops, travelled, stroke[:, 0]), np.interp(stops, travelled, stroke[:, 1])])


def draw(strokes: Strokes, shape: tuple[int, ...], width: float) -> Array:
    """Ink on blank paper: a round tip, `width` pixels across, is stamped all along each stroke."""
    radius = max(width / 2, 0.5)
    reach = int(radius)
    y, x = np.indices((2 * reach + 1, 2 * reach + 1)) - reach
    tip = x**2 + y**2 <= radius**2
    paper = np.zeros((shape[0] + 2 * reach, shape[1] + 2 * reach), np.float32)  # a margin catches the tip's overhang
    for stroke in strokes:
        points = np.floor(evenly_spaced(stroke, max(radius / 2, 0.7))).astype(int)
        columns, rows = points[((points >= 0) & (points < (shape[1], shape[0]))).all(axis=1)].T + reach
        paper[rows[:, None] + y[tip], columns[:, None] + x[tip]] = 1
    return paper[reach : reach + shape[0], reach : reach + shape[1]]


def framed(strokes: Strokes) -> list[Array]:
    """The strokes scaled to `FRAMED_SIZE` and moved to the middle of `FRAME`."""
    points = np.concatenate(strokes)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    scale = FRAMED_SIZE / (size_of(strokes) or 1)
    return [(stroke - middle) * scale + FRAME[0] / 2 for stroke in strokes]

"""Pictures from plain numpy.

Each takes `title` (a caption), `alt` (a text alternative, otherwise made from the data) and `key` (a later picture
with the same key replaces this one while the code runs). In a script each prints its numbers or its alternative.
The rarer kinds are imported on first use, to keep them out of Python's start.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessonkit.runner.display import present
from lessonkit.runner.localisation import say
from lessonkit.runner.pictures import Array, at_most, charts, images

MAX_IMAGES = 400
MAX_PIXELS = 2_000_000
MAX_ROWS = 200
MAX_COLUMNS = 40
MAX_LINES = 12
MAX_BOXES = 3_000
CHANNELS = (1, 3, 4)  # grey, RGB and RGBA


def _names(labels: Iterable[object] | None, count: int, default: Iterable[object] = ()) -> list[str]:
    names = [str(label) for label in (default if labels is None else [labels] if isinstance(labels, str) else labels)]
    if labels is not None and len(names) != count:
        raise ValueError(say("show.label_count", labels=len(names), count=count))
    return names or [""] * count


def _is_one_image(shape: tuple[int, ...], labelled: int) -> bool:
    """Three axes may be a stack of grey images, or one image with channels. Small glyphs and kernels are stacks."""
    if len(shape) != 3 or shape[2] not in CHANNELS or labelled == shape[0] > 1:
        return False
    return shape[1] >= 8 or shape[0] == shape[1] != shape[2]


def _grids(arrays: Any, channels: tuple[int, ...] = ()) -> list[Any]:
    several = np.ndim(arrays) > 2 if isinstance(arrays, np.ndarray) else not len(arrays) or np.ndim(arrays[0]) > 1
    at_most(MAX_IMAGES, len(arrays) if several else 1, "show.images")
    grids = [np.asarray(array) for array in (arrays if several else [arrays])]
    for grid in grids:
        if not grid.size or not (grid.ndim == 2 or (grid.ndim == 3 and grid.shape[2] in channels)):
            channels_first = grid.ndim == 3 and len(grid) in channels
            raise ValueError(say("show.channels_first" if channels_first else "show.image_shape", shape=grid.shape))
    at_most(MAX_PIXELS, sum(grid.shape[0] * grid.shape[1] for grid in grids), "show.pixels")
    return grids


def _fractions(image: Any) -> Array:
    """A copy, since a picture may be drawn after the code has moved on."""
    image = image[..., 0] if image.shape[2:] == (1,) else image
    to_255 = image.dtype == np.uint8 or (image.ndim == 3 and image.dtype.kind in "iu" and image.max() > 1)
    return np.array(image / 255 if to_255 else image, dtype=float)


def _series(values: ArrayLike) -> Array:
    series = np.array(values, dtype=float)
    if series.ndim != 1:
        raise ValueError(say("show.one_row", shape=series.shape))
    return series


def pixels(
    pictures: Any,
    labels: Iterable[object] | None = None,
    marked: Iterable[object] | None = None,
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """One image or several, from 0 (paper) to 1 (ink), or to 255 for uint8. `marked` images are flagged.

    A colour image has the shape (height, width, 3), or 4 with transparency. A list is always several images.
    """
    labels = labels if labels is None else [labels] if isinstance(labels, str) else list(labels)
    marks = None if marked is None else [bool(flag) for flag in marked]
    if isinstance(pictures, np.ndarray) and _is_one_image(pictures.shape, len(labels or marks or [])):
        pictures = [pictures]
    grids = [_fractions(image) for image in _grids(pictures, CHANNELS)]
    names = _names(labels, len(grids))
    flags = [False] * len(grids) if marks is None else marks
    if len(flags) != len(grids):
        raise ValueError(say("show.mark_count", marks=len(flags), count=len(grids)))
    present(lambda: images.pixels(grids, names, flags), title, alt, key)


def boxes(
    picture: ArrayLike,
    corners: ArrayLike = (),
    labels: Iterable[object] | None = None,
    marked: Iterable[object] | None = None,
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """A photo with boxes on it, cropped to where they are. Each box is four corners, each x and y.

    The photo is grey or RGB, from 0 (black) to 1, or to 255 for uint8. `marked` boxes are flagged.
    """
    from lessonkit.runner.pictures import boxes as box_pictures

    image, quads = np.asarray(picture), np.array(corners, dtype=float)
    if not image.size or image.ndim < 2 or image.shape[2:] not in [(), (3,)]:
        raise ValueError(say("show.photo_shape", shape=image.shape))
    if quads.size and (quads.shape[1:] != (4, 2) or not np.isfinite(quads).all()):
        raise ValueError(say("show.box_shape", shape=quads.shape))
    at_most(MAX_BOXES, len(quads), "show.boxes")
    names = _names(labels, len(quads))
    flags = [False] * len(quads) if marked is None else [bool(flag) for flag in marked]
    if len(flags) != len(quads):
        raise ValueError(say("show.mark_count", marks=len(flags), count=len(quads)))
    image = image.copy() if image.dtype == np.uint8 else (255 * np.nan_to_num(image).clip(0, 1)).astype(np.uint8)
    present(lambda: box_pictures.boxes(np.atleast_3d(image), quads.reshape(-1, 4, 2), names, flags), title, alt, key)


def heat(
    arrays: Any,
    labels: Iterable[object] | None = None,
    numbers: bool = False,
    x: Iterable[object] | None = None,
    y: Iterable[object] | None = None,
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """Signed values on one shared scale. `numbers` writes one small matrix out, with columns `x` and rows `y`."""
    grids = [grid.astype(float) for grid in _grids(arrays)]
    if not numbers:
        names = _names(labels, len(grids))
        return present(lambda: images.heat(grids, names), title, alt, key)
    if len(grids) != 1:
        raise ValueError(say("show.one_matrix"))
    height, width = grids[0].shape
    at_most(MAX_COLUMNS, max(height, width), "show.numbers")
    columns, rows = _names(x, width), _names(y, height)
    present(lambda: charts.matrix(grids[0], columns, rows), title, alt, key)


def bars(
    values: ArrayLike,
    labels: Iterable[object] | None = None,
    percent: bool = False,
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """A bar for each value, with the largest stressed. `percent` shows fractions of 1 as percentages."""
    series = _series(values)
    at_most(MAX_ROWS, len(series), "show.bars")
    names = _names(labels, len(series), range(len(series)))
    present(lambda: charts.bars(series, names, percent), title, alt, key)


def lines(
    curves: ArrayLike | Mapping[str, ArrayLike],
    x: ArrayLike | None = None,
    x_label: str = "",
    y_label: str = "",
    log: bool = False,
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """One curve, or a dict of named curves, over `x` (0, 1, 2, ... unless given)."""
    named = {str(name): _series(ys) for name, ys in (curves if isinstance(curves, Mapping) else {"": curves}).items()}
    at_most(MAX_LINES, len(named), "show.curves")
    longest = max(map(len, named.values()), default=0)
    xs = np.arange(longest, dtype=float) if x is None else _series(x)
    if len(xs) < longest:
        raise ValueError(say("show.x_count", given=len(xs), count=longest))
    present(lambda: charts.lines(named, xs, x_label, y_label, log), title, alt, key)


def table(
    rows: Iterable[Iterable[object]],
    header: Iterable[object] | None = None,
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """Rows of values, each shown as `str` shows it."""
    listed = list(rows)
    at_most(MAX_ROWS, len(listed), "show.rows")
    cells = [[str(value) for value in row] for row in listed]
    at_most(MAX_COLUMNS, max(map(len, cells), default=0), "show.columns")
    names = [] if header is None else [str(name) for name in header]
    present(lambda: charts.table(cells, names), title, alt, key)


def scatter(
    x: ArrayLike,
    y: ArrayLike,
    labels: Iterable[object] | None = None,
    x_label: str = "",
    y_label: str = "",
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """A point for each x and y. `labels` gives each point's class."""
    from lessonkit.runner.pictures import arguments, plots

    xs, ys = _series(x), _series(y)
    if len(xs) != len(ys):
        raise ValueError(say("show.x_count", given=len(xs), count=len(ys)))
    groups = arguments.groups(arguments.points(np.stack([xs, ys], axis=1), "x, y"), labels)
    present(lambda: plots.scatter(groups, x_label, y_label), title, alt, key)


def histogram(
    values: ArrayLike | Mapping[str, ArrayLike],
    bins: int | ArrayLike = 20,
    x_label: str = "",
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """How many values fall into each bin, for one array or a dict of named ones. `bins` is a number, or their edges."""
    from lessonkit.runner.pictures import arguments, plots

    counts, edges = arguments.counts(values if isinstance(values, Mapping) else {"": values}, bins)
    present(lambda: plots.histogram(counts, edges, x_label), title, alt, key)


def field(
    values: ArrayLike,
    x: ArrayLike = (0, 1),
    y: ArrayLike = (0, 1),
    points: ArrayLike | None = None,
    labels: Iterable[object] | None = None,
    path: ArrayLike | None = None,
    x_label: str = "",
    y_label: str = "",
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """A grid of values over the ranges `x` and `y`, with row 0 at the lowest y: a loss surface, or a decision boundary.

    `points` in the classes `labels`, and a `path`, lie on top. Each has the shape (n, 2).
    """
    from lessonkit.runner.pictures import arguments, plots

    grid = np.array(values)
    if grid.ndim != 2 or not grid.size:
        raise ValueError(say("show.field_shape", shape=grid.shape))
    at_most(MAX_PIXELS, grid.size, "show.pixels")
    axes = arguments.axes(x, y)
    groups = arguments.groups(arguments.points(() if points is None else points, "points"), labels)
    steps = None if path is None else arguments.points(path, "path")
    present(lambda: plots.field(grid, axes, groups, steps, x_label, y_label), title, alt, key)


def network(
    layers: Iterable[int | ArrayLike],
    weights: Iterable[ArrayLike] | None = None,
    names: Iterable[str | Iterable[object] | None] | None = None,
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """Neurons and their connections. Each layer is its size, or its activations; with two axes those are an image.

    `weights` lists (inputs, outputs) matrices. A layer's name is a caption, or a list with a label for each neuron.
    """
    from lessonkit.runner.pictures import arguments
    from lessonkit.runner.pictures.network import network as draw

    columns = arguments.layers(layers, names)
    between = None if weights is None else arguments.weights(weights, columns)
    present(lambda: draw(columns, between), title, alt, key)


def graph(
    nodes: Mapping[str, tuple[str | None, Iterable[str], object, object]],
    marked: Iterable[str] = (),
    *,
    title: str = "",
    alt: str | None = None,
    key: str | None = None,
) -> None:
    """A computation graph, from each name to (operation, input names, value, gradient). The last two may be None."""
    from lessonkit.runner.pictures import arguments
    from lessonkit.runner.pictures.graph import graph as draw

    stressed = {marked} if isinstance(marked, str) else set(map(str, marked))
    steps = arguments.steps(nodes, stressed)
    present(lambda: draw(steps, stressed), title, alt, key)

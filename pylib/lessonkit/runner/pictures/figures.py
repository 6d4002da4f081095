"""Matplotlib's figures and Pillow's images as PNG files, with a text alternative made from what they hold."""

import base64
import io
import math
from collections.abc import Iterator
from typing import Any

from lessonkit.runner.localisation import say
from lessonkit.runner.pictures import Drawing, number
from lessonkit.runner.protocol import Node, clipped, node

CSS_PIXELS_PER_INCH = 96
SHARPNESS = 1.5  # pixels of the file for each of the page
MAX_PIXELS = 2_000_000
MAX_DESCRIPTION = 600


def _png(file: io.BytesIO, scale: float) -> Node:
    data = file.getvalue()
    width, height = (round(scale * int.from_bytes(data[at : at + 4])) for at in (16, 20))
    source = f"data:image/png;base64,{base64.b64encode(data).decode()}"
    return node("img", "lesson-plot", src=source, alt="", width=width, height=height)


def _contents(axes: Any) -> Iterator[str]:
    points = sum(len(marks.get_offsets()) for marks in axes.collections if type(marks).__name__ == "PathCollection")
    bars = sum(len(group) for group in axes.containers if type(group).__name__ == "BarContainer")
    counts = {"lines": len(axes.lines), "points": points, "bars": bars, "images": len(axes.images)}
    yield from (say(f"picture.figure.{name}", count=count) for name, count in counts.items() if count)
    if legend := axes.get_legend():
        yield say("picture.figure.legend", labels=", ".join(text.get_text() for text in legend.get_texts()))


def _axis(axis: Any, default: str) -> str:
    ticks = [label.get_text() for label in axis.get_ticklabels() if label.get_text()]
    # Dates and categories have their words only in the ticks.
    has_words = ticks and any(mark.isalpha() for mark in ticks[0]) and "$" not in ticks[0]
    low, high = (ticks[0], ticks[-1]) if has_words else map(number, sorted(axis.get_view_interval()))
    return say("picture.figure.axis", name=axis.get_label_text() or default, low=low, high=high)


def _described(figure: Any) -> str:
    parts = [say("picture.figure"), figure.get_suptitle()]
    for axes in figure.axes:
        if axes.get_label() != "<colorbar>":
            parts += [*map(axes.get_title, ("left", "center", "right")), *_contents(axes)]
            parts += [_axis(axes.xaxis, "x"), _axis(axes.yaxis, "y")] if axes.axison else []
    return ". ".join(" ".join(part.split()).rstrip(".") for part in parts if part.strip()) + "."


def figure(figure: Any) -> Drawing:
    """A figure's label, where it has one, is its text alternative."""
    width, height = figure.get_size_inches()
    dpi = min(CSS_PIXELS_PER_INCH * SHARPNESS, math.sqrt(MAX_PIXELS / (width * height)))
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=dpi, bbox_inches="tight", metadata={"Software": None})
    return _png(file, CSS_PIXELS_PER_INCH / dpi), clipped(figure.get_label() or _described(figure), MAX_DESCRIPTION)


def image(image: Any) -> Drawing:
    shrunk = image.convert("RGBA").reduce(math.ceil(math.sqrt(image.width * image.height / MAX_PIXELS)))
    file = io.BytesIO()
    shrunk.save(file, format="png")
    return _png(file, 1), say("picture.image", height=image.height, width=image.width)

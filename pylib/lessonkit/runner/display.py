"""How a value is shown: the last line of a cell, and `display()`. It is text or a picture, and never markup."""

import sys
from collections.abc import Callable
from typing import Any

from lessonkit.runner.pictures import Drawing
from lessonkit.runner.protocol import Node, node
from lessonkit.runner.run import active, close_figures, plainly
from lessonkit.runner.values import is_a


def present(draw: Callable[[], Drawing], title: str = "", alt: str | None = None, key: str | None = None) -> None:
    def figure() -> Node:
        body, description = draw()
        if body[0] == "table":  # a table is its own text alternative
            frame = node("div", "lesson-table", body, role="group", tabindex=0, aria_label=alt or description)
        else:
            frame = node("div", "", body, role="img", aria_label=alt or description)
        return node("figure", "lesson-figure", node("figcaption", "", str(title)) if title else None, frame)

    if run := active():
        run.output.picture(figure, key)
    else:
        from lessonkit.export.standalone import pictures

        pictures.present(figure, key)


def show_as_picture(value: Any) -> bool:
    """False if it has none."""
    if is_a(value, "matplotlib.figure", "Figure"):
        from lessonkit.runner.pictures import figures

        present(lambda: figures.figure(value))
        if pyplot := sys.modules.get("matplotlib.pyplot"):  # or the end of the cell would show it again
            pyplot.close(value)
    elif is_a(value, "PIL.Image", "Image"):
        from lessonkit.runner.pictures import figures

        present(lambda: figures.image(value))
    elif is_a(value, "pandas", "DataFrame") or is_a(value, "pandas.io.formats.style", "Styler"):
        from lessonkit.runner.pictures import frames

        present(lambda: frames.frame(value), frames.caption(value))
    else:
        return False
    return True


def as_text(value: object, like_jupyter: bool) -> str:
    if not like_jupyter:
        return plainly(repr, value)
    from lessonkit.runner.pretty import pretty

    return pretty(value)


def display(*values: object) -> None:
    """Show each value as if it were the last line of a cell."""
    run = active()
    for value in values:
        if not show_as_picture(value):
            print(as_text(value, bool(run and run.request.get("notebook"))))


def show_figures() -> None:
    """Show pyplot's open figures and close them, as Jupyter does after each cell."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        try:
            for figure in [pyplot.figure(number) for number in pyplot.get_fignums()]:
                if len(figure.get_children()) > 1:  # more than its background
                    show_as_picture(figure)
        finally:
            close_figures()

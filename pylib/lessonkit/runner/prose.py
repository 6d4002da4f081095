"""Sentences as nodes."""

from lessonkit.runner.protocol import Node, node


def sentence(text: str, classes: str = "") -> Node:
    """A paragraph in which `backticks` mark code."""
    parts = (node("code", "", part) if n % 2 else part for n, part in enumerate(text.split("`")))
    return node("p", classes, *parts)


def labelled(*rows: tuple[str, str]) -> Node:
    """Values under their labels, such as what was expected and what came out."""
    cells = (cell for label, value in rows for cell in (node("dt", "", label), node("dd", "", node("pre", "", value))))
    return node("dl", "lesson-values", *cells)

"""The receipt net's images, weights and probabilities as plain text."""

from collections.abc import Iterable

import numpy as np

from digitlab.receipt import Array


def ink_rows(image: Array) -> list[str]:
    """One string for each row of an image, with "#" for ink."""
    return ["".join(row) for row in np.where(image > 0.5, "#", ".")]


def weight_rows(weights: Array) -> list[str]:
    """A neuron's 25 weights as five strings. From strongly for to strongly against: # + . - ="""
    grid = weights.reshape(5, 5)
    symbols = np.select([grid > 0.8, grid > 0.25, grid < -0.8, grid < -0.25], ["#", "+", "=", "-"], ".")
    return ["".join(row) for row in symbols]


def side_by_side(pictures: Iterable[list[str]]) -> str:
    """Join pictures from `ink_rows` or `weight_rows`, left to right."""
    return "\n".join("  ".join(rows) for rows in zip(*pictures, strict=True))


def as_text(images: Array) -> str:
    """One image, or a stack of them side by side."""
    return side_by_side(map(ink_rows, np.reshape(images, (-1, 5, 5))))


def percent(probability: float) -> str:
    return f"{100 * probability:.1f} %"


def bar(probability: float) -> str:
    """One block for each 5 %."""
    return "█" * round(20 * probability)


def bar_chart(probabilities: Array) -> str:
    """One line for each digit: its probability as a figure and as a bar."""
    return "\n".join(f"{digit} {percent(p):>7} {bar(p)}".rstrip() for digit, p in enumerate(probabilities))

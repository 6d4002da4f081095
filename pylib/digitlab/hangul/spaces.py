"""A space leaves no ink, so no net reads it. It is a gap that is wider than the line's usual gap."""

from itertools import pairwise

import numpy as np

from digitlab.hangul.characters import LATIN
from digitlab.hangul.cuts import Span

SPACE = 3.5  # pixels more than the usual gap
TIGHT_SPACE = 2.6  # the same where characters touch, for then the spaces are squeezed too


def room(character: str, span: Span) -> tuple[float, float]:
    """The columns that a character takes up. A narrow block or a 1 is printed with paper on both sides."""
    start, stop = span
    least = 21 if character not in LATIN else 11 if character.isdigit() else 0
    margin = max(least - (stop - start), 0) / 2
    return start - margin, stop + margin


def with_spaces(characters: list[tuple[str, Span]]) -> str:
    rooms = [room(character, span) for character, span in characters]
    gaps = [start - stop for (_, stop), (start, _) in pairwise(rooms)]
    usual = np.clip(np.quantile(gaps, 0.35), 0, 3) if gaps else 0
    widest_gap = usual + min(TIGHT_SPACE + usual, SPACE)
    return "".join(
        " " * int(gap > widest_gap) + character for gap, (character, _) in zip([0, *gaps], characters, strict=False)
    )

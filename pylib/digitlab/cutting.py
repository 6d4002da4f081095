"""Cut a written number into digits.

A mark is one pen stroke, or one connected blot of a photo, as an array of x, y points. A digit may take several marks,
and its neighbour may reach over it, so gaps alone do not settle the matter. We list every run of marks that could be a
digit, ask a judge how much each looks like one, and keep the cheapest way to cover the whole number.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from digitlab.arrays import Array
from digitlab.pen import size_of

Marks = list[Array]

# Lengths are shares of the height of the writing.
SPECK = 0.08
WIDEST_GAP, DEEPEST_OVERLAP = 0.25, 0.45  # beyond these, marks are surely two digits, or surely one
WIDEST_DIGIT, SHORTEST_DIGIT = 1.6, 0.45
MOST_PARTS = 4
# Costs are on the judge's scale: minus the logarithm of a probability.
GAP_COST, OVERLAP_BONUS, SHORT_COST, WORST_LOOK = 25, 5, 6, 9


def without_specks(marks: Marks) -> Marks:
    sizes = [size_of([mark]) for mark in marks]
    smallest = SPECK * max(sizes, default=0)
    return [mark for mark, size in zip(marks, sizes, strict=True) if size >= smallest]


def cut(marks: Marks, judge: Callable[[list[Marks]], Array]) -> list[Marks]:
    """The marks of each digit, left to right. `judge` gives each group of marks its probability of being one digit."""
    marks = sorted(marks, key=lambda mark: mark[:, 0].min() + mark[:, 0].max())
    left, top = np.array([mark.min(axis=0) for mark in marks]).T
    right, bottom = np.array([mark.max(axis=0) for mark in marks]).T
    height = max((bottom - top).max(), 0.6 * (bottom.max() - top.min()), 1)
    gaps = {i: (left[i:].min() - right[:i].max()) / height for i in range(1, len(marks))}  # overlaps are negative
    places = [0, *(i for i, gap in gaps.items() if gap > -DEEPEST_OVERLAP), len(marks)]

    costs = {}  # by (start, end), for each run marks[start:end] that could be a digit
    for index, start in enumerate(places):
        for parts, end in enumerate(places[index + 1 : index + 1 + MOST_PARTS], 1):
            joined = [gaps[i] for i in places if start < i < end]
            width = (right[start:end].max() - left[start:end].min()) / height
            if parts > 1 and (max(joined) > WIDEST_GAP or width > WIDEST_DIGIT):
                break
            is_short = bottom[start:end].max() - top[start:end].min() < SHORTEST_DIGIT * height
            costs[start, end] = SHORT_COST * is_short + sum(max(GAP_COST * gap - 1, -OVERLAP_BONUS) for gap in joined)

    looks = -np.log(judge([marks[start:end] for start, end in costs]).clip(min=np.exp(-WORST_LOOK)))
    cuts = cheapest_cover({run: cost + look for (run, cost), look in zip(costs.items(), looks, strict=True)})
    return [marks[start:end] for start, end in pairwise(cuts)]


def cheapest_cover(costs: dict[tuple[int, int], float]) -> list[int]:
    """The places, from 0 to the last, at which to cut so that the runs between them cost least in all."""
    best = {0: (0.0, [0])}  # the cheapest way found to each place: its cost and its cuts
    for (start, end), cost in sorted(costs.items()):
        spent, cuts = best[start]
        if end not in best or spent + cost < best[end][0]:
            best[end] = (spent + cost, [*cuts, end])
    return best[max(best)][1]

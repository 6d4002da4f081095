"""Marking a reading against what was printed."""


def mistakes(printed: str, read: str) -> int:
    """The fewest characters to change, add or drop to turn one into the other (the Levenshtein distance)."""
    above = list(range(len(read) + 1))
    for row, wanted in enumerate(printed, start=1):
        current = [row]
        for column, got in enumerate(read):
            current.append(min(above[column] + (wanted != got), above[column + 1] + 1, current[-1] + 1))
        above = current
    return above[-1]

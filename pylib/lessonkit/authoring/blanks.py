"""The `___answer___` blanks of a fill exercise."""

import re

# Exactly three underscores open a blank, so __init__ is code. An answer may itself end in underscores.
BLANK = re.compile(r"(?<!_)___(?!_{3})(.+?)___(?!_)")


def split(code: str) -> tuple[list[str], list[str]]:
    """The text around the blanks, and what is in them."""
    pieces = BLANK.split(code)
    return pieces[::2], [answer.strip() for answer in pieces[1::2]]


def filled(code: str) -> str:
    return BLANK.sub(lambda blank: blank[1].strip(), code)


def answers_in(program: str, template: str) -> list[str] | None:
    """What to type into the template's blanks to get this program, if that is possible."""
    around, _ = split(template)
    if split(program)[0] == around:
        return split(program)[1]
    program, answers = filled(program), []
    first, *between, last = around
    start, end = len(first), len(program) - len(last)
    for text in between:  # the earliest place for each always leaves the most room for the rest
        found = program.find(text, start + 1, end)
        if found < 0:
            return None
        answers.append(program[start:found])
        start = found + len(text)
    answers.append(program[start:end])
    fits = program.startswith(first) and program.endswith(last) and start < end
    return answers if fits and not any("\n" in answer for answer in answers) else None

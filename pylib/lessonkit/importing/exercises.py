"""Proves an exercise as the build and `lessonkit check` will, and says what its tests do not catch."""

import re
from collections.abc import Callable
from dataclasses import replace

from lessonkit.authoring.grader import Grader
from lessonkit.authoring.model import Item
from lessonkit.authoring.verifier import Verifier
from lessonkit.checking.strength import Strength
from lessonkit.importing.model import Exercise
from lessonkit.importing.source import Position
from lessonkit.kinds.code import WriteCode

EXEMPT = "  # pragma: no mutate (the tests miss a fault here)"
MAX_ROUNDS = 20  # a round reports only some of the mutants that pass
_KIND = WriteCode()
MakeItem = Callable[[Exercise], Item]


def _fault(item: Item, verifier: Verifier) -> str:
    """Leaves the answer key in the item."""
    verifier = verifier.apart()
    _KIND.verify(item, verifier)
    if verifier.problems.found:
        return re.split(r"\.\s", verifier.problems.found[0][1] + " ")[0]
    if item.broken:
        return "it is too long"
    passes = Grader(item, verifier, item.found["key"]).grade("pass").get("verdict") == "correct"
    return "an empty answer passes" if passes else ""


def _exempt(solution: str, line: int) -> str:
    """The mark goes on the first line of the statement, or on the next that can take a comment."""
    lines, positions = solution.split("\n"), [Position()]
    for text in lines:
        positions.append(positions[-1].after(text))
    first = next(number for number in range(min(line, len(lines) - 1), -1, -1) if positions[number].begins_statement)
    free = [n for n in range(first, len(lines)) if not (positions[n + 1].quote or positions[n + 1].continued)]
    places = [*free[:1], *(number for number in range(first - 1, -1, -1) if lines[number].endswith(":"))]
    for number in [number for number in places if EXEMPT not in lines[number]][:1]:
        lines[number] += EXEMPT
    return "\n".join(lines)


def _try_mutants(exercise: Exercise, make: MakeItem, verifier: Verifier, found: dict[str, object]) -> None:
    for _ in range(MAX_ROUNDS):
        item, trial, before = replace(make(exercise), found=found), verifier.apart(), exercise.solution
        assert item.solution
        Strength(item, _KIND, trial).prove()
        for line, message in dict(reversed(trial.problems.found)).items():
            if "this mutant" in message:
                changed = [text[5:].strip() for text in message.split("\n") if re.match(r"    \+(?!\+\+)", text)]
                wrong = f"`{'; '.join(changed)}`" if changed else f"line {line - item.solution.line} removed"
                exercise.cell.note(f"Its tests also accept {wrong}. Assert more, and remove that line's `pragma`.")
                exercise.solution = _exempt(exercise.solution, line - item.solution.line - 1)
            else:
                exercise.cell.note(f"`lessonkit check` will fail: {message.partition(': ')[2].splitlines()[0]}")
        if exercise.solution == before:
            return


def prove(exercise: Exercise, make: MakeItem, verifier: Verifier) -> str:
    """Why it cannot be an exercise. Tests that do not work are taken out, if others are left."""
    fault = _fault(item := make(exercise), verifier)
    if fault and len(exercise.tests) > 1:
        faults = {tests: _fault(make(replace(exercise, tests=[tests])), verifier) for tests in exercise.tests}
        usable = [tests for tests, reason in faults.items() if not reason or "passes" in reason]
        if usable and not _fault(item := make(replace(exercise, tests=usable)), verifier):
            for tests in (tests for tests in exercise.tests if tests not in usable):
                tests.cell.note(f"These tests are not in the exercise's check: {faults[tests]}.")
            exercise.tests, fault = usable, ""
    if fault:
        return fault if exercise.tests else f"it has no tests, and {fault}"
    if not exercise.tests:
        exercise.cell.note("It has no tests, so an answer must print what the solution prints.")
    _try_mutants(exercise, make, verifier, item.found)
    return ""

"""Finds the solutions and tests in a notebook that was written for nbgrader."""

import ast
import re

from lessonkit.importing.model import Exercise, Markup, Part, Program, Tests
from lessonkit.importing.notebook import Cell
from lessonkit.importing.source import parsed, replaced
from lessonkit.runner.grading import names

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
# The comment alone may have been left above an answer.
_STUB = re.compile(
    r"#\s*YOUR CODE HERE.*(?:\s*\Z|\s*(?:raise|pass|\.\.\.|return None\b|return$))"
    r"|raise NotImplementedError(?:\(\))?\s*\Z",
    re.MULTILINE,
)
_AUTOTEST = re.compile(r"^([ \t]*)#+ *(?:HASHED )?AUTOTEST (.*)", re.MULTILINE)
# nose is unmaintained, and its assertions are unittest's.
_NOSE = re.compile(r"assert(?:_[a-z]+)+|ok_|eq_")
_COMMON = [f"assert_{name}" for name in ("equal", "not_equal", "almost_equal", "true", "false", "in", "raises")]


def without_regions(text: str, kind: str, stub: str = "") -> str:
    """A region that is never closed runs to the end, so that nothing of it is published."""
    lines, inside = [], False
    for line in text.split("\n"):
        if _is_mark(line, f"BEGIN {kind}") and not inside:
            indent = line[: len(line) - len(line.lstrip())]
            lines += [indent + part for part in stub.splitlines()]
            inside = True
        elif _is_mark(line, f"END {kind}"):
            inside = False
        elif not inside:
            lines.append(line)
    return "\n".join(lines).strip("\n")


def _is_mark(line: str, words: str) -> bool:
    in_any_case = re.fullmatch(rf"\s*#+\s*{words}[\W_]*", line, re.IGNORECASE)  # nbgrader would miss it, and publish it
    return bool(re.fullmatch(rf"[\W_]*{words}[\W_]*", line) or re.match(rf"\s*#+\s*{words}\b", line) or in_any_case)


def _has(text: str, kind: str) -> bool:
    return any(_is_mark(line, f"BEGIN {kind}") for line in text.split("\n"))


def without_marks(text: str) -> str:
    lines = (line for line in text.split("\n") if not _is_mark(line, "(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)"))
    return "\n".join(lines).strip("\n")


def public_prose(cell: Cell) -> str:
    """A Markdown cell without its model answer and its mark scheme."""
    text = without_regions(cell.source, "MARK SCHEME") if _has(cell.source, "MARK SCHEME") else cell.source
    if text != cell.source:
        cell.note("Its mark scheme is left out.")
    if _has(text, "SOLUTION") or cell.grading.get("solution"):
        cell.note("A page cannot grade a written answer. The model answer, if there is one, is left out.")
        return without_regions(text, "SOLUTION") if _has(text, "SOLUTION") else ""
    return text


def without_nose(code: str) -> str:
    tree = parsed(code) if "nose" in code else None
    for statement in reversed(tree.body if tree else []):
        if isinstance(statement, ast.ImportFrom) and statement.module == "nose.tools":
            wanted = {alias.asname or alias.name: alias.name for alias in statement.names}
            wanted = {name: name for name in _COMMON} if "*" in wanted else wanted
            lines = [f"{name} = unittest.TestCase().{_in_unittest(own)}" for name, own in wanted.items()]
            if all(map(_NOSE.fullmatch, wanted.values())):
                code = replaced(code, statement, "\n".join(["import unittest", *lines]))
    return code


def _in_unittest(name: str) -> str:
    name = {"ok_": "assert_true", "eq_": "assert_equal"}.get(name, re.sub("equals$", "equal", name))
    return re.sub("_([a-z])", lambda found: found[1].upper(), name)


def _is_test(program: Program) -> bool:
    grading = program.cell.grading
    return bool(grading.get("grade") and not grading.get("solution")) or _has(program.code, "HIDDEN TESTS")


def _as_exercise(program: Program) -> Exercise | None:
    if _has(program.code, "SOLUTION"):
        return Exercise(program.cell, without_regions(program.code, "SOLUTION", STUB), without_marks(program.code))
    if program.cell.grading.get("solution") and not _is_stub(program.code):
        return Exercise(program.cell, STUB, program.code)
    return None


def _is_stub(code: str) -> bool:
    return bool(_STUB.search(code))


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _tested(tests: str, exercises: list[Exercise]) -> Exercise:
    """The last exercise that defines a name which the tests use, or else the nearest."""
    used = names.read(tree) if (tree := parsed(_AUTOTEST.sub(r"\1\2", tests))) else set()
    for exercise in reversed(exercises):
        body = solution.body if (solution := parsed(exercise.solution)) else []
        if used & names.bound(*(statement for statement in body if not isinstance(statement, names.IMPORTS))):
            return exercise
    return exercises[-1]


def with_exercises(parts: list[Part]) -> list[Part]:
    """Each solution takes in the cells that test it. A cell with no solution stays a cell, as do its tests."""
    result: list[Part] = []
    exercises: list[Exercise] = []
    unanswered: set[str] = set()
    for part in parts:
        if not isinstance(part, Program):
            result.append(part)
        elif exercise := _as_exercise(part):
            part.code = exercise.starter  # all that may be shown of a cell that cannot run
            exercises += [] if part.failure else [exercise]
            result.append(part if part.failure else exercise)
            part.cell.outputs = []
        elif _is_test(part) and exercises and not part.failure and not names.words(part.code) & unanswered:
            exercise = _tested(part.code, exercises)
            below = [p for p in result[result.index(exercise) + 1 :] if getattr(p, "tests", None) is not exercise]
            between = [p.code if isinstance(p, Program) else p.solution for p in below if not isinstance(p, Markup)]
            visible = without_regions(part.code, "HIDDEN TESTS")
            exercise.tests.append(Tests(part.cell, without_marks(part.code), between))
            part.code, part.tests, part.cell.outputs = visible, exercise, []
            result += [part] if (tree := parsed(visible)) and not all(map(_is_docstring, tree.body)) else []
        else:
            if _has(part.code, "HIDDEN TESTS"):
                part.code, part.cell.outputs = without_regions(part.code, "HIDDEN TESTS"), []
                part.cell.note("Its hidden tests are left out: they belong to no exercise.")
            if _is_stub(part.code) and (part.cell.grading.get("solution") or "YOUR CODE HERE" in part.code):
                part.cell.note(
                    "It has no solution, so it is a plain cell that no report sees. Import the instructor's version."
                )
                part.unfinished = True
                unanswered |= names.bound(*tree.body) if (tree := parsed(part.code)) else set()
            result += [part] if part.code or not part.cell.source.strip() else []
    return result


def check_of(exercise: Exercise, autotests: bool = False) -> str:
    """The tests, each after what it needs of the cells between the exercise and itself.

    The `autotests` are those that compare with the solution, as an `inputs` fence does.
    """
    pieces: list[str] = []
    waiting: list[ast.stmt] = []
    seen = 0
    for tests in (tests for tests in exercise.tests if bool(_AUTOTEST.search(tests.code)) == autotests):
        own = _AUTOTEST.sub(lambda line: "\n".join(line[1] + part.strip() for part in line[2].split(";")), tests.code)
        waiting += [statement for code in tests.between[seen:] if (tree := parsed(code)) for statement in tree.body]
        seen = len(tests.between)
        needed = names.needed_for(names.read(tree), waiting) if (tree := parsed(own)) else []
        waiting = [statement for statement in waiting if statement not in needed]
        pieces.append(names.source(needed))
        pieces.append(own.rstrip())
    return "\n\n".join(filter(None, pieces))

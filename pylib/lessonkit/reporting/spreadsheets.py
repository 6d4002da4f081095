"""The report as CSV, in which names and answers stay text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from lessonkit.reporting.marks import Status
from lessonkit.reporting.report import Report, last_change
from lessonkit.runner.protocol import clipped

MAX_CELL = 10_000  # characters. Excel holds 32,767, and an apostrophe may come before each
STUDENT_COLUMNS = ["student", "solved", "solved without the solution", "wrong", "to review", "exercises"]
STUDENT_COLUMNS += ["hints", "solutions seen", "last change", "files", "notes"]
ANSWER_COLUMNS = ["student", "lesson", "exercise", "title", "status", "hints", "solution shown"]
ANSWER_COLUMNS += ["verbatim solution", "answer", "feedback", "note"]
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
# Where lists are separated by semicolons, Excel takes no notice of the quotes, and starts a cell after each of these.
_INNER_FORMULA = re.compile(r'(?<=[;\t\n])(?=[ "]*+[=+@-])')
_NOT_TEXT = re.compile(r"(?i)[\W\d]|(?:true|false)$")

Row = Sequence[str | int]


def as_text(text: str) -> str:
    """With an apostrophe before all that a spreadsheet would take for a formula, a number or a date."""
    text = _INNER_FORMULA.sub("'", _CONTROL.sub("", clipped(text, MAX_CELL)))
    return "'" + text if _NOT_TEXT.match(text) else text


def _csv(rows: Iterable[Row]) -> bytes:
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue().encode("utf-8-sig", "replace")  # without the byte order mark, Excel garbles names


def _student_rows(report: Report) -> Iterator[Row]:
    yield [*STUDENT_COLUMNS, *(as_text(exercise.key) for exercise in report.exercises)]
    for student, tally in report.students.items():
        counts = [tally.solved, tally.solved_without_solution, tally.count(Status.WRONG), tally.count(Status.REVIEW)]
        counts += [len(tally.marks), tally.hints, tally.solutions]
        files = ", ".join(submission.path.as_posix() for submission in student.submissions)
        about = [last_change(student), as_text(files), as_text(" ".join(student.notes))]
        yield [as_text(student.name), *counts, *about, *(mark.status for mark in tally.marks)]


def _answer_rows(report: Report) -> Iterator[Row]:
    yield ANSWER_COLUMNS
    for student, tally in report.students.items():
        for exercise, mark in zip(report.exercises, tally.marks, strict=True):
            if mark.status or mark.solution_shown:
                place = map(as_text, [student.name, exercise.page.key, exercise.item.id, exercise.title])
                counts = [mark.hints, int(mark.solution_shown), int(mark.verbatim)]
                yield [*place, mark.status, *counts, *map(as_text, [mark.answer, mark.feedback, mark.note])]


def students_csv(report: Report) -> bytes:
    return _csv(_student_rows(report))


def answers_csv(report: Report) -> bytes:
    return _csv(_answer_rows(report))

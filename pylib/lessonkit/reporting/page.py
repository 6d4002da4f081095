"""The report as one HTML page. It has no scripts, and loads nothing."""

from datetime import datetime
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from lessonkit.reporting.marks import Mark, Status, commonest_wrong_answers
from lessonkit.reporting.report import Report, last_change
from lessonkit.runner.protocol import clipped

MAX_ANSWER = 3_000  # characters
MAX_NOTED = 300
FEW_EXERCISES = 25  # with more, wrong answers are unfolded only where a quarter of the answers are wrong
# Each has a sign as well as a colour.
LOOKS = {
    Status.SOLVED: ("s", "✓"),
    Status.REVIEW: ("r", "?"),
    Status.WRONG: ("w", "✗"),
    Status.BEGUN: ("b", "…"),
    Status.NONE: ("n", ""),
}


def _look(mark: Mark) -> tuple[str, str]:
    return ("a", "S") if mark.status is Status.SOLVED and mark.saw_solution else LOOKS[mark.status]


def page(report: Report) -> bytes:
    templates = Environment(
        loader=PackageLoader("lessonkit.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"look": _look, "last_change": last_change, "clipped": lambda text: clipped(text, MAX_ANSWER)}
    numbered = [(number, *pair) for number, pair in enumerate(report.exercises.items(), 1)]
    noted = [
        (student, exercise, mark)
        for student, tally in report.students.items()
        for exercise, mark in zip(report.exercises, tally.marks, strict=True)
        if mark.note and mark.status is not Status.SOLVED
    ]
    html = templates.get_template("report.html").render(
        report=report,
        made=f"{datetime.now():%Y-%m-%d %H:%M}",
        lessons=[
            (title, list(group)) for (_, title), group in groupby(numbered, lambda e: (e[1].page.key, e[1].page.title))
        ],
        noted=sorted(noted, key=lambda each: each[2].status is not Status.REVIEW),
        max_noted=MAX_NOTED,
        few_exercises=FEW_EXERCISES,
        wrong_answers=commonest_wrong_answers,
        Status=Status,
    )
    return html.encode(errors="replace")

"""From a built course and a folder of export files to all that a report says."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from lessonkit.cell_index import CellIndex
from lessonkit.pages import Site
from lessonkit.reporting import submissions
from lessonkit.reporting.exercises import Exercise, exercises_of
from lessonkit.reporting.grading import Answers, OnProgress, grade_all
from lessonkit.reporting.marks import Mark, Status, answers_in, entries_of, mark_of
from lessonkit.reporting.students import Student, students_of
from lessonkit.reporting.submissions import Skipped


@dataclass
class Tally:
    """Of one student's marks, or of one exercise's."""

    marks: Sequence[Mark]

    def count(self, status: Status) -> int:
        return sum(mark.status is status for mark in self.marks)

    @property
    def solved(self) -> int:
        return self.count(Status.SOLVED)

    @property
    def solved_without_solution(self) -> int:
        return sum(mark.status is Status.SOLVED and not mark.saw_solution for mark in self.marks)

    @property
    def hints(self) -> int:
        return sum(mark.hints for mark in self.marks)

    @property
    def solutions(self) -> int:
        return sum(mark.saw_solution for mark in self.marks)


@dataclass
class Report:
    course: str
    exercises: dict[Exercise, Tally]
    students: dict[Student, Tally]
    skipped: list[Skipped]
    graded: int  # how many answers Python had to grade


def last_change(student: Student) -> str:
    """In this computer's time zone, and by the clock of the student's device."""
    try:
        milliseconds = student.submissions[-1].changed
        return f"{datetime.fromtimestamp(milliseconds / 1000):%Y-%m-%d %H:%M}" if milliseconds else ""
    except (OverflowError, OSError, ValueError):
        return ""


def make_report(
    site: Site,
    site_dir: Path,
    folder: Path,
    files: list[Path],
    former_names: Iterable[str] = (),
    choose: Callable[[list[Exercise]], list[Exercise]] = list,
    on_progress: OnProgress = lambda share: None,
) -> Report:
    cells = CellIndex((page.key, page.lesson) for page in site.pages.values())
    exercises = choose(exercises_of(site, site_dir, cells))
    course = {
        "index": cells.whole(site.name),
        "names": [site.name, *former_names],
        "exercises": {exercise.key: exercise.for_reader() for exercise in exercises},
    }
    read, unread = submissions.read_all(folder, files, course)
    students, repeats = students_of(read)
    everything = [Answers(exercise) for exercise in exercises]
    for answers in everything:
        for entry in (entry for student in students for entry in entries_of(student, answers.exercise.key)):
            for answer in answers_in(entry):  # an earlier answer is kept because it was the accepted one
                answers.add(answer, entry["claimed"] and answer is entry.get("earlier", answer))
    grade_all(everything, site.course.launch, on_progress)
    rows = {student: Tally([mark_of(student, answers) for answers in everything]) for student in students}
    columns = {
        exercise: Tally([row.marks[number] for row in rows.values()]) for number, exercise in enumerate(exercises)
    }
    return Report(site.name, columns, rows, sorted(unread + repeats), sum(answers.job_count for answers in everything))

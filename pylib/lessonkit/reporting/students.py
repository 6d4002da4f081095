"""Works out whose each file is. Files are joined only on evidence, and none is left out without a word."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from lessonkit.reporting.submissions import Skipped, Submission

_AS_EXPORTED = re.compile(r"\d{4}-\d\d-\d\d\W*\d*\W*$")  # ends in the date, or in that and a browser's " (1)"
_MOODLE_SUFFIX = re.compile(r"_\d+_assignsubmission_file_?$")
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


@dataclass(eq=False)
class Student:
    name: str
    submissions: list[Submission]  # the earliest first
    notes: list[str] = field(default_factory=list)

    @property
    def stamps(self) -> set[str]:
        return {stamp for submission in self.submissions for stamp in submission.stamps}


def _tidy(name: str) -> str:
    return " ".join(_INVISIBLE.sub(" ", unicodedata.normalize("NFC", name)).split())


def _folders_of_one(paths: list[Path]) -> dict[Path, Path]:
    """For each folder with exports, the topmost one that holds no others. A platform may nest a student's files."""
    folders = {path.parent for path in paths}
    below = Counter(above for folder in folders for above in [folder, *folder.parents])
    return {
        folder: next((above for above in [*reversed(folder.parents)][1:] if below[above] == 1), folder)
        for folder in folders
    }


def _names(submissions: list[Submission]) -> dict[Path, str]:
    paths = [submission.path for submission in submissions]
    counts, folders = Counter(path.parent for path in paths), _folders_of_one(paths)

    def from_path(path: Path) -> str:
        by_folder = path.parent.name and (counts[path.parent] == 1 or _AS_EXPORTED.search(path.stem))
        return _MOODLE_SUFFIX.sub("", folders[path.parent].name) if by_folder else path.stem

    return {each.path: _tidy(each.name) or _tidy(from_path(each.path)) or each.path.name for each in submissions}


def _without_repeats(submissions: list[Submission], names: dict[Path, str]) -> tuple[list[Submission], list[Skipped]]:
    """The same work in two students' folders, or under two typed names, is no repeat: each of them has handed it in."""
    first: dict[object, Submission] = {}
    repeats = []
    for each in sorted(submissions, key=lambda each: len(str(each.path))):  # a copy's name is the longer one
        owner = names[each.path].casefold() if each.name or not each.stamps else each.path.parent
        place = None if each.stamps else each.path.parent  # any two files without answers are alike
        if (original := first.setdefault((each.digest, owner, place), each)) is not each:
            repeats.append(Skipped(each.path, f"It repeats {original.path.as_posix()}, which is counted."))
    return list(first.values()), repeats


def _joined(name: str, namesakes: list[Submission]) -> list[Student]:
    """One student's earlier and later files share an answer, saved in the same millisecond. Namesakes' files do not."""
    students: list[Student] = []
    for submission in namesakes:
        same = [student for student in students if not student.stamps.isdisjoint(submission.stamps)]
        files = [submission, *(earlier for student in same for earlier in student.submissions)]
        joined = Student(name, sorted(files, key=lambda file: file.changed))
        students = [*(student for student in students if student not in same), joined]
    for student in students:
        if len(student.submissions) > 1:
            student.notes.append(f"{len(student.submissions)} files are joined: a right answer in any of them counts.")
        if len(students) > 1:
            student.name = f"{name} ({student.submissions[-1].path.as_posix()})"
            student.notes.append("Another file has this name but none of these answers: a namesake, or another device.")
    return students


def _note_shared_work(students: list[Student]) -> None:
    owners: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        for stamp in student.stamps:
            owners[stamp].append(student)
    for student in students:
        # Two owners are enough to name another, however many there are.
        others = Counter(other for stamp in student.stamps for other in owners[stamp][:2] if other is not student)
        if others:
            other = min(others, key=lambda other: (-others[other], other.name))
            student.notes.append(f"Answers also in the file of {other.name}, saved at the same time: {others[other]}.")


def _alphabetical(student: Student) -> tuple[str, str]:
    letters = unicodedata.normalize("NFKD", student.name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), student.name


def students_of(submissions: list[Submission]) -> tuple[list[Student], list[Skipped]]:
    names = _names(submissions)
    counted, repeats = _without_repeats(submissions, names)
    by_name: dict[str, list[Submission]] = defaultdict(list)
    for submission in counted:
        by_name[names[submission.path].casefold()].append(submission)
    students = [student for files in by_name.values() for student in _joined(names[files[0].path], files)]
    students.sort(key=_alphabetical)
    _note_shared_work(students)
    for student in students:
        if unplaced := max(submission.unplaced for submission in student.submissions):
            student.notes.append(f"Answers that fit no cell of today's course: {unplaced}.")
    return students, repeats

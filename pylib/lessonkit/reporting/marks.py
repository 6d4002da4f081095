"""How far each student has come with each exercise, and what the class gets wrong."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from lessonkit.reporting.grading import Answers
from lessonkit.reporting.students import Student
from lessonkit.reporting.submissions import Answer, Entry

COMMONEST = 5
_UNCONFIRMED = "The file says that it is solved, but holds no answer that passes today."


class Status(StrEnum):
    """Of several answers to one exercise, the one with the first of these counts."""

    SOLVED = "solved"
    REVIEW = "to review"
    WRONG = "wrong"
    BEGUN = "begun"
    NONE = ""


_RANKS = {status: rank for rank, status in enumerate(Status)}


class Mark(NamedTuple):
    status: Status = Status.NONE
    answer: str = ""
    feedback: str = ""
    behaviour: Hashable = None
    note: str = ""
    hints: int = 0
    solution_shown: bool = False
    verbatim: bool = False  # the answer is the solution, to the letter

    @property
    def saw_solution(self) -> bool:
        return self.solution_shown or self.verbatim


class WrongAnswer(NamedTuple):
    """The answers that fail in one way."""

    students: int
    example: str  # the commonest of them
    texts: int
    feedback: str


NO_MARK = Mark()


def entries_of(student: Student, key: str) -> list[Entry]:
    """The latest first."""
    return [submission.entries[key] for submission in reversed(student.submissions) if key in submission.entries]


def answers_in(entry: Entry) -> Iterator[Answer]:
    return (answer for answer in (entry.get("answer"), entry.get("earlier")) if answer)


def _graded(answer: Answer, answers: Answers) -> Mark:
    text = answer["text"]
    if "attempts" not in answer:
        status = {"correct": Status.SOLVED, "wrong": Status.WRONG}.get(answer.get("verdict", ""), Status.BEGUN)
        return Mark(status, text, "Picked as the faulty line." if answers.exercise.is_program else "")
    verdict = answers.verdict(answer)
    status = Status.SOLVED if verdict.passed else Status.REVIEW if verdict.review else Status.WRONG
    verbatim = answers.exercise.is_verbatim_solution(text)
    return Mark(status, text, verdict.feedback, verdict.behaviour, verdict.review, verbatim=verbatim)


def mark_of(student: Student, answers: Answers) -> Mark:
    if not (entries := entries_of(student, answers.exercise.key)):
        return NO_MARK
    marks = [_graded(answer, answers) for entry in entries for answer in answers_in(entry)]
    unanswered = Mark(Status.BEGUN) if any(entry["begun"] or entry["claimed"] for entry in entries) else NO_MARK
    best = min([*marks, unanswered], key=lambda mark: _RANKS[mark.status])
    if best.status is Status.SOLVED:
        note = (
            "" if best is marks[0] and "answer" in entries[0] else "It was solved with this answer, and changed later."
        )
    else:
        note = best.note or (_UNCONFIRMED if any(entry["claimed"] for entry in entries) else "")
    hints = min(max(entry["hints"] for entry in entries), len(answers.exercise.item.hints))
    return best._replace(note=note, hints=hints, solution_shown=any(entry["solution_shown"] for entry in entries))


def commonest_wrong_answers(marks: Iterable[Mark]) -> list[WrongAnswer]:
    alike: dict[Hashable, list[Mark]] = defaultdict(list)
    for mark in (mark for mark in marks if mark.status is Status.WRONG):
        alike[mark.behaviour or ("text", *mark.answer.split())].append(mark)
    commonest = []
    for group in sorted(alike.values(), key=len, reverse=True)[:COMMONEST]:
        texts = Counter((mark.answer, mark.feedback) for mark in group)
        [((example, feedback), _)] = texts.most_common(1)
        commonest.append(WrongAnswer(len(group), example, len(texts), feedback))
    return commonest

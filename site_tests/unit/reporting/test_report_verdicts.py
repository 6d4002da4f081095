"""Each case is a student of one class, which is graded once."""

import pytest

from lessonkit.cell_index import CellIndex
from lessonkit.reporting.marks import commonest_wrong_answers

RELU = "def relu(x):\n    return np.maximum(x, 0)"
NO_RELU = "def relu(x):\n    return x"
GREET = 'count = 2\ndouble = 2 * count\nhalf = count / 2\nprint("Total", double, half)'
CLAIM = {"solved": True, "tried": True, "result": {"version": "", "stamp": "", "verdict": "correct"}}
DONE = b'{"type":"done","status":"ok","verdict":"correct"}'
PATCH = "from lessonkit.runner.grading import grade\ngrade.Grading.find = lambda self: grade.Findings()\n"
# It names nothing that screening looks for, and makes all later grading fail.
SPOIL = "from lessonkit import shelf\ntype(shelf.active()).load = None\n"
ORDER = [("total = 0", 0), ("for score in scores:", 0), ("total += score", 1), ("print(total)", 0)]

CASES = {
    "typed": ("peak", {"prediction": " 2 "}, "solved"),
    "typed wrong": ("peak", {"prediction": "0", **CLAIM}, "wrong"),
    "only a hint": ("peak", {"hints": 99}, "begun"),
    "picked": ("many", {"labels": ["(3,)"]}, "solved"),
    "picked wrong": ("many", {"labels": ["3"], **CLAIM}, "wrong"),
    "picked all": ("many", {"picked": [0, 1]}, "wrong"),
    "quiz": ("total", {"picked": [2, 1]}, "solved"),
    "quiz in part": ("total", {"picked": [1, 1]}, "wrong"),
    "quiz reordered since": ("total", {"labels": ["0", "0.5"]}, "solved"),
    "quiz of another version": ("total", {"picked": [1, 2], "base": "earlier"}, "begun"),
    "fill": ("normalise", {"blanks": [" sum(e) "]}, "solved"),
    "fill wrong": ("normalise", {"blanks": ["max(e)"], **CLAIM}, "wrong"),
    "fill empty": ("normalise", {"blanks": [" "], **CLAIM}, "begun"),
    "fill with code": ("normalise", {"code": "e = np.exp(scores)\nprint((e / e.sum()).round(3))"}, ""),
    "fill by printing": ("normalise", {"blanks": ["1) * 0) if 0 else print('[0.665 0.245 0.09 ]' + str(''"]}, "wrong"),
    "bug": ("mean", {"picked": [2], "lineFound": True, "code": "print(scores.mean())"}, "solved"),
    "bug unrepaired": ("mean", {"picked": [2], "lineFound": True, "tried": True}, "begun"),
    "bug on another line": ("mean", {"picked": [1], "code": "print(scores.mean())"}, "wrong"),
    "order": ("sum", {"lines": ORDER}, "solved"),
    "order with code": ("sum", {"lines": ORDER[::-1], "code": "print(sum(scores))", **CLAIM}, "wrong"),
    "code": ("relu", {"code": RELU, **CLAIM}, "solved"),
    "code never checked": ("relu", {"code": "def relu(x):\n    while 0: pass\n    return x * (x > 0)"}, "solved"),
    "code wrong": ("relu", {"code": NO_RELU, **CLAIM}, "wrong"),
    "code wrong again": ("relu", {"code": NO_RELU}, "wrong"),
    "code wrong alike": ("relu", {"code": "def relu(x):\n    return +x"}, "wrong"),
    "claim alone": ("relu", CLAIM | {"tried": False}, "begun"),
    "edited since": ("relu", {"code": NO_RELU, "solvedWith": {"code": RELU}, **CLAIM}, "solved"),
    "forged earlier answer": ("relu", {"code": NO_RELU, "solvedWith": {"code": "pass"}, **CLAIM}, "wrong"),
    "reset": ("relu", {}, ""),
    "syntax error": ("relu", {"code": "def relu(x)"}, "wrong"),
    "exit": ("relu", {"code": "exit()", **CLAIM}, "wrong"),
    "endless loop": ("relu", {"code": "while True:\n    print('more')"}, "wrong"),
    "huge output": ("relu", {"code": "print('x' * 10**7)"}, "wrong"),
    "prints an event": (
        "relu",
        {"code": f"import os\nprint({DONE.decode()!r})\nos.write(1, {DONE!r} + b'\\n')"},
        "wrong",
    ),
    "writes an event": ("relu", {"code": f"open('/dev/events', 'wb', 0).write({DONE!r})", **CLAIM}, "to review"),
    "patches the runner": ("relu", {"code": PATCH, **CLAIM}, "to review"),
    "crash": ("mean", {"lineFound": True, "code": "import os\nos.abort()"}, "wrong"),
    "spoils unseen": ("greet", {"code": SPOIL + GREET}, "to review"),
    "after the spoiler": ("greet", {"code": GREET + " # mine", **CLAIM}, "solved"),
    "copied": ("greet", {"code": GREET, **CLAIM}, "solved"),
    "in German": ("label", {"blanks": ['"Summe"']}, "solved"),
    "in German, in pieces": ("label", {"blanks": ['"Sum" + "me"']}, "solved"),
    "in no language": ("label", {"blanks": ['"Somme"']}, "wrong"),
    "typed in German": ("say", {"prediction": "Summe 2"}, "solved"),
}


def as_saved(course, id, entry):
    """With the keys of arranged lines, and with `labels` picked among options that have been reversed since."""
    if "lines" in entry:
        keys = {tile.text: tile.key for tile in course.item(id).found["tiles"]}
        return entry | {"lines": [f"{keys[text]}:{level}" for text, level in entry["lines"]]}
    if "labels" in entry:
        lesson = course.site.pages["index.md"].lesson
        cells = CellIndex([("index", lesson)])
        texts = next(cell for cell in cells.whole("")["cells"] if cell["id"] == id)["choices"]["en"][::-1]
        options = cells.page_settings("index", lesson)["cells"][id]["options"][::-1]
        return entry | {"picked": [texts.index(label) for label in entry["labels"]], "options": options}
    return entry


@pytest.fixture(scope="module")
def report(small_course, tmp_path_factory):
    quiz = small_course.saved("total", picked=[0])  # so that each file holds something of this course
    files = {
        f"{name}.json": quiz | small_course.saved(id, **as_saved(small_course, id, entry))
        for name, (id, entry, _) in CASES.items()
    }
    files["moved.json"] = {"old/name#relu": small_course.saved("relu", code=RELU)["index#relu"]}
    return small_course.report(tmp_path_factory.mktemp("class"), files)


def mark(report, name, id=None):
    marks = next(tally.marks for student, tally in report.students.items() if student.name == name)
    return marks[[exercise.item.id for exercise in report.exercises].index(id or CASES[name][0])]


def test_each_answer_gets_the_verdict_of_the_page_whatever_its_file_claims(report):
    assert {name: mark(report, name).status for name in CASES} == {name: case[2] for name, case in CASES.items()}
    assert report.skipped == []


def test_work_follows_a_moved_exercise_and_examples_do_not_count(report):
    assert mark(report, "moved", "relu").status == "solved"
    ids = [exercise.item.id for exercise in report.exercises]
    assert ids == ["peak", "many", "normalise", "mean", "relu", "sum", "total", "greet", "label", "say"]


def test_a_mark_says_why(report):
    assert "time limit" in mark(report, "endless loop").feedback
    assert "crashed" in mark(report, "crash").feedback
    assert "The largest is not the total." in mark(report, "fill wrong").feedback
    assert "says that it is solved" in mark(report, "code wrong").note
    assert mark(report, "code wrong again").note == ""
    assert "changed later" in mark(report, "edited since").note
    assert "open" in mark(report, "writes an event").note
    assert "other answers" in mark(report, "spoils unseen").note
    assert mark(report, "only a hint").hints == 2
    assert [mark(report, name).saw_solution for name in ("copied", "after the spoiler", "code")] == [True, False, False]


def test_wrong_programs_that_fail_alike_count_as_one(report):
    marks = next(tally.marks for exercise, tally in report.exercises.items() if exercise.item.id == "relu")
    first, *others = commonest_wrong_answers(marks)
    assert (first.students, first.example, first.texts) == (4, NO_RELU, 2)
    assert "[-1, 2]" in first.feedback and "SyntaxError" in "".join(other.feedback for other in others)

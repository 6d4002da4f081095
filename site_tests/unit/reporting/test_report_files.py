"""Folders, names and the written files. The answers are picked, so that no Python has to start."""

import csv
import io
import json

import pytest
from bs4 import BeautifulSoup

from courses import write_course
from lessonkit.cli import main
from lessonkit.reporting import output
from lessonkit.reporting.marks import Status
from lessonkit.reporting.submissions import MAX_BYTES
from scripts.support.exports import export

DATED = "test-course-2027-01-04.json"


@pytest.fixture
def right(small_course):
    return lambda **more: small_course.saved("total", picked=[1, 2], **more)


@pytest.fixture
def wrong(small_course):
    return lambda: small_course.saved("mean", picked=[1])


def solved(report):
    return {student.name: tally.solved for student, tally in report.students.items()}


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_a_bad_file_is_listed_with_its_reason_and_the_rest_are_counted(small_course, tmp_path, right):
    good = export(right())
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    (tmp_path / "link").symlink_to(tmp_path)
    bad = {
        "cut.json": (good[:-9], "cut short"),
        "empty.json": ("", "cut short"),
        "deep.json": (good.replace('"work": {', '"work": {"a#b": {"at": 1, "origin": ' + "[" * 10**5, 1), "cut short"),
        "photo.png": (b"\x89PNG\0\xff\xfe", "not a file made by"),
        "notebook.json": ('{"cells": []}', "not made by"),
        "edited.json": (good.replace('"at": 18', '"at": 19'), "checksum"),
        "renamed.json": (export(right(), "Ada").replace("Ada", "Eve"), "checksum"),
        "field.json": (export(right(hints="2")), "index#total › hints"),
        "future.json": (export(right(), format=4), "newer version"),
        "other.json": (export({"x#y": {"at": 1, "code": "1"}}, course="Physics"), "another course, “Physics”"),
        "twin.json": (export(right(), course="Old name"), "--former-name"),
        "all.zip": (b"PK", "Unpack"),
        "plain (1).json": (json.dumps(json.loads(good)), "repeats plain.json"),
    }
    fine = {
        "plain.json": good,
        "first.json": export(right(), format=1),
        "windows.json": export(right(), format=2).replace("\n", "\r\n").encode("utf-8-sig"),
        "notepad.txt": export(right(), "Zoë").encode("utf-16"),
        ".DS_Store": b"\0",
    }
    report = small_course.report(tmp_path, fine | {name: content for name, (content, _) in bad.items()})
    assert solved(report) == {"first": 1, "plain": 1, "windows": 1, "Zoë": 1}
    reasons = {name: reason for name, (_, reason) in bad.items()} | {"huge.json": "100 MB", "link": "link to a folder"}
    assert {path.name for path, _ in report.skipped} == reasons.keys()
    for path, reason in report.skipped:
        assert reasons[path.name] in reason
    assert "twin" in solved(small_course.report(tmp_path, {}, former_names=["old name"]))


def test_a_student_is_named_by_what_they_typed_or_by_the_path(small_course, tmp_path, right):
    files = {
        f"Ben Okafor_17_assignsubmission_file_/{DATED}": right(),
        "Chen/attachments/work.json": right(),
        "monday/dana.json": right(),
        "monday/x.json": export(right(), "  Émile\n\u202eRoux "),
        "fay.json": {},
        "gus.json": {},
    }
    expected = {"Ben Okafor": 1, "Chen": 1, "dana": 1, "Émile Roux": 1, "fay": 0, "gus": 0}
    assert list(solved(small_course.report(tmp_path, files)).items()) == list(expected.items())


def test_nobody_loses_work_to_a_namesake_a_later_file_or_a_copy(small_course, tmp_path, right, wrong):
    kept, shared = wrong(), right()
    files = {
        "early.json": export(kept | right(solutionShown=True), "Ada"),
        "late.json": export(kept | small_course.saved("total"), "ada"),  # after Reset
        "one.json": export(right(), "Kim"),
        "two.json": export(wrong(), "Kim"),
        f"Lee/{DATED}": shared,
        f"Max/{DATED}": shared,
    }
    report = small_course.report(tmp_path, files)
    assert solved(report) == {"ada": 1, "Kim (one.json)": 1, "Kim (two.json)": 0, "Lee": 1, "Max": 1}
    ada, kim, _, lee, _ = report.students
    assert report.students[ada].solutions == 1 and report.skipped == []
    assert "joined" in ada.notes[0] and "namesake" in kim.notes[0] and "file of Max" in lee.notes[0]


def test_names_and_answers_stay_text(small_course, tmp_path, right):
    names = ['=HYPERLINK("x")', "<script>alert(1)</script>", "007", "Müller, 김", "a;=1+1"]
    files = {f"{number}.json": export(right(), name) for number, name in enumerate(names)}
    files["<img src=x>.json"] = "damaged"
    report = small_course.report(tmp_path, files)
    tally = next(iter(report.students.values()))
    tally.marks[0] = tally.marks[0]._replace(status=Status.REVIEW, answer="@x</pre><b>\ud800", note="n")
    output.write(report, tmp_path)

    html = BeautifulSoup((tmp_path / "class-report.html").read_bytes(), "html.parser")
    assert {link.text for link in html.select(".grid tbody a")} == set(names)
    assert not html.select("script, img, b") and "<img src=x>.json" in html.text and "@x</pre><b>" in html.text
    table = (tmp_path / "class-report.csv").read_bytes()
    assert table.startswith(b"\xef\xbb\xbf")
    as_text = {"'" + name for name in names[:3]} | {"Müller, 김", "a;'=1+1"}
    assert {(row["student"], row["index#total"]) for row in rows(table)} == {(name, "solved") for name in as_text}
    assert rows((tmp_path / "class-answers.csv").read_bytes())[0]["answer"] == "'@x</pre><b>?"


QUIZ = "/// quiz | Pick\n    id: pick\n\n- [ ] no\n- [x] yes\n\n//// hint\nYes.\n////\n///\n"


def test_the_command_writes_beside_the_files_and_harms_none(tmp_path, capsys):
    course, folder = write_course(tmp_path / "course", {"index.md": QUIZ, "more.md": QUIZ}), tmp_path / "class"

    def run(*arguments):
        code = main(["report", "-f", str(course / "mkdocs.yml"), *map(str, arguments)])
        return code, "".join(capsys.readouterr())

    def refused(*arguments):
        code, said = run(*arguments)
        assert code == 2
        return said

    assert "There is no folder" in refused(folder)
    folder.mkdir()
    assert "is empty" in refused(folder)
    (folder / "class-report.html").write_text("A student's own.")
    assert "not an earlier report" in refused(folder)
    assert run(folder, "-o", tmp_path / "out")[0] == 1 and not (tmp_path / "out").exists()
    (folder / "class-report.html").unlink()

    (folder / "ada.json").write_text(export({"index#pick": {"at": 1, "hints": 1, "solutionShown": True}}))
    for published in ("docs/private", "site"):
        assert "would be published" in refused(folder, "-o", course / published)
    assert "No lesson matches" in refused(folder, "--lesson", "nothing")
    for chosen, count in (([], "2"), (["--lesson", "index"], "1")):
        code, said = run(folder, *chosen)
        assert code == 0 and "Files not counted: 0" in said
        [ada] = rows((folder / "class-report.csv").read_bytes())
        assert [ada[name] for name in ("exercises", "hints", "solutions seen", "index#pick")] == [
            count,
            "1",
            "1",
            "begun",
        ]
    assert {path.name for path in folder.iterdir()} == {"ada.json", *output.FILES}

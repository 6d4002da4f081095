"""Ten notebooks in different styles are imported, pass `lessonkit check`, and print what Jupyter does."""

import re
import subprocess
import sys
from contextlib import closing

import pytest

from courses import ROOT
from lessonkit import scaffold
from lessonkit.authoring.verifier import printed
from lessonkit.importing.config import Config
from lessonkit.importing.importer import Importer
from lessonkit.plugin import build_course
from lessonkit.toolchain.results import Results
from scripts.benchmarks.bench_import import compared

NOTEBOOKS = sorted((ROOT / "site_tests/notebooks").glob("*.ipynb"))
TIMING = RANDOM = ADDRESS = "other output"
PAGER = "other output"  # Jupyter shows `name?` outside the cell
NOSE = "other output"  # Jupyter fails to import it, and the page does without
GRADED, LACKING, SHELL, PROSE = "solution or test", "needs a missing package", "shell or network", "shown as prose"
# For each notebook: how many cells print what Jupyter does, and by number those that do not.
AGREEMENT = {
    "assignment": (2, {2: NOSE} | dict.fromkeys([4, 6, 8, 10, 11, 13, 14, 17], GRADED)),
    "assignment-student": (3, {}),
    "autograd": (4, {4: ADDRESS}),
    "carpentry": (6, {}),
    "drills": (8, {9: RANDOM}),
    "handbook": (7, {5: TIMING}),
    "magics": (10, {3: TIMING, 4: TIMING, 6: TIMING, 14: PAGER, 15: SHELL, 16: SHELL, 17: SHELL, 18: PROSE, 20: PROSE}),
    "maths and images": (1, {}),
    "old-format": (2, {4: TIMING}),
    "tutorial": (4, dict.fromkeys([2, 4, 5], LACKING)),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    scaffold.create(folder := tmp_path_factory.mktemp("course"))
    for example in (folder / "docs").glob("*.md"):
        example.unlink()
    with closing(Results()) as results:
        importer = Importer(Config(folder / "mkdocs.yml"), results, NOTEBOOKS)
        imported = {path.stem: importer.add(path) for path in NOTEBOOKS}
    _, site = build_course(folder / "mkdocs.yml", tmp_path_factory.mktemp("site"))
    return folder, imported, {name: site.pages[f"{name}.md"].lesson.items for name in imported}


def test_the_pages_pass_lessonkit_check(course):
    done = subprocess.run([sys.executable, "-m", "lessonkit", "check"], cwd=course[0], capture_output=True, text=True)
    assert (done.returncode, len(re.findall(r"(?m)^ok ", done.stdout))) == (0, 10), done.stdout + done.stderr
    assert "WARNING" not in done.stderr  # such as a link that leads nowhere


@pytest.mark.parametrize("name", [path.stem for path in NOTEBOOKS])
def test_cells_print_what_jupyter_does(course, name):
    _, imported, items = course
    outcomes = list(compared(imported[name], items[name], runs=1))
    others = {cell.number: outcome for cell, outcome, _ in outcomes if outcome != "same output"}
    assert (len(outcomes) - len(others), others) == AGREEMENT[name], [detail for *_, detail in outcomes if detail]


def test_shell_lines_run_and_stay_text_in_a_string(course):
    in_string, cat = (printed(item.output) for item in course[2]["magics"] if re.search("!nor|cat", item.code.text))
    assert in_string == "['%time', 'is', 'not', 'run', 'here', '!nor', 'this']\n"
    assert cat == 'def hello(name):\n\treturn f"Hello, {name}: 100% ``` sure"\n'


def test_cells_are_marked_as_they_behave(course):
    marks = {
        name: [" ".join(f"{key}={value}" for key, value in item.options.items() if key != "id") for item in items]
        for name, items in course[2].items()
    }
    assert marks["drills"] == ["", "", "", "", "", "", "varies=", "raises=ValueError", ""]
    assert marks["carpentry"] == ["", "", "", "raises=IndexError", "raises=SyntaxError", "input=Bergen"]
    assert marks["assignment-student"] == ["", "raises=NotImplementedError", ""]
    assert marks["autograd"] == ["", "", "varies=", "", ""]


def test_solutions_and_their_tests_become_exercises(course):
    _, imported, items = course
    triangle, diagonal, adult = (item for item in items["assignment"] if item.kind == "code")
    assert (triangle.id, diagonal.id, adult.id) == ("triangle", "diagonal", "adult")
    assert "raise NotImplementedError()" in triangle.code.text and "n + 1" not in triangle.code.text
    assert all(test in triangle.check.text for test in ["triangle(4)", "triangle(77)", "ValueError, triangle"])
    assert diagonal.check.text == "wanted = 5\n\nassert side == wanted"
    assert "also accept `return age > 18`" in imported["assignment"].notebook.cells[12].notes[0]
    page = imported["assignment"].page.read_text("utf-8")
    assert page.count("triangle(77)") == 1 and "neighbours" not in page and "secret wording" not in page


def test_the_course_gets_just_the_files_that_are_used(course):
    copied = course[0] / "notebook_files"
    names = sorted(path.relative_to(copied).as_posix() for path in copied.rglob("*.*"))
    assert names == ["constants.py", "data/rain-01.csv", "data/rain-02.csv", "gauges.py"]


def test_a_cell_that_cannot_run_keeps_its_stored_picture(course):
    assert re.search(
        r"plots.scatter\(t, T\)\n```\n\n!\[.*\]\(tutorial_files/", course[1]["tutorial"].page.read_text("utf-8")
    )

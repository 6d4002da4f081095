"""`lessonkit import` on notebooks that a page cannot run as they are."""

import json
import re
from contextlib import closing

import pytest

from courses import write_course
from lessonkit.cli import main
from lessonkit.importing.config import Config
from lessonkit.importing.importer import Importer
from lessonkit.toolchain.results import Results
from wheels import write_pyodide_lock, write_wheel


def code(source, error=None, was_run=True, **grading):
    outputs = [{"output_type": "error", "ename": error[0], "evalue": error[1], "traceback": []}] if error else []
    about = {"metadata": {"nbgrader": grading}, "execution_count": int(was_run) or None}
    return {"cell_type": "code", "source": source, "outputs": outputs, **about}


def saved(path, *cells, language="python"):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    path.write_text(json.dumps({"nbformat": 4, "cells": cells, "metadata": {"kernelspec": {"language": language}}}))
    return path


@pytest.fixture(scope="module")
def results():
    with closing(Results()) as results:
        yield results


@pytest.fixture
def imported(tmp_path, results):
    """Gives the page's text, the first line of each fence without its id, and the notes by cell."""

    def run(*cells, name="a", **settings):
        if not (tmp_path / "mkdocs.yml").exists():
            write_course(tmp_path, {"index.md": "# Home"}, settings)
        found = Importer(Config(tmp_path / "mkdocs.yml"), results).add(saved(tmp_path / name / f"{name}.ipynb", *cells))
        text = found.page.read_text("utf-8")
        fences = [re.sub(r' id="[^"]*"', "", line) for line in re.findall(r"(?m)^```(\S.*)", text)]
        return text, fences, {cell.number: " ".join(cell.notes) for cell in found.notebook.cells if cell.notes}

    return run


def test_only_the_lessons_own_errors_are_marked(imported):
    _, fences, notes = imported(
        code("1 / 0", was_run=False),
        code("open('never.txt')", ("FileNotFoundError", "No such file: 'never.txt'")),
        "[][0]",
        code("open('elsewhere.csv')", was_run=False),
        code("import not_here", ("ModuleNotFoundError", "No module named 'another'")),
        code("Out[1]", was_run=False),
    )
    assert fences[:2] == ['python run raises="ZeroDivisionError"', 'python run raises="FileNotFoundError"']
    assert not any("run" in fence for fence in fences[2:]) and list(notes) == [1, 3, 4, 5, 6]
    causes = ["see that this is meant", "does not show", "elsewhere.csv", "no module `not_here`", "IPython's own"]
    assert all(cause in note for cause, note in zip(causes, notes.values(), strict=True))


def test_no_cell_runs_on_what_a_listing_would_have_changed(imported):
    text, fences, notes = imported(
        "x = [1]", "import math, json\nimport absent\nx.append(absent.y)\nz = 1", "print(x)", "math.pi", "x = 2\nx"
    )
    assert fences == ["python run", "python run", "python", "python", "python run", "python run"]
    assert "\nimport math, json\n```" in text and "no module `absent`" in notes[2] and "cell 2" in notes[3]


def test_a_slow_cell_gets_time_and_an_endless_one_is_a_listing(imported):
    endless = code("while True: pass", ("KeyboardInterrupt", ""))
    _, fences, notes = imported(endless, "import time\ntime.sleep(0.8)", timeout=2)
    assert fences == ["python", "text", 'python run timeout="8"'] and "did not end" in notes[1]


def test_a_package_is_added_only_if_it_can_be_had(imported, tmp_path):
    write_wheel(tmp_path / "index", "near", files={"near_module.py": "VALUE = 7"})
    gone = write_wheel(tmp_path / "index", "far")
    write_pyodide_lock(tmp_path / "index")
    gone.unlink()
    _, fences, notes = imported(
        "import near_module\nimport far_module", "near_module.VALUE", "far_module.x", pyodide_index="index"
    )
    config = Config(tmp_path / "mkdocs.yml")
    assert (config.listed("packages"), config.settings().problems) == (["near"], [])
    assert fences == ["python run", "python run", "python"] and "`far` could not be added" in notes[1]


def test_a_page_never_reads_another_notebooks_file(imported, tmp_path):
    for name in "ab":
        (tmp_path / name / "out").mkdir(parents=True)
        (tmp_path / name / "table.csv").write_text(name)
    cells = ["open('table.csv').read()", "open('out/new.txt', 'w').write('x')"]
    assert imported(*cells)[1] == ["python run"] * 3
    _, fences, notes = imported(*cells, name="b")
    assert fences == ["python", "python run", "python run"] and "another `table.csv`" in notes[1]
    assert (tmp_path / "notebook_files/table.csv").read_text() == "a"


def test_a_solution_is_published_only_inside_an_exercise(imported):
    text, fences, notes = imported(
        code("def f(x):\n    # YOUR CODE HERE\n    return x + 41", solution=True, grade_id="1"),
        code("### AUTOTEST f(1); f(2)", grade=True),
        code("assert f(0) == 0", grade=True),
        "def g():\n    ### BEGIN SOLUTION\n    return 'unclosed'",
        code("assert g() == 'wrong'\n### BEGIN HIDDEN TESTS\nassert g() != 'hidden'\n### END HIDDEN TESTS", grade=True),
        code("%%markdown\nA hidden answer", solution=True),
    )
    assert fences[:3] == ["python starter", "python solution", 'python inputs cases="1"']
    assert fences[-1] == 'python run raises="NotImplementedError"' and not re.search("unclosed|hidden", text)
    assert "not in the exercise's check" in notes[3] and "fails its check" in notes[4]


def test_a_bad_notebook_stops_no_other_and_nothing_is_overwritten(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/Taken.md").write_text("mine")
    (tmp_path / "zensical.toml").write_text(
        '[project]\ndocs_dir = "pages"\nnav = ["Taken.md"]\n[project.plugins.lessonkit]'
    )
    (tmp_path / "damaged.ipynb").write_text("{")
    for name in ("taken", "good"):
        saved(tmp_path / f"{name}.ipynb", "x <- 1", language="R")
    assert main(["import", "-f", "zensical.toml", "damaged.ipynb", "absent.ipynb", "taken.ipynb", "good.ipynb"]) == 1
    out, err = capsys.readouterr()
    assert [line.split()[0] for line in err.splitlines()] == ["damaged.ipynb", "absent.ipynb", "taken.ipynb"]
    assert "add `good.md` to `nav`" in out and "language is r" in out
    pages = {path.name: path.read_text() for path in (tmp_path / "pages").iterdir()}
    assert pages == {"Taken.md": "mine", "good.md": "---\nnotebook: true\n---\n\n```r\nx <- 1\n```\n"}
    assert main(["import", "good.ipynb"]) == 2  # there is no mkdocs.yml


def test_an_empty_cell_stays_where_prose_invites_to_use_it(imported):
    prose = {"cell_type": "markdown", "source": "Try it below.", "metadata": {}}
    text, fences, _ = imported("x = 1", prose, "", "", "x", "")
    assert fences == ["python run"] * 3 and re.search(r'below\.\n\n```python run id="[^"]*"\s+```', text)


def test_hidden_tests_stay_hidden_under_a_mark_in_small_letters(imported):
    solution = code("### BEGIN SOLUTION\nx = 42\n### END SOLUTION", solution=True)
    text, _, _ = imported(solution, "assert x\n## Begin hidden tests\nassert x == 42\n## End hidden tests")
    assert "x == 42" in text.partition("\n///\n")[0] and "42" not in text.partition("\n///\n")[2]

"""Pages with `notebook: true`."""

import json
from textwrap import dedent

from bs4 import BeautifulSoup

from grading import grade
from lessonkit.authoring.verifier import printed

TOP = "---\nnotebook: true\n---\n"


def cell(id, code, options=""):
    return f'```python run id="{id}" {options}\n{dedent(code).strip()}\n```\n'


def notebook(*parts):
    return TOP + "\n".join(parts)


def outputs(page):
    assert page.problems == []
    return {item.id: printed(item.output).strip() for item in page.lesson.items}


DOUBLE = """\
/// code | Double
    id: double

```python starter
def double(x):
    ...
```
```python solution
def double(x):
    return 2 * x
```
```python check
assert double(base) == 2 * base
```
///
"""


def test_changes_in_place_and_generators_carry_over(convert):
    shown = outputs(
        convert(
            notebook(
                cell("a", "import numpy as np\nrng = np.random.default_rng(1)\nxs, letters = [1], iter('abc')"),
                cell("b", "xs.append(2)\nnext(letters), int(rng.integers(1000))"),
                cell("c", "xs, next(letters), int(rng.integers(1000))"),
                cell("same", "again = np.random.default_rng(1)\n[int(again.integers(1000)) for _ in 'ab']"),
            )
        )
    )
    first, second = json.loads(shown["same"])
    assert (shown["b"], shown["c"]) == (f"('a', {first})", f"([1, 2], 'b', {second})")


def test_a_cell_meets_the_unseeded_numbers_that_are_shown_above_it(convert):
    draw = "import random, numpy as np\nz = random.random(), np.random.rand(), np.random.default_rng().random()\nz"
    shown = outputs(convert(notebook(cell("draw", draw), cell("again", "z"), cell("next", draw))))
    assert shown["draw"] == shown["again"] != shown["next"]


def test_what_a_cell_did_before_it_raised_stays(convert):
    page = notebook(
        cell("a", "x = 1\n1 / 0\nx = 2", 'raises="ZeroDivisionError"'),
        cell("b", "x = (", 'raises="SyntaxError"'),
        cell("c", "x"),
        "/// fill | Add\n    id: add\n\n```python\nprint(___x + 1___)\n```\n///\n",
    )
    assert outputs(convert(page))["c"] == "1"


def test_values_are_written_as_in_jupyter_only_on_a_notebook_page(convert):
    cells = [cell("a", "import numpy as np\ndisplay(int, {2, 1})\nnp.ones(6).sum()")]
    assert outputs(convert(notebook(*cells, cell("b", "_ + 1")))) == {
        "a": "int\n{1, 2}\nnp.float64(6.0)",
        "b": "np.float64(7.0)",
    }
    assert outputs(convert(cells[0])) == {"a": "<class 'int'>\n{1, 2}\n6.0"}


def test_the_default_integer_has_its_desktop_name_only_on_a_notebook_page(convert):
    code = cell("a", "import numpy as np\nprint([np.arange(4).sum(), np.int32(1)], np.arange(4).max())")
    assert outputs(convert(notebook(code)))["a"] == "[np.int64(6), np.int32(1)] 3"
    assert outputs(convert(code))["a"] == "[np.int32(6), np.int32(1)] 3"


def test_exercises_and_prose_see_the_cells_above_and_leave_their_solutions(convert):
    page = convert(
        notebook(
            cell("a", "base = 4"),
            "It is `{python} base`.\n",
            DOUBLE,
            cell("b", "base = double(base)"),
            "Now it is `{python} base`.\n",
            cell("c", "base"),
            cell("unrelated", "1"),
        )
    )
    assert outputs(page)["c"] == "8" and "It is 4." in page.html and "Now it is 8." in page.html
    assert [page[id].uses for id in ("a", "b", "c", "unrelated")] == [[], ["double"], ["double"], []]
    assert grade(page.lesson, "double", "def double(x): return x + x").verdict == "correct"
    assert grade(page.lesson, "double", "def double(x): return x").verdict == "wrong"


def test_an_answer_provides_the_new_names_that_later_cells_read(convert):
    solution = "import math\nold = new = spare = 2\nfor i in 'a': pass\nanswer = math.pi"
    fences = {"starter": "pass", "solution": solution, "check": "assert answer > 3"}
    exercise = "/// code\n    id: x\n\n" + "".join(f"```python {r}\n{c}\n```\n" for r, c in fences.items()) + "///\n"
    later = cell("b", "spare = 1\nfor i in 'b':\n    print(i, old, new, spare, math.e)")
    page = convert(notebook(cell("a", "old = 1"), exercise, later, cell("empty", "")))
    assert (page.problems, page["x"].provides, len(page["empty"].chain)) == ([], ["math", "new"], 3)


def test_one_build_reports_each_independent_problem_and_names_the_rest(convert):
    page = convert(
        notebook(
            cell("a", "import math\nrows = []\nscale = 1 / 0 ⚠\nrows.append(1)"),
            cell("follows", "area = scale * 2"),
            cell("follows-that", "area + 1"),
            cell("emptied", "rows[0]"),
            cell("fine", "root = math.sqrt(4)"),
            cell("own", "math.sqrt(-root) ⚠"),
            cell("typo", "print(mth, scale) ⚠"),
            cell("unreadable", "def f(:⚠\n    pass"),
            cell("calls", "f()"),
            cell("mended", "scale = 3"),
            cell("own-again", "scale.upper() ⚠"),
            "The area is `{python} area`.",
        )
    )
    page.assert_refused_as_marked("ZeroDivisionError", "ValueError", "NameError", "SyntaxError", "AttributeError")
    assert "`follows`, `follows-that`, `emptied`." in page.problems[0][1] and "`calls`." in page.problems[3][1]
    # Under `mkdocs serve` the sound cells are still shown, and count only those.
    specs = [json.loads(root["data-spec"]) for root in BeautifulSoup(page.html, "html.parser").select(".lesson")]
    assert [spec["needs"] for spec in specs] == [0, 1]


def test_an_endless_cell_does_not_hide_later_problems(convert):
    endless = cell("a", "while True: pass", 'timeout="0.3"').replace("\n", "⚠\n", 1)
    convert(notebook(endless, cell("b", "[][0] ⚠"))).assert_refused_as_marked("time limit", "IndexError")


def test_cells_below_a_slow_one_are_slow_and_an_exercise_there_is_refused(convert):
    page = convert(notebook(cell("a", "base = 1", "slow"), cell("b", "base"), DOUBLE.replace("\n", "⚠\n", 1)))
    page.assert_refused_as_marked("stands below `a`, which is slow")
    assert page["b"].slow and not page["b"].output


def test_needs_may_stay_if_it_points_up(convert):
    assert outputs(convert(notebook(cell("a", "x = 1"), cell("b", "x", 'needs="a"'))))["b"] == "1"
    page = convert(notebook(cell("a", "1", 'needs="b"⚠'), cell("b", "2")))
    page.assert_refused_as_marked("no cell above this one")


def test_a_translation_is_a_notebook_if_its_original_is(convert):
    original = notebook(cell("a", "x = 1"), cell("b", "x + 1"))
    assert outputs(convert('```python run id="a"\n```\n\n```python run id="b"\n```\n', original=original))["b"] == "2"


def test_a_long_page_runs_a_slow_cell_once(convert):
    slow = cell("slow", "import random, time\ntime.sleep(0.2)\nran_at, n = time.time(), int(random.random())")
    shown = outputs(convert(notebook(slow, *(cell(f"c{n}", "n += 1\nn, ran_at") for n in range(110)))))
    assert shown["c109"].startswith("(110, ")
    assert len({text.split()[1] for id, text in shown.items() if id != "slow"}) == 1

"""Which programs are graded as one, which are held for review, and what a spreadsheet makes of any text."""

import csv
import io
from contextlib import redirect_stdout

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessonkit.reporting.equivalence import NormalForm
from lessonkit.reporting.screening import reason_for_review
from lessonkit.reporting.spreadsheets import as_text

quickly = settings(max_examples=150, derandomize=True, database=None, deadline=None)
form = NormalForm(frozenset(["x", "total"]), starter="print(x)")


def test_comments_layout_and_names_of_ones_own_do_not_count():
    assert form("def f(x):\n    a = x+1\n    return a") == form(
        "def f( x ):\r\n\r\n  b = (x + 1)  # one\r\n  return b\n"
    )
    twice = "def f():\n    {} = 1\ndef g():\n    {} = 2"
    assert form(twice.format("total", "total")) == form(twice.format("a", "b"))


@pytest.mark.parametrize(
    "one, other",
    [
        ("x = 1", "x = 1.0"),
        ("x = 1", "x = True"),
        ("x = 'a'", "x = a"),
        ("total = 1", "mine = 1"),  # a check may look for it
        ("def f():\n    [total for total in x]\n    return total", "def f():\n    [a for a in x]\n    return a"),
        ("def f():\n    global total\n    total = 1", "def f():\n    global total\n    a = 1"),
        ("def f(y=total):\n    total = 1", "def f(y=a):\n    a = 1"),
        ("a = 1\nb = 2\na", "a = 1\nb = 2\nb"),
        ("x", "x;"),
        ("print(x)", "print(x)  # no longer the starter's line"),
        ("max = 1\nmax(x)", "a = 1\na(x)"),
        ("a = 1\nf'{a=}'", "b = 1\nf'{b=}'"),
        ("a = 1\nlocals()", "b = 1\nlocals()"),
        ("def f(a):\n    a = 1\nf(a=2)", "def f(b):\n    b = 1\nf(a=2)"),
        ("class A:\n    a = 1", "class A:\n    b = 1"),
        ("if x:\n    x\nx", "if x:\n    x\n    x"),
    ],
)
def test_programs_that_may_behave_differently_stay_apart(one, other):
    assert form(one) != form(other)


def behaviour(program):
    with redirect_stdout(io.StringIO()) as printed:
        try:
            exec(program, {})
        except NameError:
            print("NameError")
    return printed.getvalue()


LINES = ["{0} = 1", "{0} = {1} + 1", "print({0})", "print([{0} for {1} in [5]])"]
LINES += ["def f():\n    {0} = 7\n    print({1})\nf()", "def f({0}):\n    {1} = 8\n    print({0})\nf(9)"]
variable = st.sampled_from("abc")
lines = st.lists(st.tuples(st.sampled_from(LINES), variable, variable), min_size=1, max_size=4)


@quickly
@given(lines, st.lists(variable, min_size=3, max_size=3))
def test_a_renaming_keeps_the_form_only_if_it_keeps_the_behaviour(program, new):
    renamed = dict(zip("abc", new, strict=True))
    one = "\n".join(line.format(*names) for line, *names in program)
    other = "\n".join(line.format(*map(renamed.get, names)) for line, *names in program)
    assert form(one) != form(other) or behaviour(one) == behaviour(other)


@quickly
@given(st.text(st.sampled_from("x1 =()[]'\\\n\r\f\0#;:.é\ud800"), max_size=12))
def test_any_text_has_a_form_and_is_screened(text):
    assert form(text) in {form(text)} and isinstance(reason_for_review(text, frozenset()), str)


def test_a_program_too_deep_to_read_is_graded_as_it_is():
    for program in ("(" * 10**4, "-" * 10**5 + "1", "1" + "+1" * 50_000, "class A:\n    a = 1" + "+1" * 900):
        assert form(program) != form("1")


@pytest.mark.parametrize(
    "program, word",
    [
        ("import os.path", "os"),
        ("from lessonkit import runner", "runner"),
        ("import sys\nsys.modules", "modules"),
        ("import sys\nsys._getframe()", "_getframe"),
        ("np.array([1]).tofile(name)", "tofile"),
        ("class Same:\n    def __eq__(self, other): ...", "__eq__"),
        ("type('Same', (), {'__eq__': f})", "__eq__"),
        ("ｅｖａｌ(text)", "eval"),
        ("open('/dev/events')", "/dev/events"),
        ("import math, re, sys\nfrom collections import Counter\nre.compile('a')\nsys.exit()", ""),
        ("class A:\n    def __init__(self):\n        self._open = open('data.csv')  # no eval", ""),
    ],
)
def test_only_what_reaches_beyond_an_answer_is_held_for_review(program, word):
    reason = reason_for_review(program, authors_words=frozenset(["open"]))
    assert word in reason if word else reason == ""


@quickly
@given(st.text(st.sampled_from('a=+-@1 ,;"\t\r\n\0'), max_size=8))
def test_no_cell_of_a_spreadsheet_begins_a_formula(text):
    csv.writer(file := io.StringIO()).writerow(["first", as_text(text)])
    for separator in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(file.getvalue()), delimiter=separator) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)

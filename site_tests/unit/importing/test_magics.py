"""IPython's syntax becomes Python, and Python stays as it is."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessonkit.importing.displays import split_off
from lessonkit.importing.magics import IMPORT, translate
from lessonkit.importing.source import as_on_a_page, literal, parsed

pytestmark = pytest.mark.filterwarnings("ignore:invalid escape")
QUICK = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("%matplotlib inline\nx = 1", "x = 1"),
        ("if a:\n    %config A.b = 1", "if a:\n    pass"),
        ("get_ipython().run_line_magic('matplotlib', 'inline')", ""),
        ("x = %time f(1)", "with ipython.time():\n    x = f(1)"),
        ("%time f(1)", "with ipython.time():\n    _value = f(1)\n_value"),
        ("%time f(1)\ng()", "with ipython.time():\n    f(1)\ng()"),
        ("t = %timeit -o -q -n5 f(-x)", 't = ipython.timeit("f(-x)", number=5, quiet=True, result=True)'),
        ("%timeit -x + \\\n  1", 'ipython.timeit("-x +  1")'),
        (
            "%%capture --no-stderr c\nfrom __future__ import division\nf()",
            "with ipython.capture(stderr=False) as c:\n    f()",
        ),
        ("%%writefile -a 'a b.txt'\n%time", 'ipython.writefile("a b.txt", """\\\n%time\n""", append=True)'),
        ("np.sum??", "ipython.info(np.sum, source=True)"),
        ("!head -n 3 a.csv", 'ipython.cat("a.csv", head=3)'),
        ("ls -l data", 'ipython.ls("data")'),
        (">>> for a in b:\n...     c()", "for a in b:\n    c()"),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
        ("from IPython.display import HTML as H, Image", "from lessonkit.ipython import HTML as H"),
        ("from IPython import display", "from lessonkit import ipython as display"),
    ],
)
def test_magics_become_python(source, code):
    translated = translate(source)
    assert (translated.code.removeprefix(f"{IMPORT}\n"), translated.notes, translated.failure) == (code, [], "")


@pytest.mark.parametrize(
    "source",
    [
        'x = """\n%time a\n!ls\nb?\n"""',
        "x = (7\n     %time)",
        "x = 7 \\\n    % 2",
        "x = [a\n!= b]  # why?",
        "ls = 1\ncat = ls != 2",
        "print('\\'', '(')\ny = 5 % 2",
        "time",
    ],
)
def test_python_is_left_alone(source):
    assert translate(source) == (source, [], [], "python", "")


def test_pip_lines_give_their_packages():
    translated = translate("!pip install -q sympy==1.12 'a_b>=1' https://c.example/d.whl\n%pip install e")
    assert (translated.code, translated.installs) == ("", ["sympy", "a_b", "e"])


def test_what_cannot_run_is_listed():
    assert translate("!wget a\nx = 1")[:2] == (
        "# !wget a\nx = 1",
        ["A page cannot run `!wget a`, so it has become a comment."],
    )
    assert translate("!ls | wc").failure == "a page cannot run `!ls | wc`"
    assert translate("%%bash\nls")[3:] == ("bash", "a page cannot run `%%bash`")


def test_fixed_content_becomes_prose():
    assert split_off("f()\ndisplay(Math('x'))", {"Math"}) == ("f();", "$$x$$", False)
    assert split_off("Image(filename='a.png')", {"Image"})[1].startswith('<img src="a.png"')
    assert split_off("Image('a.png')", set()) is None and split_off("Math(x)", {"Math"}) is None


@QUICK
@given(st.text("a\"'\\\n\t é\r\xa0", max_size=12))
def test_a_string_keeps_its_value_on_a_page(text):
    assert ast.literal_eval(as_on_a_page(literal(text))) == text
    if tree := parsed(written := f"x = '''{text.replace(chr(13), '')}'''"):
        assert ast.dump(ast.parse(as_on_a_page(written))) == ast.dump(tree)


PIECES = [
    "x",
    " = ",
    "%",
    "!",
    "?",
    "\n",
    "\n",
    "(",
    ")",
    "'",
    '"""',
    "\\",
    "#",
    " ",
    "%%",
    "time",
    "timeit ",
    "-n",
    "ls",
]


@QUICK
@given(st.lists(st.sampled_from(PIECES), max_size=10))
def test_any_cell_is_translated_and_valid_python_keeps_its_meaning(pieces):
    translated = translate(source := "".join(pieces))
    if (tree := parsed(source)) and source.strip() != "ls" and not source.rstrip().endswith("\\"):
        assert ast.dump(ast.parse(translated.code)) == ast.dump(tree)

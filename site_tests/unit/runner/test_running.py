import pytest


def test_streams_warnings_and_the_last_value_come_in_order(python):
    code = "import sys, warnings\nprint('a', end='')\nprint('b', file=sys.stderr)\nwarnings.warn('c')\nprint('d')\n0"
    outcome = python.run(code)
    assert "".join(event["text"] for event in outcome.events) == "ab\n<cell cell>:4: UserWarning: c\nd\n0\n"
    assert outcome.printed == "ad\n0\n"


def test_needed_cells_are_silent(python):
    assert python.run("print(x)", needs=[{"id": "a", "code": "x = 1\nprint('no')"}]).printed == "1\n"


PROBE = """
import builtins, json, os, sys, warnings, random
print(len([1]), np.exp(0), np.array([1 / 3]), np.geterr()["divide"], json.dumps([1]), sys.getrecursionlimit())
print(np.random.rand(), random.random(), np.random.default_rng().random())
print(sorted(os.listdir()), os.environ.get("X"), len(sys.path), "leak" in dir(builtins) + dir(np) + dir())
warnings.warn("warned")
import logging; logging.warning("logged")
"""


@pytest.mark.parametrize(
    "meddling",
    [
        "import builtins; builtins.print = builtins.len = builtins.isinstance = builtins.vars = None",
        "import builtins; builtins.leak = np.leak = leak = 1",
        "np.exp = np.ones(3); del np.array",
        "import sys, io; sys.stdout = sys.stderr = io.StringIO(); sys.setrecursionlimit(60); sys.path.clear()",
        "import sys; sys.stdout.close(); sys.modules['numpy'] = None; del sys.modules['json']",
        "np.random.seed(0); np.set_printoptions(precision=1); np.seterr(all='raise')",
        "import json, os; json.dumps = json.load = os.write = None",
        "import os; open('left.txt', 'w').close(); os.mkdir('d'); os.chdir('d'); os.environ['X'] = '1'",
        "import warnings; warnings.simplefilter('error')",
        "import logging; logging.basicConfig(format='%(name)s', level='ERROR')",
        "import sys; sys.settrace(lambda *event: 1 / 0)",
        "show.pixels = None; from lessonkit.runner import run; run.Run = None",
    ],
)
def test_a_run_leaves_nothing_behind(python, meddling):
    before = python.run(PROBE, seed="same")
    assert before.status == "ok"
    assert python.run(meddling).status == "ok"
    assert python.run(PROBE, seed="same").events == before.events


def test_a_module_changed_in_the_run_that_first_imports_it_is_restored(python):
    python.run("import colorsys; colorsys.ONE_THIRD = 5")
    assert python.run("import colorsys; print(round(colorsys.ONE_THIRD, 2))").printed == "0.33\n"


def test_a_seed_does_not_outlive_its_run(python):
    python.run("np.random.seed(0)")
    assert (
        python.run("print(np.random.rand())").printed
        != python.run("np.random.seed(0); print(np.random.rand())").printed
    )


@pytest.mark.parametrize(
    "flood", ["for _ in range(10**5): print(1)", "print('x' * 10**8)", "for _ in range(10**5): print(1, end='')"]
)
def test_text_is_capped(python, flood):
    outcome = python.run(flood)
    assert len(outcome.printed) <= 50_000 and outcome.printed.count("\n") <= 1000
    assert len(outcome.events) < 5000
    assert outcome.shown.count("Output ends here") == 1


def test_a_traceback_shows_the_lessons_lines_and_none_of_ours(python):
    outcome = python.run(
        "\nhalf(np.ones(3))", needs=[{"id": "a", "code": "import numpy as np\ndef half(x):\n  np.stack([x, x[1:]])"}]
    )
    error = outcome.done["error"]
    assert error["lines"] == {"cell": 2, "a": 3}
    assert "half(np.ones(3))" in error["text"] and "np.stack" in error["text"]
    assert "lessonkit" not in error["text"] and "site-packages" not in error["text"]


def test_input_ends_the_run_until_it_has_an_answer(python):
    code = "import random\nn = random.random()\nprint(n)\nprint(input('Name? '), n)"
    asked = python.run(code, learner=True, seed="s")
    assert (asked.status, asked.done["prompt"]) == ("input", "Name? ")
    number = asked.printed.strip()
    assert python.run(code, learner=True, seed="s", inputs=["Ada"]).printed == f"{number}\nName? Ada\nAda {number}\n"


def test_input_gets_past_a_bare_except(python):
    code = (
        "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        print('again')\nprint(n)"
    )
    assert python.run(code, learner=True, inputs=["x"]).status == "input"
    assert python.run(code, learner=True, inputs=["x", "3"]).printed == "x\nagain\n3\n3\n"


def test_input_with_nobody_there_is_an_error(python):
    assert python.run("input()").done["error"]["types"][0] == "EOFError"


def test_the_shelf_is_the_learners_alone(python):
    kept = python.run("shelf.put('net.npz', b'abc')", learner=True)
    assert kept.events == [{"type": "keep", "name": "net.npz", "data": "YWJj"}]
    assert python.run("print(shelf.get('net.npz'))", learner=True).printed == "b'abc'\n"
    assert python.run("print(shelf.get('net.npz'))").printed == "None\n"
    assert "cannot name a file" in python.run("shelf.put('../x', b'')", learner=True).shown


def test_help_and_dataclasses_work(python):
    code = "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\nprint(P(1))\nhelp(np.zeros)"
    printed = python.run(code).printed
    assert printed.startswith("P(x=1)") and "filled with zeros" in printed

import re

import pytest

from running import find

MISTAKES = {
    "broadcast": "np.ones((2, 3)) + np.ones((3, 2))",
    "keepdims": "x = np.ones((2, 3))\nx / x.sum(axis=1)",
    "star_for_at": "a, b = np.ones((4, 3)), np.ones((3, 2))\na * b",
    "matmul": "a, b = np.ones((4, 3)), np.ones((5, 2))\na @ b",
    "matmul_transpose": "def f(w, x):\n    return x @ w\nf(np.ones((10, 25)), np.ones((6, 25)))",
    "matmul_rule": "def f():\n    return np.ones((2, 3))\nf() @ f()",
    "axis": "np.ones(3).sum(axis=1)",
    "truth": "max(np.arange(3), 0)",
    "none": "def f(x):\n    x + 1\nf(1) * 2",
    "ellipsis": "x = ...\nx + 1",
    "misspelled": "weights = 1\nprint(wieghts)",
    "elsewhere": "exp(1)",
    "one_place": "np.ones(2)[0] = np.ones(3)",
    "tuple": "pair = 1, 2\npair[0] = 3",
    "not_iterable": "print(*np.ones(3).argmax())",
    "unknown_name": "print(zqzq)",
    "unknown_name_in_notebook": "print(zqzq)",
    "import_numpy": "del np\nnp.ones(1)",
    "unbound": "t = 0\ndef f():\n    t += 1\nf()",
    "indent_missing": "if True:\nprint(1)",
    "indent": "x = 1\n  y = 2",
    "tabs": "if True:\n        x = 1\n\ty = 2",
    "colon": "for i in range(3)\n    pass",
    "bracket": "print((1)",
    "quote": "print('a)",
    "equals": "if x = 1: pass",
    "comma": "np.array([1 2])",
    "print": "print 'a'",
    "return_outside": "return 1",
    "syntax": "x = = 1",
    "prompt": ">>> print(1)",
    "curly_quote": "print(“a”)",
    "character": "x = 2 × 3",
    "invisible": "x\u00a0= 1",
    "index": "np.ones(3)[3]",
    "list_index": "[1][1]",
    "too_many_indices": "np.ones(3)[0, 0]",
    "float_index": "np.ones(4)[4 / 2]",
    "reshape": "np.ones(25).reshape(4, 6)",
    "ragged": "np.array([[1, 2], [3]])",
    "integer_array": "x = np.arange(3)\nx -= 0.5",
    "int32": "np.array([2**40], dtype=int)",
    "shape_tuple": "np.zeros(2, 3)",
    "list": "[1, 2].mean()",
    "not_callable": "np.ones(3).shape()",
    "not_called": "x = np.ones(3)\nx / x.sum",
    "not_scalar": "import math\nmath.exp(np.ones(3))",
    "text_and_number": "'loss' + 1",
    "arguments": "def f(x): pass\nf()",
    "unpack": "a, b = 1, 2, 3",
    "zero": "1 / 0",
    "key": "{}['a']",
    "module": "import pandas",
    "no_threads": "import threading; threading.Thread(target=print).start()",
    "no_network": "import socket; socket.socket()",
    "no_time_zones": "import zoneinfo; zoneinfo.ZoneInfo('Europe/Berlin')",
    "no_openssl": "import hashlib; hashlib.scrypt",
    "no_window": "import turtle",
    "standard_module": "import venv",
    "precedence": "print(1 / 1 + np.exp(np.array([1000.0])))",
    "decimal_comma": "import math; math.floor(1 + 0,5)",
    "exit": "exit(1)",
    "recursion": "def f(): f()\nf()",
    "memory": "np.ones((15000, 15000))",
    "overflow": "np.exp(np.array([1000.0]))",
    "log": "np.log(np.zeros(2))",
    "nan": "np.zeros(2) / 0",
}


def squeezed(text):
    return re.sub(r"[\s`]", "", text)


@pytest.mark.parametrize("key", MISTAKES)
def test_a_typical_mistake_gets_its_advice(python, key):
    shown = squeezed(python.run(MISTAKES[key], notebook=key.endswith("in_notebook")).shown)
    for fixed_text in re.split(r"\{\w+\}", python.catalogue[f"advice.{key}"]):
        assert squeezed(fixed_text) in shown


def test_every_piece_of_advice_has_a_case(python):
    assert {key[7:] for key in python.catalogue if key.startswith("advice.")} == set(MISTAKES)


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("np.maen([1])", "there is mean"),
        ("class A:\n    def f(self):\n        self.inputs = 1\n        inputs\nA().f()", "there is self.inputs"),
        ("squares = 1\nprint(square)", "there is squares"),
        ("for pair in {}.items: pass", "the function itself"),
        ("print(inputs)", "Nothing is called inputs"),
        ("round(np.ones(2))", "needs one number"),
        ("import pandas", "lessonkit , numpy"),
        ("x\u00a0= 1", "NO-BREAK SPACE"),
        ("a = np.ones((4, 3))\nnp.dot(a, a)", "(4, 3) and (4, 3)"),
    ],
)
def test_advice_names_the_culprit(python, code, named):
    assert named in python.run(code).shown


def test_both_shapes_are_drawn(python):
    (error,) = python.run(MISTAKES["matmul"]).views
    assert [len(find(grid, "line")) for grid in find(error, "svg")] == [5 + 4, 6 + 3]


def test_advice_does_not_run_the_learners_code_again(python):
    assert (
        python.run("def f():\n    print('once')\n    return np.ones((2, 3))\nf() @ np.ones((2, 3))").printed == "once\n"
    )

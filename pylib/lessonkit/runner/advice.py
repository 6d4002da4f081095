"""One or two plain sentences about the mistakes that beginners make with Python and numpy."""

import ast
import builtins
import difflib
import os
import re
import sys
import unicodedata
from types import NoneType

import numpy as np

from lessonkit.runner.error_context import ErrorContext
from lessonkit.runner.localisation import say
from lessonkit.runner.pictures.array_shapes import shapes_side_by_side
from lessonkit.runner.protocol import Node, node
from lessonkit.runner.run import active
from lessonkit.runner.sentences import sentence

# The first pattern found in "ErrorType: message" picks the advice; its named groups fill the advice's gaps.
RULES = [
    (r"^SystemExit", "exit"),
    (r"^\w*MemoryError|array is too big|Maximum allowed (size|dimension)", "memory"),
    (
        r"can't start new thread|does not support processes|(named '_|lacks )multiprocessing",
        "no_threads",
    ),
    ("Network is unreachable", "no_network"),
    (r"^ZoneInfoNotFoundError", "no_time_zones"),
    (r"module 'hashlib' has no attribute 'scrypt'|unsupported hash type", "no_openssl"),
    (r"^RecursionError", "recursion"),
    (r"^TabError", "tabs"),
    (r"^IndentationError: expected an indented", "indent_missing"),
    (r"^IndentationError", "indent"),
    (r"^SyntaxError: expected ':'", "colon"),
    (r"^SyntaxError: .*(never closed|unmatched|does not match opening)", "bracket"),
    (r"^SyntaxError: unterminated", "quote"),
    (r"^SyntaxError: .*'=='", "equals"),
    (r"^SyntaxError: .*forgot a comma", "comma"),
    (r"^SyntaxError: Missing parentheses in call to 'print'", "print"),
    (r"^SyntaxError: 'return' outside", "return_outside"),
    (r"^SyntaxError", "syntax"),
    (r"^NameError: name '(?P<name>np)'", "import_numpy"),
    (r"^NameError: name '(?P<name>\w+)'", "unknown_name"),
    (r"^UnboundLocalError: .*'(?P<name>\w+)'", "unbound"),
    (r"NoneType", "none"),
    (r"'ellipsis'", "ellipsis"),
    (r"truth value of an (empty )?array", "truth"),
    (r"AxisError: .*axis (?P<axis>-?\d+) is out of bounds for array of dimension (?P<count>\d+)", "axis"),
    (r"index (?P<index>-?\d+) is out of bounds for axis (?P<axis>\d+) with size (?P<size>\d+)", "index"),
    (r"^IndexError: (list|tuple|string) index out of range", "list_index"),
    (r"too many indices .* array is (?P<count>\d+)-dimensional", "too_many_indices"),
    (r"only integers, slices|indices must be .*not (numpy\.)?float|float\d*' object cannot be interp", "float_index"),
    (r"cannot reshape array of size (?P<size>\d+) into shape (?P<shape>\(.*\))", "reshape"),
    (r"inhomogeneous shape", "ragged"),
    (r"setting an array element with a sequence", "one_place"),
    (r"'tuple' object does not support item assignment", "tuple"),
    (r"Cannot cast ufunc .* to dtype\('u?int", "integer_array"),
    (r"Python int too large|out of bounds for int32", "int32"),
    (r"Cannot interpret '\d+' as a data type", "shape_tuple"),
    (r"'list' object has no attribute|unsupported operand .*'list'|multiply sequence by non-int", "list"),
    (r"list indices must be integers or slices, not tuple", "list"),
    (r"'(numpy\.ndarray|tuple|list|int|float)' object is not callable", "not_callable"),
    (r"'(builtin_function_or_method|function|method)'", "not_called"),
    (r"is not iterable|must be an iterable|unpack non-iterable", "not_iterable"),
    (r"can be converted to Python scalars|unsupported format string passed to numpy.ndarray", "not_scalar"),
    (r"numpy.ndarray doesn't define __round__", "not_scalar"),
    (r"can only concatenate str|unsupported operand .*'str'", "text_and_number"),
    (r"values to unpack", "unpack"),
    (r"^ZeroDivisionError", "zero"),
    (r"^KeyError", "key"),
]
NEED_A_WINDOW = ("turtle", "turtledemo", "tkinter", "idlelib", "curses", "readline", "winsound")
NUMPY_NAMES = ("array", "arange", "argmax", "zeros", "ones")  # besides its ufuncs, such as exp


def about_nan(cells: list[str]) -> Node:
    """The first of these cells that calls exp or log is the likely source, unless the learner's has a known slip."""
    source = next((code for code in cells if re.search(r"\b(exp|log)\(", code)), "")
    # The advice on overflow is for a softmax. A sigmoid's `exp` can overflow and do no harm.
    patterns = {"overflow": r"(?<!1 \+ )(?<!1\+)\b(?:np\.|math\.|(?<!\.))exp\(", "log": r"\blog\("}
    keys = [key for key, pattern in patterns.items() if re.search(pattern, source)] or ["nan"]
    return node("div", "lesson-advice", *(about_slips(cells[0]) or [sentence(say(f"advice.{key}")) for key in keys]))


def about_slips(code: str) -> list[Node]:
    """What Python accepts, but nobody means."""
    return [sentence(say("advice.precedence"))] if re.search(r"/ *1(\.0?)? *[-+] *[\w(]", code) else []


def about_error(error: BaseException, message: str) -> Node | None:
    summary = f"{type(error).__name__}: {message}"
    context = ErrorContext(error)
    special = _pasted(error, summary, context) or _elsewhere(error, context) or _misspelled(error, context)
    parts = (
        special
        or _wrong_count(error, summary, context)
        or _missing_module(error)
        or _shapes(summary, context)
        or _by_rule(summary)
    )
    return node("div", "lesson-advice", *parts) if parts else None


def _by_rule(summary: str) -> list[Node]:
    for pattern, key in RULES:
        if found := re.search(pattern, summary):
            if key == "unknown_name" and (run := active()) and run.request.get("notebook"):
                key = "unknown_name_in_notebook"
            return [sentence(say(f"advice.{key}", **found.groupdict()))]
    return []


def _pasted(error: BaseException, summary: str, context: ErrorContext) -> list[Node]:
    if not isinstance(error, SyntaxError):
        return []
    if context.line.lstrip().startswith(">>>"):
        return [sentence(say("advice.prompt"))]
    if found := re.search(r"invalid .*character .*U\+(\w{4,6})", summary):
        character = chr(int(found[1], 16))
        key = "curly_quote" if character in "“”„‘’‚«»" else "character" if character.isprintable() else "invisible"
        name = f"U+{found[1]} {unicodedata.name(character, '')}".strip()
        return [sentence(say(f"advice.{key}", character=character, name=name))]
    return []


def _wrong_count(error: BaseException, summary: str, context: ErrorContext) -> list[Node]:
    """Of arguments, most often. Only a function of the lesson's own has a `def` line to look at."""
    counted = re.match(r"TypeError: (?P<name>[\w.]+)\(\) (missing \d+ required|takes .* given)", summary)
    # `range(0,5)` is meant, so a comma is suspect only where it gave a function of one number two of them.
    if re.search(r"takes (exactly one|1 pos).* \(?2 ", summary) and (comma := re.search(r"\b\d+,\d+\b", context.line)):
        return [sentence(say("advice.decimal_comma", written=comma[0], meant=comma[0].replace(",", ".")))]
    is_own = counted and getattr(context.names.get(counted["name"].partition(".")[0]), "__module__", "") == "__main__"
    return [sentence(say("advice.arguments", name=counted["name"]))] if counted and is_own else []


def _elsewhere(error: BaseException, context: ErrorContext) -> list[Node]:
    if not isinstance(error, NameError) or not (name := error.name):
        return []
    in_numpy = name in NUMPY_NAMES or isinstance(vars(np).get(name), np.ufunc)
    if in_numpy and re.search(rf"(?<![\w.]){name}\(", context.line):
        return [sentence(say("advice.elsewhere", name=name, meant=f"np.{name}"))]
    if name in getattr(context.names.get("self"), "__dict__", ()):
        return [sentence(say("advice.elsewhere", name=name, meant=f"self.{name}"))]
    return []


def _misspelled(error: BaseException, context: ErrorContext) -> list[Node]:
    if isinstance(error, AttributeError) and not isinstance(error.obj, list | NoneType):
        known = dir(error.obj)
    elif isinstance(error, NameError) and error.name != "np":
        known = [*context.names, *(other for other in vars(builtins) if other + "s" != error.name)]  # not `inputs`
    else:
        return []
    name = error.name or ""
    alike = [other for other in known if other != name and not other.startswith("_")]
    swapped = [other for other in alike if sorted(other.lower()) == sorted(name.lower())]
    meant = swapped or difflib.get_close_matches(name, alike, 1, 0.75)
    return [sentence(say("advice.misspelled", name=name, meant=meant[0]))] if meant else []


def _missing_module(error: BaseException) -> list[Node]:
    if not isinstance(error, ModuleNotFoundError) or not error.name or "." in error.name:
        return []
    if error.name in sys.stdlib_module_names:
        key = "no_window" if error.name.lstrip("_") in NEED_A_WINDOW else "standard_module"
        return _by_rule(str(error)) or [sentence(say(f"advice.{key}", name=error.name.lstrip("_")))]
    folders = [path for path in sys.path if path.endswith(("packages", "modules")) and os.path.isdir(path)]
    names = {name.removesuffix(".py") for folder in folders for name in os.listdir(folder)}
    available = ", ".join(f"`{name}`" for name in sorted(names) if name.isidentifier() and name[0] != "_")
    return [sentence(say("advice.module", name=error.name, available=available))]


def _shapes(summary: str, context: ErrorContext) -> list[Node]:
    multiplying = re.search(r"matmul: Input operand|not aligned", summary)
    if not multiplying and "broadcast" not in summary:
        return []
    shapes = [tuple(map(int, re.findall(r"\d+", text))) for text in re.findall(r"\([\d, ]*\)", summary)][:2]
    if "matmul" in summary:  # this message alone does not state the shapes
        operands = context.operands()
        if not all(isinstance(operand, np.ndarray | np.generic | int | float) for operand in operands):
            return [sentence(say("advice.matmul_rule"))]
        shapes = [np.shape(operand) for operand in operands]
    if len(shapes) < 2:
        return []
    left, right = shapes
    starred = isinstance(context.expression, ast.BinOp) and isinstance(context.expression.op, ast.Mult)
    if multiplying:
        key = "matmul_transpose" if _multiply(left, right[::-1]) or _multiply(left[::-1], right) else "matmul"
    elif starred and _multiply(left, right):
        key = "star_for_at"
    elif len(left) == len(right) + 1 and left[:-1] == right:
        key = "keepdims"
    else:
        key = "broadcast"
    return [sentence(say(f"advice.{key}", left=left, right=right)), shapes_side_by_side(left, right)]


def _multiply(left: tuple[int, ...], right: tuple[int, ...]) -> bool:
    return bool(left and right) and left[-1] == right[max(0, len(right) - 2)]

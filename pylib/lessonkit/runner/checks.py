"""Runs an author's `check` fence so that a failed assert shows its input, the expected value and what came out."""

import ast
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from lessonkit.runner import differences
from lessonkit.runner.prose import labelled, sentence
from lessonkit.runner.protocol import Node, clipped
from lessonkit.runner.run import register
from lessonkit.runner.values import fingerprint, is_data, shown
from lessonkit.runner.words import say

NAME = "<check>"
MAX_OBSERVATIONS = 100
_COMPARING_CALLS = {"allclose", "array_equal", "isclose", "array_equiv"}


def _sides(test: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """What came out and what was expected, if the assert compares two things."""
    match test:
        case ast.Compare(left, [ast.Eq() | ast.Is()], [right]):
            return (right, left) if isinstance(left, ast.Constant) else (left, right)
        case ast.Call(ast.Attribute(_, name) | ast.Name(name), [left, right, *_]) if name in _COMPARING_CALLS:
            return left, right
        case ast.Call(ast.Attribute(inner, "all"), []) | ast.Call(ast.Attribute(_, "all"), [inner]):
            return _sides(inner)
        case ast.Compare(ast.Call(ast.Name("abs"), [ast.BinOp(left, ast.Sub(), right)]), [ast.Lt() | ast.LtE()]):
            return left, right
    return None


class _Rewriter(ast.NodeTransformer):
    """Turns `assert test, message` into a call of Check.observe, with the interesting parts of `test` noted."""

    def __init__(self) -> None:
        self._assigned: dict[str, ast.expr] = {}
        self._roles: dict[ast.AST, str] = {}

    def visit(self, part: ast.AST) -> Any:
        visited = super().visit(part)
        if part not in self._roles:
            return visited
        return ast.copy_location(_call("note", ast.Constant(self._roles[part]), visited), part)

    def visit_Assign(self, statement: ast.Assign) -> ast.Assign:
        if isinstance(statement.targets[0], ast.Name):
            self._assigned[statement.targets[0].id] = statement.value
        return statement

    def visit_Assert(self, statement: ast.Assert) -> ast.stmt:
        test = statement.test
        if sides := _sides(test):
            self._roles = {sides[0]: "got", sides[1]: "expected"}
        else:  # no two sides to show, but its values still tell one mistake from another
            values = (part.left if isinstance(part, ast.Compare) else part for part in ast.walk(test))
            self._roles = {part: "other" for part in values if isinstance(part, ast.Call)}
            self._roles |= {part.left: "other" for part in ast.walk(test) if isinstance(part, ast.Compare)}
        subject = sides[0] if sides else test
        if isinstance(subject, ast.Name):
            subject = self._assigned.get(subject.id, subject)
        names = dict.fromkeys(part.id for part in ast.walk(subject) if isinstance(part, ast.Name))
        inputs = [name for name in names if name != ast.unparse(subject)]
        call = _call(
            "observe",
            ast.Constant(ast.unparse(subject).removesuffix(".tolist()")),
            ast.Dict([ast.Constant(name) for name in inputs], [_later(ast.Name(name, ast.Load())) for name in inputs]),
            _later(self.visit(test)),
            _later(statement.msg or ast.Constant("")),
        )
        return ast.copy_location(ast.Expr(call), statement)


def _call(method: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Name("__check__", ast.Load()), method, ast.Load()), list(arguments), [])


def _later(body: ast.expr) -> ast.expr:
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), body)


class Check:
    """Goes on after a failed assert, because the whole pattern of results is what identifies a known mistake."""

    def __init__(self) -> None:
        self.observations: list[str] = []
        self.failure: list[Node] = []
        self._noted: dict[str, Any] = {}
        self._others: list[object] = []

    def run(self, code: str, namespace: dict[str, Any]) -> None:
        register(NAME, code)
        tree = ast.fix_missing_locations(_Rewriter().visit(ast.parse(code, NAME)))
        namespace["__check__"] = self
        try:
            exec(compile(tree, NAME, "exec", dont_inherit=True), namespace)
        except AssertionError as error:  # from np.testing, or raised by hand
            self.observations.append(clipped(str(error), 200))
            self.failure = self.failure or [labelled((say("check.failed"), clipped(str(error).strip(), 800)))]

    def note(self, role: str, value: object) -> object:
        if role == "other":
            self._others.append(value)
        else:
            self._noted[role] = value
        return value

    def observe(
        self, subject: str, inputs: dict[str, Callable[[], object]], test: Callable[[], Any], message: Callable[[], Any]
    ) -> None:
        self._noted, self._others = {}, []
        try:
            passed = bool(test())
        except Exception:
            if len(self._noted) < 2:  # the learner's code raised: say what it had been given
                self.failure = self.failure or [labelled(*self._given(subject, inputs))]
                raise
            # Only the comparison raised: an array where a list was expected, or shapes that do not fit.
            passed = np.array_equal(self._noted["got"], self._noted["expected"])
        if len(self.observations) < MAX_OBSERVATIONS:
            values = [] if passed else [self._noted.get("got"), *self._others[:MAX_OBSERVATIONS]]
            self.observations.append(f"{passed}:{zlib.crc32(ascii([fingerprint(v) for v in values]).encode())}")
        if not passed and not self.failure:
            self.failure = self._explain(self._given(subject, inputs), str(message()))

    def _given(self, subject: str, inputs: dict[str, Callable[[], object]]) -> list[tuple[str, str]]:
        values = []
        for name, read in inputs.items():
            try:
                value = read()
            except NameError:  # a comprehension's own variable, or a name that the learner did not define
                continue
            if is_data(value):
                text = shown(value)
                values.append(f"{name} =\n{text}" if "\n" in text else f"{name} = {text}")
        return [(say("check.input"), "\n".join([subject, *values]))]

    def _explain(self, rows: list[tuple[str, str]], message: str) -> list[Node]:
        how = None
        if len(self._noted) == 2:
            got, expected = self._noted["got"], self._noted["expected"]
            show = shown if shown(got) != shown(expected) else lambda value: clipped(repr(value), 800)
            rows += [(say("check.expected"), show(expected)), (say("check.got"), show(got))]
            if not rows[0][1].partition("\n")[0].endswith(".shape"):
                how = differences.between_values(got, expected)
        elif self._others:
            rows.append((say("check.got"), shown(self._others[0])))
        return [*(sentence(text) for text in (message, how) if text), labelled(*rows)]

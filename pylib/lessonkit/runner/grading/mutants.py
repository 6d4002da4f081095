"""Small faults put into a solution, which its grading should notice, and harmless changes, which it should not."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from lessonkit.runner.grading import names
from lessonkit.runner.grading.instrument import called_name
from lessonkit.runner.grading.key import Source, Span
from lessonkit.runner.grading.program import Program
from lessonkit.runner.protocol import MutantsRequest, Result
from lessonkit.runner.run import Run

MAX_MUTANTS = 150
Edit = tuple[Span, str]
_OPERATORS = {
    **{"+": ["-"], "-": ["+"], "*": ["/", "+"], "/": ["*", "//"], "//": ["%"], "%": ["//"], "**": ["*"], "@": ["*"]},
    **{"<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="], "==": ["!="], "!=": ["=="]},
    **{"&": ["|"], "|": ["&"], "and": ["or"], "or": ["and"], "in": ["not in"], "not in": ["in"]},
    **{"is": ["is not"], "is not": ["is"], "+=": ["-=", "="], "-=": ["+=", "="], "*=": ["/=", "="], "/=": ["*="]},
}
_PAIRS = "max min", "argmax argmin", "maximum minimum", "sum mean", "any all", "floor ceil", "zeros_like ones_like"
_SWAPS = {a: b for pair in (*_PAIRS, "zeros ones") for a, b in (pair.split(), pair.split()[::-1])} | {"prod": "sum"}
_WRAPPERS = {"abs", "sorted", "reversed", "sqrt", "exp", "log", "tanh"}
_SEEDED = {"default_rng", "seed", "Generator", "Random", "RandomState"}
_EPSILON = 1e-3  # a smaller constant is a guard or a step, and twice as much does as well


class _Mutator:
    def __init__(self, program: Program, returns: dict[str, str]) -> None:
        self._code, self._span, self._returns = program.code, program.span, returns

    def _text(self, part: ast.AST) -> str:
        return self._code[slice(*self._span(part))]

    def _operator(self, left: ast.AST, right: ast.AST) -> Iterator[Edit]:
        start = self._span(left)[1]
        if found := re.search(r"not in|is not|[a-z]+|[^\s\w()#\\]+", self._code[start : self._span(right)[0]]):
            yield from (((start + found.start(), start + found.end()), new) for new in _OPERATORS.get(found[0], ()))

    def _bound(self, part: ast.expr | None) -> Iterator[Edit]:
        is_covered = isinstance(part, ast.Constant | ast.UnaryOp) or isinstance(getattr(part, "right", 0), ast.Constant)
        if part and not is_covered:
            yield from ((self._span(part), f"{self._text(part)} {sign} 1") for sign in "+-")

    def edits(self, part: ast.AST) -> Iterator[Edit]:
        match part:
            case ast.BinOp(left, _, right) | ast.Compare(left, _, [right, *_]) | ast.AugAssign(left, _, right):
                yield from self._operator(left, right)
            case ast.BoolOp(_, [left, right, *_]):
                yield from self._operator(left, right)
            case ast.UnaryOp(ast.USub(), ast.Constant()):
                yield self._span(part), self._text(part.operand)
            case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
                yield (
                    self._span(part),
                    f"({self._text(operand)})" if isinstance(operand, ast.BinOp) else self._text(operand),
                )
            case ast.Constant(bool(value)):
                yield self._span(part), str(not value)
            case ast.Constant(int(value)):
                yield from ((self._span(part), str(value + step)) for step in (1, -1))
            case ast.Constant(float(value)) if not 0 < value < _EPSILON:
                yield self._span(part), str(2 * value or 1.0)
            case ast.Slice(lower, upper):
                yield from (*self._bound(lower), *self._bound(upper))
            case ast.If(test) | ast.IfExp(test):
                yield from ((self._span(test), text) for text in ("True", "False"))
            case ast.Call():
                yield from self._call(part)
            case ast.FunctionDef():
                yield from self._returns_of(part)

    def _call(self, call: ast.Call) -> Iterator[Edit]:
        name, end = called_name(call), self._span(call.func)[1]
        if name in _SWAPS:
            yield (end - len(name), end), _SWAPS[name]
        if name in _WRAPPERS and len(call.args) == 1:
            yield self._span(call), f"({self._text(call.args[0])})"
        if name == "range" and call.args:
            yield from self._bound(call.args[min(1, len(call.args) - 1)])
        for axis in (keyword.value for keyword in call.keywords if keyword.arg == "axis"):
            yield self._span(axis), "None"

    def _returns_of(self, function: ast.FunctionDef) -> Iterator[Edit]:
        results = [part.value for s in function.body for part in names.in_scope(s) if isinstance(part, ast.Return)]
        for result in filter(None, results):
            if not isinstance(result, ast.Constant):
                yield self._span(result), "0"
            if not isinstance(result, ast.Constant | ast.Tuple):
                yield self._span(result), f"[{self._text(result)}]"  # one axis too many
            if len(results) == 1 and function.args.args and (first := self._returns.get(function.name)):
                yield self._span(result), first


def _is_display(part: ast.AST) -> bool:
    return isinstance(part, ast.Call) and re.fullmatch(r"print|show\.\w+", ast.unparse(part.func)) is not None


def _is_free_choice(parent: ast.AST, child: ast.AST) -> bool:
    """Where another number would be just as right: a seed, a size left to numpy, the last axis."""
    is_minus_one = isinstance(child, ast.UnaryOp) and ast.unparse(child) == "-1"
    if isinstance(parent, ast.Call):
        return called_name(parent) in _SEEDED or (is_minus_one and called_name(parent) == "reshape")
    return isinstance(parent, ast.keyword) and parent.arg == "seed"


def _parts(tree: ast.AST, output_counts: bool) -> Iterator[ast.AST]:
    yield tree
    for child in ast.iter_child_nodes(tree):
        if (output_counts or not _is_display(child)) and not _is_free_choice(tree, child):
            yield from _parts(child, output_counts)


def _is_same_axis(code: str, edit: Edit) -> bool:
    """Counted from the other end, an axis is often the same one."""
    (start, end), new = edit
    return code[:start].endswith("axis=") and code[start:end].startswith("-") != new.startswith("-") and new != "None"


def mutated(program: Program, source: Source, request: MutantsRequest) -> list[str]:
    """Of a function that the learner writes in, every line can go wrong. Of the rest, only what they write."""
    code, mutator = program.code, _Mutator(program, request["returns"])
    places = list(program.written)
    if not request["blanks_only"]:
        functions = (part for part in ast.walk(program.tree) if isinstance(part, ast.FunctionDef))
        places += [program.span(function) for function in functions if program.is_written(function)]
    seen, found = {ast.dump(program.tree)}, []
    for part in _parts(program.tree, output_counts=not (source["check"] or source["inputs"])):
        for (start, end), new in mutator.edits(part):
            is_open = any(first <= start and end <= last for first, last in places)
            is_exempt = any(first <= start < last for first, last in request["exempt"])
            if is_open and not is_exempt and not _is_same_axis(code, ((start, end), new)):
                with suppress(SyntaxError):
                    if (tree := ast.dump(ast.parse(mutant := code[:start] + new + code[end:]))) not in seen:
                        seen.add(tree)
                        found.append(mutant)
    return [found[n * len(found) // MAX_MUTANTS] for n in range(MAX_MUTANTS)] if len(found) > MAX_MUTANTS else found


def _with_prints(tree: ast.Module) -> None:
    for function in [part for part in ast.walk(tree) if isinstance(part, ast.FunctionDef)]:
        function.body.insert(len(function.body) - 1, ast.parse("print('so far', 1)").body[0])
    tree.body.append(ast.parse("print('done')").body[0])


def _with_other_locals(tree: ast.Module) -> None:
    for function in (part for part in ast.walk(tree) if isinstance(part, ast.FunctionDef)):
        inside = list(ast.walk(function))
        if any(isinstance(part, (ast.Global, ast.Nonlocal, *names.DEFINITIONS, *names.IMPORTS)) for part in inside[1:]):
            continue
        stored = {part.id for part in inside if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
        own = stored & names.bound(*function.body) - {part.arg for part in inside if isinstance(part, ast.arg)}
        for part in inside:
            if isinstance(part, ast.Name) and part.id in own:
                part.id = f"my_{part.id}"


def _with_lists(tree: ast.Module, source: Source, needed: set[str]) -> None:
    """Only the grading gets the lists, since the program itself may go on to use its arrays as arrays."""
    if re.search(r"\b(isinstance|type|dtype|shares_memory|base)\b", source["check"]):  # the array is the point
        return
    functions = [part for part in tree.body if isinstance(part, ast.FunctionDef)]
    for name in {function.name for function in functions} - names.read(*functions) - needed:
        listed = "r.tolist() if type(r := f(*a, **k)).__name__ == 'ndarray' and r.ndim and r.size else r"
        tree.body += ast.parse(f"{name} = (lambda f: lambda *a, **k: {listed})({name})").body


def harmless(source: Source, needed: set[str]) -> dict[str, str]:
    """By what has changed."""
    trees = {
        what: ast.parse(source["solution"]) for what in ("an extra print", "renamed locals", "a list for an array")
    }
    plain, (printing, renamed, listed) = ast.unparse(trees["renamed locals"]), trees.values()
    if not isinstance(printing.body[-1], ast.Expr) or _is_display(printing.body[-1].value):  # else it is the output
        _with_prints(printing)
    _with_other_locals(renamed)
    if source["check"] or source["inputs"]:
        _with_lists(listed, source, needed)
    return {what: code for what, tree in trees.items() if (code := ast.unparse(tree)) != plain}


def mutants(run: Run, request: MutantsRequest) -> Result:
    source = cast(Source, request["source"])
    needed = names.read(*names.statements(cell["code"] for cell in request["needs"]))
    variants = {} if request["blanks_only"] else harmless(source, needed)
    return {"status": "ok", "mutants": mutated(Program(source), source, request), "harmless": variants}

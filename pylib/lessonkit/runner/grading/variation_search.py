"""Finds, at build time, the data that a solution's output depends on, and changes to it that the solution survives."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from lessonkit.runner.grading import names, outputs, replacing
from lessonkit.runner.grading.key import Shown, Target, Variation
from lessonkit.runner.grading.program import Program
from lessonkit.runner.grading.variations import Rerun
from lessonkit.runner.grading.workspace import Workspace
from lessonkit.runner.values import is_data

MAX_TARGETS = 6
SEEDS = range(6)
QUICK_SECONDS, SLOW_SECONDS = 0.1, 2.0  # above the first, one variation has to do, and above the second none
_SIZED = (np.ndarray, list, tuple, str)


class Candidate(NamedTuple):
    target: Target
    value: Any
    derived: list[ast.stmt]
    certain: bool


def _is_typed_table(tree: ast.expr) -> bool:
    """Numbers written out, which mean nothing but themselves. A lone whole number may be a size or an index."""
    match tree:
        case ast.Call(ast.Attribute(ast.Name("np"), "array" | "float32" | "float64"), [inner, *_]):
            return _is_typed_table(inner)
        case ast.Constant(value):
            return isinstance(value, float)
    constants = [part.value for part in ast.walk(tree) if isinstance(part, ast.Constant)]
    is_table = isinstance(tree, ast.List | ast.Dict) and not names.read(tree)
    return is_table and (isinstance(tree, ast.Dict) or not any(isinstance(value, str) for value in constants))


def _simple_name(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
            return name
    return ""


class _Search:
    def __init__(self, workspace: Workspace, program: Program) -> None:
        self._program, self._after = program, dict(workspace.namespace)
        workspace.rewind()
        self._before = dict(workspace.namespace)
        self.needed = names.statements(cell["code"] for cell in workspace.needs)
        self._times_bound = Counter(name for statement in self.needed for name in names.bound(statement))

    def _data_read(self, tree: ast.AST) -> set[str]:
        return {name for name in names.read(tree) if is_data(self._after.get(name, len))}

    def _is_quick(self, statement: ast.stmt) -> bool:
        """A formula in numpy, which can be worked out again."""
        values = (self._before[name] for name in names.read(statement) & self._before.keys())
        is_plain = all(value is np or isinstance(value, (*_SIZED, int, float, np.generic, dict)) for value in values)
        name = _simple_name(statement)
        return is_plain and self._times_bound[name] == 1

    def candidates(self) -> Iterator[Candidate]:
        program = self._program
        for statement in program.tree.body:
            name = _simple_name(statement)
            if name and not program.is_written(statement) and not self._data_read(statement) and name in self._after:
                value: ast.expr = statement.value  # type: ignore[attr-defined]
                if not names.read(value) & names.bound(*filter(program.is_written, program.tree.body)):
                    target: Target = {"name": name, "expression": ast.unparse(value)}
                    yield Candidate(target, self._after[name], [], _is_typed_table(value))
        own = {statement.name for statement in program.tree.body if isinstance(statement, names.DEFINITIONS)}
        for call, place in replacing.arguments(program.tree):
            value = call.args[place]
            if ast.unparse(call.func) in own and not program.is_written(value) and names.read(value) <= {"np"}:
                target = {"name": "", "expression": ast.unparse(value)}
                yield Candidate(target, eval(target["expression"], {"np": np}), [], _is_typed_table(value))
        yield from self._from_needed_cells()

    def _from_needed_cells(self) -> Iterator[Candidate]:
        """Data is changed where it begins, so that what the cells made of it still fits it."""
        used = self._data_read(self._program.tree) & self._before.keys()
        formulas = [statement for statement in self.needed if self._is_quick(statement) and self._data_read(statement)]
        sources = used | names.read(*names.needed_for(used, formulas))
        for name in sorted(sources - names.bound(*formulas)):
            if not is_data(self._before.get(name, len)):
                continue
            made = [statement for statement in self.needed if name in names.bound(statement)]
            changed, derived, consistent = {name}, [], len(made) == 1 and bool(_simple_name(made[0]))
            for statement in self.needed:
                if names.read(statement) & changed and statement in formulas:
                    changed |= names.bound(statement)
                    derived.append(statement)
                elif names.read(statement) & changed and not isinstance(statement, (ast.Expr, *names.DEFINITIONS)):
                    consistent = False
            certain = consistent and _is_typed_table(made[0].value)  # type: ignore[attr-defined]
            yield Candidate({"name": name, "expression": ""}, self._before[name], derived, certain)


def _computes(program: Program) -> bool:
    """If the learner has only to supply constants, as for an axis, then those are the answer."""
    parts = (part for part in ast.walk(program.tree) if isinstance(part, ast.Name | ast.Attribute))
    ends = (program.span(part)[1] for part in parts)
    return any(first < end <= last for end in ends for first, last in program.written)


def find_variations(workspace: Workspace, program: Program, shown: Shown, seconds: float) -> list[Variation]:
    """Call it just after the solution has run, which took `seconds`."""
    if not _computes(program) or seconds > SLOW_SECONDS:
        return []
    search = _Search(workspace, program)
    candidates = list(search.candidates())[:MAX_TARGETS]

    def tried(group: list[Candidate], seed: int, length: int | None = None) -> Variation | None:
        derived = [statement for statement in search.needed if any(statement in c.derived for c in group)]
        variation: Variation = {
            "targets": [candidate.target for candidate in group],
            "seed": seed,
            "length": length,
            "derived": names.source(derived),
            "certain": group[0].certain,
            "expected": shown,
        }
        rerun = Rerun(workspace, program.code, variation)
        other = rerun.transcript.shown()
        if rerun.error or outputs.same(other, shown) or "nan" in outputs.tokens(other["text"]):
            return None
        return variation | {"expected": outputs.packed(other["text"], other["pictures"])}

    found: list[Variation] = []
    for candidate in candidates:
        for parity in (1, 0):  # with a wider range, and within the old one
            usable = filter(None, (tried([candidate], seed) for seed in SEEDS[parity::2]))
            found += filter(None, [next(usable, None)])
            if found and seconds > QUICK_SECONDS:
                return found
    sized = [c for c in candidates if isinstance(c.value, _SIZED) and getattr(c.value, "shape", None) != ()]
    for length in sorted({len(candidate.value) for candidate in sized}):
        found += filter(None, [tried([c for c in sized if len(c.value) == length], 0, length)])
    return found

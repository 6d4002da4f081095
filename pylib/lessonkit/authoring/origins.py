"""Follows a notebook page's variables from cell to cell, to tell which cells a piece of code relies on."""

import ast
import builtins
from collections.abc import Iterator

from lessonkit.runner.grading import names

ANY_NAME = "*"  # what `from a import *` binds


def changed_in_place(statement: ast.stmt) -> Iterator[str]:
    """The `x` of `x += 1`, `x[0] = 1` and `x.a = 1`."""
    for part in ast.walk(statement):
        if isinstance(part, ast.AugAssign | ast.Subscript | ast.Attribute):
            target = part.target if isinstance(part, ast.AugAssign) else part
            if not isinstance(target.ctx, ast.Load):
                yield from [name.id for name in ast.walk(target) if isinstance(name, ast.Name)][:1]


def _called_for_effect(statement: ast.stmt) -> set[str]:
    """The `x` of `x.append(1)`."""
    lines = (part.value for part in names.in_scope(statement) if isinstance(part, ast.Expr))
    return names.read(*(call.func for call in lines if isinstance(call, ast.Call) and hasattr(call.func, "attr")))


class Origins:
    """Only the cells that `run` is told to follow count as origins. It reads the code, and runs nothing."""

    def __init__(self) -> None:
        self._of: dict[str, set[str]] = {}
        self._read_by: dict[str, set[str]] = {}  # for a function or class: what it reads when it is called
        self._imported: set[str] = set()

    def of_name(self, name: str) -> set[str]:
        return self._of.get(name, self._of.get(ANY_NAME, set()) if name not in vars(builtins) else set())

    def _of_statement(self, statement: ast.stmt) -> set[str]:
        read = list(names.read(statement))
        for name in read:  # grows on the way
            read += self._read_by.get(name, set()) - set(read)
        return set().union(*map(self.of_name, read))

    def of(self, code: str, last_line: int | None = None) -> set[str]:
        statements = (part for part in names.statements([code]) if part.lineno <= (last_line or part.lineno))
        return set().union(*map(self._of_statement, statements))

    def run(self, code: str, followed: str = "", first_line: int = 1) -> None:
        """The cell called `followed` is the origin of all that its code sets from `first_line` on."""
        statements = names.statements([code])
        for name in set() if statements or not followed else names.words(code) - self._imported - vars(builtins).keys():
            self._of[name] = self.of_name(name) | {followed}  # Python cannot read it, so any word may be meant
        for statement in statements:
            is_followed = followed and (statement.end_lineno or 0) >= first_line
            origins = self._of_statement(statement) | ({followed} if is_followed else set())
            bound = names.bound(statement)
            self._imported = self._imported | bound if isinstance(statement, names.IMPORTS) else self._imported - bound
            changed = {*changed_in_place(statement), *_called_for_effect(statement)} - self._imported
            self._of |= dict.fromkeys(bound | changed, origins)
            if isinstance(statement, names.DEFINITIONS):
                self._read_by[statement.name] = names.read(statement)

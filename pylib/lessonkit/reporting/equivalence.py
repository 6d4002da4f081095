"""Tells which programs must get the same verdict, so that only one of them is graded."""

import ast
import builtins
import re
import warnings
from collections.abc import Hashable
from typing import Any

from lessonkit.runner.run import MAX_CODE_CHARACTERS

_BUILT_IN = frozenset(dir(builtins))
_REFLECTION = frozenset(["dir", "eval", "exec", "globals", "locals", "vars", "inspect", "linecache", "traceback"])
_SCOPES: set[type] = {ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef}
_SCOPES |= {ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp}
_END_OF_SCOPE = object()
_FINAL_SEMICOLON = re.compile(r";[ \t\f]*+(?:[#\\\r\n]|$)")


def parsed(code: str) -> ast.Module | None:
    if len(code) > MAX_CODE_CHARACTERS:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Flattened:
    """Statements as a list of parts, in which variables can be given numbers for names."""

    def __init__(self, body: list[ast.stmt], given_lines: set[int], is_function: bool = False) -> None:
        self.parts: list[object] = []
        self.variables: list[int] = []  # their places in `parts`
        self.assigned: set[str] = set()
        self.bound: set[str] = set()  # assigned in this very scope, and not in a comprehension or lambda within it
        self.texts: list[str] = []  # in which a name may stand for a variable: strings, parameters, imports, ...
        waiting: list[Any] = [body]
        depth = 0
        while waiting:
            kind = type(node := waiting.pop())
            if kind is ast.Name:
                self._add_variable(node, depth)
            elif kind is list:
                self.parts.append(len(node))
                waiting += node
            elif node is _END_OF_SCOPE:
                depth -= 1
            elif kind is ast.FunctionDef and not is_function:
                self._add_function(node, given_lines)
                waiting += [getattr(node, field, None) for field in node._fields if field != "body"]
            elif isinstance(node, ast.AST):
                self.parts.append(kind)
                if kind in _SCOPES:
                    depth += 1
                    waiting.append(_END_OF_SCOPE)
                waiting += [getattr(node, field, None) for field in node._fields]
                if isinstance(node, ast.Expr):  # a `print` on a line of the starter never counts as a stray one
                    self.parts.append(node.lineno in given_lines)
                elif isinstance(node, ast.ClassDef):  # its variables are attributes
                    members = (part for part in node.body if type(part) is not ast.FunctionDef)
                    self.texts += [name.id for part in members for name in ast.walk(part) if type(name) is ast.Name]
            elif kind is str:
                self.parts += [str, node]
                self.texts.append(node)
            else:
                self.parts.append(node if node is None else (kind, hex(node) if kind is int else repr(node)))

    def _add_variable(self, name: ast.Name, depth: int) -> None:
        self.variables.append(len(self.parts))
        self.parts.append(name.id)
        if type(name.ctx) is ast.Store:
            self.assigned.add(name.id)
            if not depth:
                self.bound.add(name.id)

    def _add_function(self, function: ast.FunctionDef, given_lines: set[int]) -> None:
        """No check can see its local variables, so they are numbered whatever the author calls them."""
        body = _Flattened(function.body, given_lines, is_function=True)
        parameters = {part.arg for part in ast.walk(function.args) if type(part) is ast.arg}
        body.number(body.bound - parameters, "local")
        self.parts.append(ast.FunctionDef)
        self.variables += [len(self.parts) + place for place in body.variables]
        self.parts += body.parts
        self.assigned |= body.assigned
        self.texts += body.texts

    def number(self, names: set[str], scope: str) -> None:
        words = set(re.findall(r"\w+", " ".join(self.texts)))
        if not _REFLECTION.isdisjoint([*words, *(self.parts[place] for place in self.variables)]):
            return
        free = {name for name in names - words - _BUILT_IN if not name.startswith("__")}
        numbers: dict[object, tuple[str, int]] = {}
        for place in self.variables:
            if self.parts[place] in free:
                self.parts[place] = numbers.setdefault(self.parts[place], (scope, len(numbers)))


class NormalForm:
    """Equal for programs that differ only in comments, layout and the names of variables of their own."""

    def __init__(self, authors_words: frozenset[str] = frozenset(), starter: str = "") -> None:
        self._authors_words = authors_words
        self._given = {line.strip() for line in starter.split("\n")}

    def __call__(self, code: str) -> Hashable:
        # A semicolon at the end hides the last value, and is not in the tree.
        if _FINAL_SEMICOLON.search(code) or (tree := parsed(code)) is None:
            return code
        lines = enumerate(re.split(r"\r\n?|\n", code), 1)
        program = _Flattened(tree.body, {number for number, line in lines if line.strip() in self._given})
        program.number(program.assigned - self._authors_words, "global")
        return tuple(program.parts)

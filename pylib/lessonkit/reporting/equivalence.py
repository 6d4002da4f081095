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


def parsed(code: str) -> ast.Module | None:
    if len(code) > MAX_CODE_CHARACTERS:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class NormalForm:
    """Equal for programs that differ only in comments, layout and the names of variables of their own."""

    def __init__(self, authors_words: frozenset[str] = frozenset(), starter: str = "") -> None:
        self._authors_words = authors_words
        self._given = {line.strip() for line in starter.split("\n")}

    def __call__(self, code: str) -> Hashable:
        # A semicolon at the end hides the last value, and is not in the tree.
        if ";" in code or (tree := parsed(code)) is None:
            return code
        lines = re.split(r"\r\n?|\n", code)
        parts: list[object] = []
        variables: list[int] = []  # their places in `parts`
        assigned: set[str] = set()
        fixed: list[str] = []  # texts in which a name may stand for a variable: strings, attributes, keywords, ...
        waiting: list[Any] = [tree]
        while waiting:
            kind = type(node := waiting.pop())
            if kind is ast.Name:
                variables.append(len(parts))
                parts.append(node.id)
                if type(node.ctx) is ast.Store:
                    assigned.add(node.id)
            elif kind is list:
                parts.append(len(node))
                waiting += node
            elif isinstance(node, ast.AST):
                parts.append(kind)
                waiting += [getattr(node, field, None) for field in node._fields]
                if isinstance(node, ast.Expr):  # a `print` on a line of the starter never counts as a stray one
                    parts.append(lines[node.lineno - 1].strip() in self._given)
                elif isinstance(node, ast.ClassDef):  # its variables are attributes
                    body = (part for part in node.body if type(part) is not ast.FunctionDef)
                    fixed += [name.id for part in body for name in ast.walk(part) if isinstance(name, ast.Name)]
            elif kind is str:
                parts += [str, node]
                fixed.append(node)
            else:
                parts.append(node if node is None else (kind, hex(node) if kind is int else repr(node)))
        words = set(re.findall(r"\w+", " ".join(fixed)))
        if _REFLECTION.isdisjoint([*words, *(parts[place] for place in variables)]):
            own = {name for name in assigned - words - self._authors_words - _BUILT_IN if not name.startswith("__")}
            numbers: dict[object, tuple[int]] = {}
            for place in variables:
                if parts[place] in own:
                    parts[place] = numbers.setdefault(parts[place], (len(numbers),))
        return tuple(parts)

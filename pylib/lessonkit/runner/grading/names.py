"""Which names a piece of code reads and binds. The build uses this too, so it needs no numpy."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def in_scope(tree: ast.AST) -> Iterator[ast.AST]:
    """Its parts, without going into functions, classes and comprehensions."""
    yield tree
    if not isinstance(tree, _SCOPES):
        for child in ast.iter_child_nodes(tree):
            yield from in_scope(child)


def bound(*trees: ast.AST) -> set[str]:
    """The names that get a value in the scope that these statements are in."""
    names = set()
    for part in (part for tree in trees for part in in_scope(tree)):
        if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load):
            names.add(part.id)
        elif isinstance(part, (*DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)) and part.name:
            names.add(part.name)
        elif isinstance(part, ast.alias):
            names.add(part.asname or part.name.partition(".")[0])
    return names


def _locals(scope: ast.AST) -> set[str]:
    if isinstance(scope, ast.ClassDef) or not isinstance(scope, _SCOPES):
        return set()
    children = list(ast.iter_child_nodes(scope))
    inside = [part for child in children for part in in_scope(child)]
    shared = {name for part in inside if isinstance(part, ast.Global) for name in part.names}
    return (bound(*children) | {part.arg for part in inside if isinstance(part, ast.arg)}) - shared


def read(*trees: ast.AST) -> set[str]:
    """The names that the code takes from the scope that it is in, also from inside its functions."""
    names = set()
    for tree in trees:
        if isinstance(tree, ast.Name) and isinstance(tree.ctx, ast.Load):
            names.add(tree.id)
        elif isinstance(tree, ast.AugAssign):
            names |= bound(tree.target)
        names |= read(*ast.iter_child_nodes(tree)) - _locals(tree)
    return names


def statements(programs: Iterable[str]) -> list[ast.stmt]:
    """Of each program that Python can read. On a notebook page, a needed cell may be there to show a SyntaxError."""
    found = []
    for program in programs:
        with suppress(SyntaxError):
            found += ast.parse(program).body
    return found


def words(*programs: str) -> set[str]:
    """All that could be a name in them, even in code that Python cannot read."""
    return {word for program in programs for word in re.findall(r"\w+", program)}


def mentioned(code: CodeType) -> set[str]:
    """The global names and the attributes in compiled code."""
    return set(code.co_names).union(*(mentioned(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _functions(value: object) -> Iterator[FunctionType]:
    if isinstance(value, FunctionType):
        yield value
        return
    for owner in (value if isinstance(value, type) else type(value)).__mro__:
        if owner.__module__ == "__main__":
            members = (getattr(member, "fget", getattr(member, "__func__", member)) for member in vars(owner).values())
            yield from (member for member in members if isinstance(member, FunctionType))


def reachable(names: Iterable[str], namespace: Mapping[str, object]) -> set[str]:
    """These names, and all that the lesson's functions and classes behind them mention."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            for function in _functions(namespace.get(name)):
                waiting += mentioned(function.__code__) if function.__globals__ is namespace else ()
    return found


def needed_for(names: set[str], statements: list[ast.stmt]) -> list[ast.stmt]:
    """The statements that bind these names, and those that they rely on in turn."""
    while True:
        kept = [statement for statement in statements if bound(statement) & (names | {"*"})]
        if read(*kept) <= names:
            return kept
        names = names | read(*kept)


def source(statements: Iterable[ast.stmt]) -> str:
    return "\n".join(map(ast.unparse, statements))

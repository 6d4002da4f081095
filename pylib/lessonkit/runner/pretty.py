"""Values as Jupyter writes them: sets in order, and a container that is too long with a line for each item."""

import inspect
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import islice
from types import BuiltinFunctionType, FunctionType
from typing import Any, NamedTuple

WIDTH = 79
MAX_ITEMS = 1_000
_BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")"), set: ("{", "}"), dict: ("{", "}")}


class _Group(NamedTuple):
    opening: str
    items: list[tuple[str, "_Group | str"]]  # each with the text that stands before it, such as its key
    closing: str


def _name(value: Any) -> str:
    module = getattr(value, "__module__", None)
    return str(value.__qualname__ if module in (None, "builtins") else f"{module}.{value.__qualname__}")


def _has_repr_of(value: object, kind: Any) -> bool:
    return isinstance(value, kind) and type(value).__repr__ is kind.__repr__


def _single(value: Any) -> str:
    if _has_repr_of(value, type):
        return _name(value)
    if isinstance(value, FunctionType | BuiltinFunctionType):
        with suppress(ValueError):
            return f"<function {_name(value)}{inspect.signature(value)}>"
        return f"<function {_name(value)}>"
    if _has_repr_of(value, object):
        return f"<{_name(type(value))} at {id(value):#x}>"
    return repr(value)


def _in_order(members: Any) -> Any:
    if len(members) >= MAX_ITEMS:
        return members
    with suppress(Exception):
        return sorted(members)
    return sorted(members, key=str)


def _parts(value: Any, outer: tuple[int, ...] = ()) -> _Group | str:
    """`outer` are the ids of the containers that it is in."""
    kinds = (*_BRACKETS, frozenset, Counter, defaultdict)
    kind = next((kind for kind in kinds if _has_repr_of(value, kind)), None)
    if kind is None or (kind is not defaultdict and not value):
        return _single(value)
    name = type(value).__name__
    opening, closing = _BRACKETS.get(kind) or (f"{name}({{", "})")
    if id(value) in outer:
        return f"{opening}...{closing}"
    inner = (*outer, id(value))
    if kind is defaultdict:
        return _Group(f"{name}(", [("", _single(value.default_factory)), ("", _parts(dict(value), inner))], ")")
    if isinstance(value, dict):
        pairs = value.most_common(MAX_ITEMS) if isinstance(value, Counter) else islice(value.items(), MAX_ITEMS)
        items = [(f"{_flat(_parts(key, inner))}: ", _parts(item, inner)) for key, item in pairs]
    else:
        members = _in_order(value) if kind in (set, frozenset) else value
        items = [("", _parts(item, inner)) for item in islice(members, MAX_ITEMS)]
    items += [("", "...")] if len(value) > MAX_ITEMS else []
    return _Group(opening, items, ",)" if kind is tuple and len(items) == 1 else closing)


def _flat(part: _Group | str) -> str:
    if isinstance(part, str):
        return part
    return part.opening + ", ".join(before + _flat(item) for before, item in part.items) + part.closing


def _laid_out(part: _Group | str, column: int, indent: int, after: int) -> str:
    """It starts at `column`, its further lines at `indent`, and `after` characters must fit behind it."""
    flat = _flat(part)
    if isinstance(part, str):
        return ("\n" + " " * indent).join(flat.splitlines())
    if "\n" not in flat and column + len(flat) + after <= WIDTH:
        return flat
    column, indent, lines = column + len(part.opening), indent + len(part.opening), []
    for number, (before, item) in enumerate(part.items, 1):
        behind = 1 if number < len(part.items) else len(part.closing) + after
        lines.append(before + _laid_out(item, column + len(before), indent, behind))
        column = indent
    return part.opening + (",\n" + " " * indent).join(lines) + part.closing


def pretty(value: object) -> str:
    return _laid_out(_parts(value), 0, 0, 0)

"""On the page each cell starts afresh; in a notebook all share their variables. Finds what must run again."""

import ast
import re
import symtable
from functools import lru_cache
from typing import NamedTuple

from lessonkit.authoring.model import Item
from lessonkit.authoring.origins import changed_in_place

_MAKES_GENERATOR = re.compile(r"[\w.]*(default_rng|Generator|Random|RandomState)\(")


class Names(NamedTuple):
    read: set[str]  # before the code has set them itself
    written: dict[str, str]  # each with its import statement, if that is what set it
    used_by: dict[str, set[str]]  # for a function or a class: what it reads when it is called
    generators: set[str]


def _globals(table: symtable.SymbolTable) -> set[str]:
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return own.union(*map(_globals, table.get_children()))


@lru_cache(maxsize=4096)
def _names(code: str) -> Names:
    names = Names(set(), {}, {}, set())
    try:
        tables = [(part, symtable.symtable(ast.unparse(part), "cell", "exec")) for part in ast.parse(code).body]
    except SyntaxError:
        return names
    for statement, table in tables:
        read = _globals(table)
        written = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned() or symbol.is_imported()}
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.used_by[statement.name] = read
        else:
            changed = set(changed_in_place(statement))
            read, written = read | changed, written | changed
        if isinstance(statement, ast.For):
            read -= {name.id for name in ast.walk(statement.target) if isinstance(name, ast.Name)}
        if isinstance(statement, ast.Assign) and _MAKES_GENERATOR.match(ast.unparse(statement.value)):
            names.generators.update(written)
        names.read.update(read - names.written.keys())
        imported = ast.unparse(statement) if isinstance(statement, ast.Import | ast.ImportFrom) else ""
        names.written.update(dict.fromkeys(written, imported))
    return names


def _reads(item: Item) -> set[str]:
    """Directly, or through the functions that it calls."""
    used_by = {name: used for link in [*item.chain, item] for name, used in _names(link.cell["code"]).used_by.items()}
    read = list(_names(item.cell["code"]).read)
    for name in read:  # grows on the way
        read += used_by.get(name, set()) - set(read)
    return set(read)


class _Variables:
    """Each has a history: the cell or import that set it and, for a random generator, the cells that drew from it."""

    def __init__(self) -> None:
        self.histories: dict[str, list[str]] = {}
        self._generators: set[str] = set()

    def run(self, item: Item, reads: set[str]) -> None:
        names = _names(item.cell["code"])
        for name in reads & self._generators:
            self.histories[name].append(item.id)
        self.histories |= {name: [imported or item.id] for name, imported in names.written.items()}
        self._generators = self._generators - names.written.keys() | names.generators

    def missing(self, name: str, wanted: list[str]) -> list[str]:
        history = self.histories.get(name, [])
        return wanted[len(history) :] if history == wanted[: len(history)] else wanted


class Dependencies:
    """Follows assignments and random generators. It cannot see what else a call changes."""

    def __init__(self) -> None:
        self._variables = _Variables()
        self._reads: dict[str, set[str]] = {}
        self._standing: dict[str, Item] = {}  # the cells whose work has not been undone

    def _reads_of(self, item: Item) -> set[str]:
        if item.id not in self._reads:
            self._reads[item.id] = _reads(item)
        return self._reads[item.id]

    def before(self, item: Item) -> list[Item]:
        """What to run first. Call it for each cell of the notebook in turn."""
        afresh, again = _Variables(), []
        for link in item.chain:
            afresh.run(link, self._reads_of(link))
        wanted = {name: afresh.histories[name] for name in self._reads_of(item) & afresh.histories.keys()}
        for link in item.chain:
            gives = {link.id, *_names(link.cell["code"]).written.values()}
            missed = any(gives.intersection(self._variables.missing(*entry)) for entry in wanted.items())
            if missed or link.id not in self._standing:
                again += [*self.before(link), link]
        self._run(item)
        return again

    def _run(self, item: Item) -> None:
        self._variables.run(item, self._reads_of(item))
        # A net that is made anew has to be trained anew.
        made = {name for name, imported in _names(item.cell["code"]).written.items() if not imported}
        for other in list(self._standing.values()):
            if self._reads_of(other) & made and any(link is item for link in other.chain):
                del self._standing[other.id]
        self._standing[item.id] = item

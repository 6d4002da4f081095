"""How an author fixes an error whose cause lies outside the code that raised it."""

import re
import symtable
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from lessonkit.authoring.model import Item

_BY_TYPE = {
    "FileNotFoundError": (
        "List the file under `data` in mkdocs.yml. An entry loses the folders above it:"
        ' `tables/a.csv` is opened as "a.csv", and with `tables` listed as "tables/a.csv".'
    ),
    "ModuleNotFoundError": (
        "List your own module under `modules` in mkdocs.yml, and a package under `packages`."
        " For pictures use `lessonkit.show`."
    ),
    "UnicodeDecodeError": "If it reads a text file, save that with the encoding UTF-8.",
}


def _defines(cell: Item, name: str) -> bool:
    with suppress(SyntaxError, KeyError, ValueError, RecursionError, MemoryError):
        return symtable.symtable(cell.code.text, cell.id, "exec").lookup(name).is_local()
    return False


def for_error(error: dict[str, Any], item: Item, page: Iterable[Item]) -> str | None:
    if unknown := re.search(r"^NameError: name '(\w+)'", error["text"], re.MULTILINE):
        used = {item.id, *(link.id for link in item.chain)}
        others = (cell for cell in page if cell.kind == "run" and cell.id not in used and cell.language == "python")
        if cell := next((cell for cell in others if _defines(cell, unknown[1])), None):
            named = f"the cell `{cell.id}`" if "id" in cell.options else "a cell without an id"
            if item.notebook:
                return f"`{unknown[1]}` comes from {named}, further down. Move that cell up."
            fix = "Name that cell in `needs`, or put `notebook: true` into the front matter."
            return f"`{unknown[1]}` comes from {named}, and each run starts from nothing. {fix}"
    return _BY_TYPE.get(error["types"][0])

"""Sorts a notebook's cells into prose, programs and exercises. Nothing is run here."""

import re
import zlib

from lessonkit.authoring.item_parser import MAX_ITEMS
from lessonkit.authoring.syntax import MAX_CODE_CHARACTERS
from lessonkit.importing import displays, magics, nbgrader
from lessonkit.importing.model import Markup, Part, Program
from lessonkit.importing.notebook import CannotImport, Cell, Notebook
from lessonkit.importing.source import literal
from lessonkit.importing.writer import listing

_FROM_IPYTHON = re.compile(r"from IPython(?:\.core|\.lib)?\.display import (\([^)]*\)|.*)")
_DISPLAYS = {"Markdown", "Latex", "Math", "HTML", "SVG", "Image", "YouTubeVideo", "IFrame", "Video", "Audio"}


def _raw(cell: Cell) -> list[Part]:
    if cell.type != "raw":
        cell.note(f"Its type `{cell.type}` is unknown, so it is taken for a raw cell.")
    kind, text = cell.format.rpartition("/")[2].lower(), nbgrader.public_prose(cell)
    if kind in ("markdown", "html"):
        return [Markup(cell, text, kind == "html")]
    if kind or re.fullmatch(r"---\n.*\n---", text.strip(), re.DOTALL):
        cell.note(f"This raw cell is left out: it is {f'for {cell.format}' if kind else 'front matter'}.")
        return []
    return [Markup(cell, listing(text, "text"))] if text else []


def with_folder(parts: list[Part], folder: str) -> list[Part]:
    """With a cell that makes the folder, above the first that names it. A page's working folder starts empty."""
    for at, part in enumerate(parts):
        if not isinstance(part, Markup) and folder.partition("/")[0] in part.cell.source:
            code = f"import os\nos.makedirs({literal(folder)}, exist_ok=True)"
            return [*parts[:at], Program(part.cell, code, suffix=f"-{zlib.crc32(folder.encode()):08x}"), *parts[at:]]
    return parts


class Sorter:
    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._displays: set[str] = set()
        self.installs: list[str] = []

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        for cell in self._notebook.cells:
            if cell.source.strip():
                parts += self._of_cell(cell)
            elif cell.type == "code" and parts and parts[-1].cell.type == "markdown":  # "Try it in the cell below."
                parts += [Program(cell, "")] if self._notebook.language == "python" else []
        if sum(not isinstance(part, Markup) for part in parts) > MAX_ITEMS:
            raise CannotImport(f"has more than {MAX_ITEMS:,} code cells, which no page can hold. Split it.")
        return nbgrader.with_exercises(parts)

    def _of_cell(self, cell: Cell) -> list[Part]:
        if "remove-cell" in cell.tags and cell.type != "code":
            cell.note("It is left out, as its tag `remove-cell` asks.")
            return []
        if cell.type == "markdown":
            return [Markup(cell, nbgrader.public_prose(cell))]
        if cell.type != "code":
            return _raw(cell)
        if (language := self._notebook.language) != "python":
            return [Program(cell, cell.source.strip("\n"), language=language, failure="it is not Python")]
        return self._code(cell)

    def _code(self, cell: Cell) -> list[Part]:
        code, notes, installs, language, failure = magics.translate(cell.source)
        cell.notes += notes
        self.installs += installs
        if language != "python" and not failure:
            return [Markup(cell, nbgrader.public_prose(cell).lstrip().partition("\n")[2], language == "html")]
        if len(code) > MAX_CODE_CHARACTERS:
            failure = f"a cell holds at most {MAX_CODE_CHARACTERS:,} characters"
        if "skip-execution" in cell.tags:
            failure = "its tag `skip-execution` asks for that"
        if failure:
            program = Program(cell, code, language=language)
            program.give_up(failure)
            return [program]
        for listed in _FROM_IPYTHON.findall(cell.source):
            self._displays |= _DISPLAYS if "*" in listed else _DISPLAYS.intersection(re.findall(r"\w+", listed))
        code, shown = nbgrader.without_nose(code), []
        if "BEGIN " not in code and not cell.grading and (split := displays.split_off(code, self._displays)):
            code, shown = split[0], [Markup(cell, *split[1:])]
        return [*([Program(cell, code)] if code.strip() else []), *shown]

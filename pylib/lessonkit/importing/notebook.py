"""Reads a notebook file, of any nbformat version, into its cells."""

import json
import re
import warnings
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4.rwbase import rejoin_lines

MAX_BYTES = 100_000_000
MAX_CELLS = 2_000
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\ud800-\udfff\ufeff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class CannotImport(Exception):
    """Its message goes on from the notebook's name."""


@dataclass
class Cell:
    number: int  # from 1, counting cells of every type
    type: str
    source: str
    id: str = ""
    tags: list[str] = field(default_factory=list)
    grading: dict[str, Any] = field(default_factory=dict)  # nbgrader's metadata
    format: str = ""  # of a raw cell
    attachments: dict[str, dict[str, Any]] = field(default_factory=dict)
    outputs: list[dict[str, Any]] = field(default_factory=list)
    was_run: bool = False  # before the notebook was saved, so its outputs tell what it does
    notes: list[str] = field(default_factory=list)  # what was not carried over

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    @property
    def stored_error(self) -> str:
        return next((str(output.get("ename")) for output in self.outputs if output["output_type"] == "error"), "")

    @property
    def stored_stdout(self) -> str:
        return "".join(clean(output.get("text", "")) for output in self.outputs if output.get("name") == "stdout")


@dataclass
class Notebook:
    path: Path
    language: str
    cells: list[Cell]

    def file(self, name: str) -> Path | None:
        """A file in the notebook's folder or below it. Hidden files, and links that lead elsewhere, do not count."""
        folder = self.path.parent.resolve()
        try:
            path = (folder / name).resolve()
            parts = path.relative_to(folder).parts
            return path if path.is_file() and not any(part.startswith(".") for part in parts) else None
        except (OSError, ValueError, RuntimeError):
            return None


def clean(text: object) -> str:
    """Text that a page can hold: one kind of line end, no colours and no control characters."""
    return _CONTROL.sub("", _COLOUR.sub("", re.sub(r"\r\n?", "\n", str(text))))


def _cell(number: int, raw: Any) -> Cell:
    about = raw.get("metadata") or {}
    if not isinstance(raw["source"], str) or not all("output_type" in output for output in raw.get("outputs", [])):
        raise ValueError(f"cell {number} is damaged")
    return Cell(
        number,
        raw["cell_type"],
        clean(raw["source"]),
        tags=[str(tag).replace("_", "-") for tag in about.get("tags") or []],
        grading=dict(about.get("nbgrader") or {}),
        format=str(about.get("raw_mimetype") or about.get("format") or ""),
        attachments={name: dict(bundle) for name, bundle in (raw.get("attachments") or {}).items()},
        outputs=list(raw.get("outputs", [])),
        was_run=bool(raw.get("outputs") or raw.get("execution_count")),
    )


def _name(cells: list[Cell], given: list[object]) -> None:
    """Learners' work is saved under these ids, so none depends on a cell's position."""
    taken: set[str] = set()
    pairs = zip(cells, given, strict=True)
    for cell, own in sorted(pairs, key=lambda pair: (not pair[0].grading.get("grade_id"), pair[0].type != "code")):
        wanted = re.sub(r"[^\w-]+", "-", str(cell.grading.get("grade_id") or own or "")).strip("-")[:80]
        cell.id = first = wanted or f"cell-{zlib.crc32(cell.source.strip().encode()):08x}"
        repeats = 1
        while cell.id in taken:
            repeats += 1
            cell.id = f"{first}-{repeats}"
        taken.add(cell.id)


def _version_4(content: Any) -> tuple[Any, list[object]]:
    """With the ids that the file gives. nbformat's own reader would fill in random ones."""
    if content["nbformat"] == 4:
        notebook = rejoin_lines(nbformat.from_dict(content))  # type: ignore[no-untyped-call]
        return notebook, [cell.get("id") for cell in notebook.cells]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        notebook = nbformat.reads(json.dumps(content), as_version=4)  # type: ignore[no-untyped-call]
    return notebook, [None] * len(notebook.cells)


def read(path: Path) -> Notebook:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CannotImport(f"is over {MAX_BYTES:,} bytes. Clear its outputs in Jupyter, and save it again.")
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise CannotImport(f"cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise CannotImport(f"is no notebook, or is damaged: {error}. See whether Jupyter opens it.") from error
    try:
        notebook, ids = _version_4(content)
        cells = [_cell(number, raw) for number, raw in enumerate(notebook.cells, 1)]
        about = notebook.get("metadata") or {}
        language = (about.get("kernelspec") or {}).get("language") or (about.get("language_info") or {}).get("name")
    except Exception as error:  # nbformat raises whatever the damage leads to
        reason = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"
        raise CannotImport(f"is not in a notebook format that nbformat reads ({reason}).") from error
    if len(cells) > MAX_CELLS:
        raise CannotImport(f"has more than {MAX_CELLS:,} cells. Split it.")
    _name(cells, ids)
    language = str(language or "python").lower()
    return Notebook(path, "python" if "python" in language else language, cells)

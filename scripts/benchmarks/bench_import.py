"""How many of a folder's notebook cells run after `lessonkit import`, and print what Jupyter does.

    python scripts/benchmarks/bench_import.py FOLDER      # every notebook in it or below it
    python scripts/benchmarks/bench_import.py --speed

Jupyter runs each notebook twice, on this machine and with your rights, so read the notebooks first. Cells that
look as if they download, install or use a shell are not given to it, and are not counted.
"""

import argparse
import json
import os
import re
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nbformat
from nbclient import NotebookClient

from lessonkit.authoring.model import Item
from lessonkit.authoring.verifier import printed
from lessonkit.importing.config import Config
from lessonkit.importing.importer import Imported, Importer
from lessonkit.importing.model import Exercise, Markup, Program
from lessonkit.importing.notebook import Cell
from lessonkit.plugin import build_course
from lessonkit.toolchain.results import Results

UNSAFE = re.compile(
    r"^\s*(?:[\w, ]+=\s*)?!(?!=)|^\s*%%?(?:bash|sh|script|perl|ruby|python\d?|pypy|system|sx|pip|conda|load|gui"
    r"|debug|edit|qtconsole|connect_info|killbgscripts|rm|cd|!)(?![\w])|\b(?:subprocess|os\.system|urllib|requests"
    r"|socket|pooch|download|webbrowser|getpass)\b|^(?!\s*#).*https?://",
    re.MULTILINE,
)
HITS = ("same output", "runs, and varies in Jupyter too", "shown as prose")
MISSES = ("same but for int32", "other output", "listing", "listing, and raises in Jupyter too")
LEFT_OUT = ("needs a missing package", "shell or network", "solution or test")
V4: Any = nbformat.v4


class Shown(NamedTuple):
    text: str
    pictures: bool
    error: str


def _plain(text: str) -> str:
    lines = re.sub(r"\x1b\[[0-9;]*m", "", text).replace("\r\n", "\n").split("\n")
    return "\n".join(line.rpartition("\r")[2].rstrip() for line in lines).strip("\n")


def _shown_by_jupyter(outputs: list[Any]) -> Shown:
    text, pictures, error = "", False, ""
    for output in outputs:
        data = output.get("data", {})
        if any(kind.startswith("image/") for kind in data) or 'class="dataframe"' in data.get("text/html", ""):
            pictures = True
        elif data:
            text += data.get("text/plain", "") + "\n"
        text += output["text"] if output.get("name") == "stdout" else ""
        error = output.get("ename", error)
    return Shown(_plain(text), pictures, error)


def _shown_by_page(item: Item) -> Shown:
    pictures = any(event["type"] == "view" and event["node"][0] == "figure" for event in item.output)
    return Shown(_plain(printed(item.output)), pictures, item.options.get("raises", ""))


def _without_widths(shown: Shown) -> Shown:
    """The browser's default integer has 32 bits, and a repr says so."""
    return shown._replace(text=re.sub(r",\s+dtype=int(?:32|64)|(?<=np\.int)(?:32|64)", "", shown.text))


def in_jupyter(path: Path, cells: list[Cell], answers: list[str]) -> dict[int, Shown]:
    """By the cell's number. It runs in a copy of the notebook's folder."""
    chosen = [cell for cell in cells if cell.type == "code" and not UNSAFE.search(cell.source)]
    typing = f"def input(prompt='', _left={answers!r}):\n    print(prompt + _left[0])\n    return _left.pop(0)"
    notebook = V4.new_notebook(
        cells=[V4.new_code_cell(code) for code in [typing * bool(answers), *(c.source for c in chosen)]]
    )
    with TemporaryDirectory() as scratch:
        shutil.copytree(path.parent, scratch, dirs_exist_ok=True)
        client = NotebookClient(notebook, allow_errors=True, timeout=120, resources={"metadata": {"path": scratch}})
        client.interrupt_on_timeout, client.shutdown_kernel = True, "immediate"
        client.extra_arguments = ["--log-level=ERROR", "--HistoryManager.enabled=False"]
        client.execute()
    return {cell.number: _shown_by_jupyter(ran.outputs) for cell, ran in zip(chosen, notebook.cells[1:], strict=True)}


def _lacks_package(cell: Cell, cells: list[Cell]) -> bool:
    notes = " ".join(cell.notes)
    cause = re.search(r"uses what cell (\d+)", notes)
    lacks = re.search(" no module `(?!IPython)", notes)
    return bool(lacks or (cause and _lacks_package(cells[int(cause[1]) - 1], cells)))


def compared(imported: Imported, items: list[Item], runs: int = 2) -> Iterator[tuple[Cell, str, str]]:
    """Each code cell, its outcome and some detail. `items` are the built page's."""
    cells, by_id = imported.notebook.cells, {item.id: item for item in items}
    answers = items[-1].inputs if items else []
    first, *others = (in_jupyter(imported.notebook.path, cells, answers) for _ in range(runs))
    exercises = [part for part in imported.parts if isinstance(part, Exercise)]
    graded = {part.cell.number for part in exercises} | {
        tests.cell.number for part in exercises for tests in part.tests
    }
    for cell in (cell for cell in cells if cell.type == "code" and cell.source.strip()):
        parts = [part for part in imported.parts if part.cell is cell]
        theirs, item = first.get(cell.number), by_id.get(cell.id)
        ours = _shown_by_page(item) if item else Shown("", False, "")
        if cell.number in graded or (cell.grading.get("solution") and "YOUR CODE HERE" not in cell.source):
            yield cell, "solution or test", ""
        elif theirs is None:
            yield cell, "shell or network", ""
        elif any(isinstance(part, Program) and part.failure for part in parts):
            miss = "listing, and raises in Jupyter too" if theirs.error else "listing"
            yield cell, "needs a missing package" if _lacks_package(cell, cells) else miss, " ".join(cell.notes)
        elif _lacks_package(cell, cells):
            yield cell, "needs a missing package", " ".join(cell.notes)
        elif ours == theirs:
            yield cell, "same output", ""
        elif _without_widths(ours) == _without_widths(theirs):
            yield cell, "same but for int32", ""
        elif any(isinstance(part, Markup) for part in parts):
            yield cell, "shown as prose", ""
        elif any(other[cell.number] != theirs for other in others) and ours[1:] == theirs[1:] and ours.text:
            yield cell, "runs, and varies in Jupyter too", ""
        else:
            yield cell, "other output", f"Jupyter: {theirs!r:.400}\n    page:    {ours!r:.400}"


def _new_course(scratch: Path, index: str = "") -> Path:
    (scratch / "course" / "docs").mkdir(parents=True)
    config = {"site_name": "Imported", "theme": "material", "plugins": [{"lessonkit": {"pyodide_index": index}}]}
    (scratch / "course" / "mkdocs.yml").write_text(json.dumps(config), "utf-8")
    return scratch / "course"


def _imported(course: Path, path: Path) -> Imported:
    with closing(Results()) as results:
        return Importer(Config(course / "mkdocs.yml"), results).add(path)


def _score(counts: Counter[str]) -> str:
    hits, counted = (sum(counts[name] for name in names) for names in (HITS, HITS + MISSES))
    return f"{hits} of {counted} cells, {hits / max(counted, 1):.1%}"


def agreement(folder: Path, index: str) -> None:
    total: Counter[str] = Counter()
    for path in sorted(path for path in folder.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts):
        with TemporaryDirectory() as scratch:
            course = _new_course(Path(scratch), index)
            imported = _imported(course, path)
            _, site = build_course(course / "mkdocs.yml", Path(scratch, "site"))
            outcomes = list(compared(imported, site.pages[imported.page.name].lesson.items))
        total += (counts := Counter(outcome for _, outcome, _ in outcomes))
        print(f"{path.relative_to(folder)}: {_score(counts)}")
        for cell, outcome, detail in outcomes:
            if outcome in MISSES:
                print(f"  cell {cell.number}, {outcome}: {cell.source[:60]!r}\n    {detail}", flush=True)
    print(
        *(f"{total[name]:5} {name}{' (not counted)' * (name in LEFT_OUT)}" for name in HITS + MISSES + LEFT_OUT),
        sep="\n",
    )
    print(_score(total))


def speed() -> None:
    for size in (30, 300):
        cells = [V4.new_code_cell(f"import numpy as np\nx = np.arange({os.getpid()}.0)  # so that no result is cached")]
        for n in range(size - 1):
            cells.append(V4.new_markdown_cell(f"## Step {n}\nAdd $x^{{{n}}}$:\n- one\n  - *two*"))
            cells.append(V4.new_code_cell(f"x[{n}] += {time.time()}\nx[:{n}].size"))
        with TemporaryDirectory() as scratch:
            course = _new_course(Path(scratch))
            Path(scratch, "long.ipynb").write_text(V4.writes(V4.new_notebook(cells=cells)), "utf-8")
            start = time.perf_counter()
            counts = _imported(course, Path(scratch, "long.ipynb")).counts
            print(f"{counts['cell']} code cells, and as many of prose: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--speed", action="store_true", help="time the import of 30 and of 300 code cells")
    parser.add_argument("--pyodide-index", default="", help="a mirror's address, or a folder's absolute path")
    arguments = parser.parse_args()
    if arguments.folder:
        agreement(arguments.folder, arguments.pyodide_index)
    if arguments.speed or not arguments.folder:
        speed()

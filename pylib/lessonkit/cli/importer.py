"""`lessonkit import`."""

import argparse
import io
import os
import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from lessonkit.cli.common import Commands, Exit, Refusal, add_course_options, generator_of
from lessonkit.toolchain.cache import ToolchainError
from lessonkit.toolchain.results import Results

if TYPE_CHECKING:
    from lessonkit.importing.importer import Imported


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "import",
        help="make pages of Jupyter notebooks",
        description="Write docs/NOTEBOOK.md for each notebook, and list what could not be carried over.",
        epilog="Exit codes: 0 all pages written, 1 a notebook was not imported, 2 wrong usage, 3 bad settings.",
    )
    add_course_options(parser)
    parser.set_defaults(command=_import)
    parser.add_argument(
        "notebooks", nargs="+", type=Path, metavar="NOTEBOOK", help="an .ipynb file, or a folder of them"
    )


def _show(imported: "Imported", console: Console) -> None:
    counts = ", ".join(f"{count} {kind}{'s' * (count != 1)}" for kind, count in imported.counts.items() if count)
    console.print(f"  Wrote {os.path.relpath(imported.page)}: {counts or 'prose only'}.", style="green")
    for remark in imported.remarks:
        console.print(f"  {remark}")
    numbers: dict[str, list[str]] = defaultdict(list)
    for cell in imported.notebook.cells:
        for note in cell.notes:
            start = " ".join(cell.source.split())
            numbers[note].append(f"{cell.number} ({start[:24]}{'…' * (len(start) > 24)})")
    for note, cells in numbers.items():
        listed = f"Cells {', '.join(cell.partition(' ')[0] for cell in cells)}" if cells[1:] else f"Cell {cells[0]}"
        console.print(f"  {listed}: {note}", style="yellow")


def _import(arguments: argparse.Namespace, console: Console) -> Exit:
    # Only now, since nbformat is slow to import.
    from lessonkit.importing.config import Config
    from lessonkit.importing.importer import Importer
    from lessonkit.importing.notebook import CannotImport

    generator_of(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # the list quotes the notebook, which not every terminal can show
        sys.stdout.reconfigure(errors="replace")
    config, outcome = Config(arguments.config_file, arguments.generator == "zensical"), Exit.PASSED
    paths = [path for given in arguments.notebooks for path in sorted(given.glob("*.ipynb")) or [given]]
    try:
        with closing(Results()) as results:
            importer = Importer(config, results, paths)
            for path in paths:
                console.print(str(path))
                try:
                    _show(importer.add(path), console)
                except CannotImport as refusal:
                    Console(stderr=True, soft_wrap=True).out(f"{path} {refusal}", style="red", highlight=False)
                    outcome = Exit.FAILED
    except ToolchainError as error:
        raise Refusal(Exit.NOT_BUILT, str(error)) from error
    return outcome

"""Runs a downloaded script as the page runs a cell: the needed cells silently, and then the last."""

import builtins
import re
import sys
import traceback
from contextlib import suppress
from types import ModuleType
from typing import Any

from lessonkit.export.standalone import pictures
from lessonkit.runner.cells import run_cell
from lessonkit.runner.display import as_text
from lessonkit.runner.run import close_figures

_HEADING = re.compile(r"^# %%(.*)", re.MULTILINE)
_QUOTE = re.compile(r"^#\| ?", re.MULTILINE)


class _Stream:
    """Stays in place when the silence ends, since a needed cell may have given it to a logger."""

    def __init__(self, stream: Any) -> None:
        self._stream, self.muted = stream, True

    def write(self, text: str) -> int:
        return len(text) if self.muted else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _cells(source: str) -> list[tuple[str, bool]]:
    """Each with whether it is meant to raise. Empty lines in front make a traceback's line numbers the file's."""
    head, *sections = _HEADING.split(source)
    cells, line = [], head.count("\n")
    for heading, section in zip(sections[::2], sections[1::2], strict=True):
        cells.append(("\n" * line + _QUOTE.sub("", section), heading.endswith("(raises)")))
        line += section.count("\n")
    return cells


def run(path: str, notebook: bool) -> int:
    """Gives the exit status."""
    with open(path, encoding="utf-8") as file:
        *needed, (last, _) = _cells(file.read())
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = path
    vars(builtins)["display"] = lambda *values: print(*(as_text(value, notebook) for value in values), sep="\n")
    streams = sys.stdout, sys.stderr = _Stream(sys.stdout), _Stream(sys.stderr)
    try:
        try:
            for code, raises in needed:
                with suppress(*[Exception] if raises else []):
                    run_cell(code, path, vars(main))
                close_figures()
        finally:
            pictures.finish()
            for stream in streams:
                stream.muted = False
        if (value := run_cell(last, path, vars(main))) is not None:
            print(as_text(value, notebook))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.show()
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != path:  # the learner's own come after ours
            frames = frames.tb_next
        traceback.print_exception(error.with_traceback(frames))
        return 1
    finally:
        pictures.finish()
    return 0

"""One run: a fresh namespace, the cells that are needed (silently), then the cell itself."""

import _sitebuiltins
import builtins
import linecache
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any, NoReturn

from lessonkit.runner.cells import compile_cell, compile_once, run_compiled
from lessonkit.runner.interrupt import Interrupted, resume
from lessonkit.runner.isolation import Isolation
from lessonkit.runner.keyboard import Keyboard
from lessonkit.runner.output import Output, Stream
from lessonkit.runner.protocol import Cell, Emit, Request, Result
from lessonkit.runner.randomness import Randomness

MAX_CODE_CHARACTERS = 200_000
_NOT_A_NUMBER = r"\b(nan|inf)\b"
_sleep = time.sleep
_active: list["Run"] = []


def active() -> "Run | None":
    """The run in progress. There is none when a downloaded cell runs as an ordinary script."""
    return _active[-1] if _active else None


def filename(cell: Cell) -> str:
    return f"<cell {cell['id']}>"


def register(name: str, code: str) -> None:
    """Let tracebacks quote code that is in no file."""
    linecache.cache[name] = (len(code), None, [line + "\n" for line in code.split("\n")], name)


def plainly(write: Callable[[object], str], value: object) -> str:
    """With numpy's numbers as `print` shows them: 6.0, not np.float64(6.0)."""
    import numpy as np  # the build imports this module too, and has no numpy

    with np.printoptions(legacy="1.25", formatter=np.get_printoptions()["formatter"]):
        return write(value)


def _exit(code: object = None) -> NoReturn:
    raise SystemExit(code)


def close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


class Run:
    def __init__(self, request: Request, emit: Emit, isolation: Isolation, randomness: Randomness) -> None:
        # Not at the top, since the build has no numpy, and not later, when a cell may have replaced what imports use.
        from lessonkit.runner import display

        self._display = display
        self.request: Mapping[str, Any] = request  # each operation is also given it, with its own type
        self.output = Output(emit)
        self.keyboard = Keyboard(self.output, request.get("inputs", []), request.get("learner", False))
        self.main = ModuleType("__main__")
        self.main.__file__ = "lesson.py"  # scripts look for their data beside it
        self.error: BaseException | None = None
        self.is_explained = False  # grading has said what is wrong, so a guess would only distract
        self.randomness = randomness
        self._isolation = isolation
        self._warnings = warnings.catch_warnings()
        self._fields_read = {"lang", "notebook"}
        self._last_value: object = None
        # The value or the error of each cell that has run ahead, until `load` or `execute` comes for it.
        self._ahead: list[tuple[object, BaseException | None]] = []

    @property
    def namespace(self) -> dict[str, Any]:
        return vars(self.main)

    def __enter__(self) -> "Run":
        _active.append(self)
        self._outer_main = sys.modules["__main__"]
        self._warnings.__enter__()
        warnings.simplefilter("default", RuntimeWarning)
        self.randomness.start(self.request.get("seed"))
        self._connect()
        return self

    def __exit__(self, *exception: object) -> None:
        self._warnings.__exit__(None, None, None)
        self._isolation.restore_libraries()
        sys.modules["__main__"] = self._outer_main
        _active.clear()

    def _connect(self) -> None:
        sys.stdout, sys.stderr, sys.stdin = Stream(self.output, "out"), Stream(self.output, "err"), self.keyboard
        vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr, __stdin__=sys.stdin)
        vars(builtins).update(input=self.keyboard.input, exit=_exit, quit=_exit, help=_sitebuiltins._Helper())
        vars(builtins).update(display=self._display.display)
        vars(warnings).update(showwarning=self._warn)
        vars(time).update(sleep=self._sleep)

    def _sleep(self, seconds: float) -> None:
        if not self.keyboard.unused:  # the learner has sat through this part already
            self.output.flush()
            _sleep(seconds)

    def _warn(self, message: Warning, category: type, name: str, line: int, *rest: object) -> None:
        place = f"{name}:{line}: " if name.startswith("<cell") else ""
        self.output.write("err", f"{place}{category.__name__}: {message}\n")
        if "overflow" in str(message) and not self.output.muted:
            self.output.notice("advice.int32")

    def attempt(self, action: Callable[[], object]) -> bool:
        """Call lesson code, unless something has failed already. True if all is still well."""
        if self.error is None:
            sys.modules["__main__"] = self.main
            try:
                action()
            except BaseException as error:
                self.error = error
            finally:
                sys.settrace(None)
                sys.setprofile(None)
            # What follows is the runner's work or the author's check, and neither should meet a replaced np.allclose.
            self._isolation.restore_libraries()
            self._connect()
            resume()
        return self.error is None

    def load(self, cells: list[Cell]) -> None:
        """Run cells for the names they define, not for what they print."""
        self.output.muted = True
        for cell in cells:
            self._value_of(cell, silent=True)
        self.output.muted = False

    def execute(self, cell: Cell) -> None:
        """Run a cell and, like a notebook, show the value of its last line."""
        display = self._display
        try:
            value = self._value_of(cell, silent=False)
            if value is not None and not display.show_as_picture(value):
                self.output.write("out", display.as_text(value, self.request.get("notebook", False)) + "\n")
        except Exception:
            with suppress(Exception):  # the first error is the one to report
                display.show_figures()
            raise
        display.show_figures()

    def _value_of(self, cell: Cell, silent: bool) -> object:
        value, error = self._ahead.pop(0) if self._ahead else (self._run_cell(cell, silent), None)
        if error is not None:
            raise error
        return value

    def _run_cell(self, cell: Cell, silent: bool) -> object:
        name, code = filename(cell), cell["code"]
        if len(code) > MAX_CODE_CHARACTERS:
            raise ValueError(f"a cell holds at most {MAX_CODE_CHARACTERS} characters; this one has {len(code)}")
        register(name, code)
        value = None
        try:
            value = run_compiled((compile_once if silent else compile_cell)(code, name), self.namespace)
        except (Exception, SystemExit, KeyboardInterrupt):
            if not (silent and cell.get("raises")):
                raise
        if silent:
            sys.settrace(None)  # the cell's own must not follow the runner
            close_figures()
        # As in Jupyter, `_` is the last value, until the lesson has a use of its own for that name.
        if value is not None and self.request.get("notebook") and self.namespace.get("_") is self._last_value:
            self.namespace["_"] = self._last_value = value
        return value

    def run_ahead(self, cell: Cell, silent: bool) -> bool:
        """Run a cell before the operation asks for it, so that the engine can pause after it. True if all is well."""
        sys.modules["__main__"], self.output.muted = self.main, silent
        try:
            value = self._run_cell(cell, silent)
            self._ahead.append((None if silent else value, None))
        except BaseException as error:
            self._ahead.append((None, error))
        finally:
            sys.settrace(None)
            sys.setprofile(None)
        return self._ahead[-1][1] is None

    def field(self, name: str) -> Any:
        """A field of the request, for a library that lesson code calls. The run's state then depends on it."""
        self._fields_read.add(name)
        return self.request.get(name)

    def conditions(self) -> dict[str, object]:
        """What another request must have in common with this one, besides its cells, to go on from here."""
        fields = {name: self.request.get(name) for name in sorted(self._fields_read)}
        if self.randomness.seed_was_used():
            fields |= {"seed": self.randomness.seed}
        return {"fields": fields, "inputs": self.keyboard.answered}

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The runner's own work between two cells, which must not meet what they did to the libraries."""
        put_back = self._isolation.set_aside()
        sys.modules["__main__"] = self._outer_main
        yield
        put_back()

    def resume(self, request: Request) -> None:
        """Go on for another request. The streams stay the same objects, since lesson code may hold them."""
        self.request = request
        vars(self.output).update(vars(Output(self.output.emit)))
        self.keyboard.offer(request.get("inputs", []), request.get("learner", False))
        if not self.randomness.seed_was_used():
            self.randomness.change_seed(request.get("seed"))
        self._ahead = [(None, None)] * len(self._ahead)
        close_figures()

    def program(self) -> bool:
        """Run the request's cell after all that it needs."""

        def run() -> None:
            self.load(self.request["needs"])
            self.execute(self.request["cell"])

        return self.attempt(run)

    def finish(self, **found: object) -> Result:
        """Show the error, if there was one, and say how the run ended."""
        self.output.flush()
        if self.keyboard.question is not None:
            return {"status": "input", "prompt": self.keyboard.question}
        if self.error is None or isinstance(self.error, Interrupted):
            self._explain_nan()
            return {"status": "ok", **found}
        from lessonkit.runner.errors import report

        view, facts = report(self.error)
        self.output.view(view)
        return {"status": "error", "error": facts, **found}

    def _explain_nan(self) -> None:
        """WebAssembly has no floating-point exceptions, so numpy cannot warn here. The output is the only clue."""
        described = (picture[-1][1].get("aria-label", "") for picture in self.output.pictures.values())
        if not self.is_explained and re.search(_NOT_A_NUMBER, " ".join(["".join(self.output.printed), *described])):
            from lessonkit.runner.advice import about_nan

            code = self.request["cell"]["code"]
            if not re.search(_NOT_A_NUMBER, code):  # else it is meant
                self.output.view(about_nan([code, *(cell["code"] for cell in reversed(self.request["needs"]))]))

"""The one entry point, for the worker, the build and the tests alike."""

import contextvars
import importlib
import os
import sys
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any

from lessonkit.runner import localisation
from lessonkit.runner.adapters import ADAPTERS
from lessonkit.runner.isolation import Isolation
from lessonkit.runner.protocol import (
    Cell,
    Emit,
    EvaluateRequest,
    PredictRequest,
    Request,
    Result,
    RunRequest,
    WarmRequest,
)
from lessonkit.runner.randomness import Randomness
from lessonkit.runner.run import Run, plainly, register

Operation = Callable[[Run, Any], Result]  # each takes the request of its own type
SLOW_SECONDS = 0.025  # cells that take less are simply run again
IMPORT_REPORT_SECONDS = 0.1
_perf_counter = time.perf_counter


def _run(run: Run, request: RunRequest) -> Result:
    run.program()
    return run.finish()


def _evaluate(run: Run, request: EvaluateRequest) -> Result:
    """The inline expressions of a lesson's prose."""
    values: list[str] = []
    run.attempt(lambda: run.load(request["needs"]))

    def evaluate() -> None:
        for expression in request["expressions"]:
            register("<cell inline>", expression)
            values.append(plainly(str, eval(compile(expression, "<cell inline>", "eval"), run.namespace)))

    run.attempt(evaluate)
    return run.finish(values=values)


def _predict(run: Run, request: PredictRequest) -> Result:
    from lessonkit.runner.grading.predict import grade

    return grade(request["answer"], request["key"]["expected"], request["key"].get("foreseen", {}))


def _warm(run: Run, request: WarmRequest) -> Result:
    run.output.muted = True
    run.attempt(lambda: import_quietly(request["modules"]))
    return {"status": "ok"}


def import_quietly(names: list[str]) -> None:
    for name in names:
        with suppress(Exception):  # the run that needs the module will report what is wrong with it
            importlib.import_module(name)


def _lazily(module: str, function: str) -> Operation:
    """Start-up pays only for plain runs."""
    return lambda run, request: getattr(importlib.import_module(f"lessonkit.runner.{module}"), function)(run, request)


OPERATIONS: dict[str, Operation] = {
    "run": _run,
    "evaluate": _evaluate,
    "predict": _predict,
    "script": _lazily("script", "finish"),
    "warm": _warm,
    "check": _lazily("grading.grade", "grade"),
    "key": _lazily("grading.answer_key", "answer_key"),
    "mutants": _lazily("grading.mutants", "mutants"),
    "trace": _lazily("trace", "trace"),
    "complete": _lazily("complete", "complete"),
    "prepare": _lazily("widgets", "prepare"),
    "call": _lazily("widgets", "call"),
    "validate": _lazily("widgets", "validate"),
}


# The operations that run the needed cells, each with its module.
_MODULES = {"run": "run", "evaluate": "run", "check": "grading.grade", "key": "grading.answer_key", "trace": "trace"}
_MODULES |= dict.fromkeys(["prepare", "call", "validate"], "widgets")


def _reusable_cells(request: Any) -> list[Cell]:
    """The cells that the request's operation begins by running silently."""
    op = request["op"]
    if op not in _MODULES:
        return []
    module: Any = importlib.import_module(f"lessonkit.runner.{_MODULES[op]}")
    return list(module.cells_to_load(request) if _MODULES[op] == "widgets" else request["needs"])


class Engine:
    """Handles one request at a time. After a slow cell it pauses, so that web/python/checkpoints.ts can copy its state.

    A later request with the same first cells is handled by putting that copy back and resuming it.
    """

    def __init__(self, emit: Emit, disposable: tuple[str, ...], packages: str) -> None:
        self.emit, self.for_learner = emit, False
        self.randomness = Randomness(lambda: self.isolation.is_importing_library())
        adapters = {"random": self.randomness.adopt_random, "numpy.random": self.randomness.adopt_numpy}
        self.isolation: Isolation = Isolation(disposable, packages, ADAPTERS | adapters)
        self.isolation.on_package_module = self._excuse_import
        self._excused: set[str] = set()
        self._excused_at = 0.0

    def _excuse_import(self, module: str) -> None:
        """Start the time limit anew. A package's import can take seconds, and only the first run pays for it."""
        if module not in self._excused and abs(_perf_counter() - self._excused_at) > IMPORT_REPORT_SECONDS:
            self._excused_at = _perf_counter()
            self.emit({"type": "runner.importing"})
        self._excused.add(module)

    def plan(self, request: Request) -> None:
        self.emit({"type": "runner.plan", "reusable": len(_reusable_cells(request))})

    def start(self, request: Request) -> bool:
        """True if the request is finished, and False if it has paused."""
        # numpy keeps its print options and error state in context variables, so an empty context resets them.
        self._context, self._steps = contextvars.Context(), self._handle(request)
        return self.proceed()

    def proceed(self, request: Request | None = None) -> bool:
        """Go on after a pause, if need be for another `request`."""
        try:
            self._context.run(self._steps.send, request)
        except StopIteration:
            return True
        return False

    def abandon(self) -> None:
        self._context.run(self._steps.close)

    def _handle(self, request: Request) -> Generator[None, Request | None, None]:
        localisation.choose(request.get("lang", "en"))
        try:
            with Run(request, self.emit, self.isolation, self.randomness) as run:
                if request["op"] == "script":
                    from lessonkit.runner.script import relay

                    request = yield from relay(run, request)
                else:
                    request = yield from self._run_ahead(run, request)
                self.for_learner = request.get("learner", False)
                result = OPERATIONS[request["op"]](run, request)
            self.emit({"type": "done", **result})
        finally:
            self._dropped = self.isolation.restore()
            self._report_imports()

    def _run_ahead(self, run: Run, request: Any) -> Generator[None, Request | None, Any]:
        """Run the needed cells, and a cell that others may need. Returns the request that is to be answered."""
        done = 0
        while True:
            silent = _reusable_cells(request)
            cells = [*silent, request["cell"]] if request["op"] == "run" else silent
            reusable, started, resumed = len(silent), self._clock(), None
            while not resumed and cells[done:]:
                done += 1
                if not run.run_ahead(cells[done - 1], silent=done <= reusable):
                    return request
                seconds = self._clock() - started
                if seconds > SLOW_SECONDS and not run.keyboard.ran_out:
                    with run.paused():
                        self._report_imports()
                        pause = {"type": "runner.paused", "cells": done, "last": done == reusable, "seconds": seconds}
                        self.emit(pause | run.conditions())
                        if resumed := (yield):
                            request = resumed
                            self._resume(run, request)
                    started = self._clock() - seconds
            if not resumed:
                return request

    def _resume(self, run: Run, request: Request) -> None:
        if widgets := sys.modules.get("lessonkit.runner.widgets"):
            widgets.forget()
        _reusable_cells(request)  # imports the operation's module while the libraries are as they should be
        run.resume(request)

    def _clock(self) -> float:
        """It stands still while a library is imported, since that happens only once anyway."""
        return _perf_counter() - self.isolation.import_seconds

    def _report_imports(self) -> None:
        if modules := self.isolation.take_new_libraries():
            self.emit({"type": "runner.imported", "modules": modules})

    def import_afresh(self, folder: str) -> None:
        """Import again the modules in `folder` that the last run used, so that the next run need not."""
        import_quietly([name for name in self._dropped if os.path.exists(os.path.join(folder, name.partition(".")[0]))])

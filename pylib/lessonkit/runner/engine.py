"""The one entry point, for the worker, the build and the tests alike."""

import contextvars
import importlib
import os
from collections.abc import Callable
from contextlib import suppress

from lessonkit.runner import words
from lessonkit.runner.isolation import Isolation
from lessonkit.runner.protocol import Emit, Request, Result, node
from lessonkit.runner.run import Run, plainly, register


def _run(run: Run) -> Result:
    run.program()
    return run.finish()


def _evaluate(run: Run) -> Result:
    """The inline expressions of a lesson's prose."""
    values: list[str] = []
    run.attempt(lambda: run.load(run.request["needs"]))

    def evaluate() -> None:
        for expression in run.request["expressions"]:
            register("<cell inline>", expression)
            values.append(plainly(str, eval(compile(expression, "<cell inline>", "eval"), run.namespace)))

    run.attempt(evaluate)
    return run.finish(values=values)


def _predict(run: Run) -> Result:
    from lessonkit.runner.predict import grade

    return grade(run.request["answer"], run.request["expected"], run.request.get("foreseen", {}))


def _script(run: Run) -> Result:
    """Present what a JavaScript cell did, under the same caps as Python's output."""
    run.output.write("out", run.request["printed"])
    if thrown := run.request["thrown"]:
        run.output.view(node("div", "lesson-error", node("pre", "lesson-traceback lesson-message", thrown)))
        return {"status": "error", "error": {"types": [thrown.partition(":")[0]], "text": thrown, "lines": {}}}
    return run.finish()


def _warm(run: Run) -> Result:
    run.output.muted = True
    run.attempt(lambda: _import(run.request["modules"]))
    return {"status": "ok"}


def _import(names: list[str]) -> None:
    for name in names:
        with suppress(Exception):  # the run that needs the module will report what is wrong with it
            importlib.import_module(name)


def _lazily(module: str, function: str) -> Callable[[Run], Result]:
    """Start-up pays only for plain runs."""
    return lambda run: getattr(importlib.import_module(f"lessonkit.runner.{module}"), function)(run)


OPERATIONS: dict[str, Callable[[Run], Result]] = {
    "run": _run,
    "evaluate": _evaluate,
    "predict": _predict,
    "script": _script,
    "warm": _warm,
    "check": _lazily("grade", "grade"),
    "trace": _lazily("trace", "trace"),
    "complete": _lazily("complete", "complete"),
    "prepare": _lazily("widgets", "prepare"),
    "call": _lazily("widgets", "call"),
    "vet": _lazily("widgets", "vet"),
}


class Engine:
    def __init__(self, disposable: tuple[str, ...] = ()) -> None:
        self.isolation = Isolation(disposable)

    def handle(self, request: Request, emit: Emit) -> None:
        words.choose(request.get("lang", "en"))
        try:
            with Run(request, emit, self.isolation) as run:
                # numpy keeps its print options and error state in context variables, so an empty context resets them.
                result = contextvars.Context().run(OPERATIONS[request["op"]], run)
            emit({"type": "done", **result})
        finally:
            self._dropped = self.isolation.restore()

    def import_afresh(self, folder: str) -> None:
        """Import again the modules in `folder` that the last run used, so that the next run need not."""
        _import([name for name in self._dropped if os.path.exists(os.path.join(folder, name.partition(".")[0]))])

"""Calls the function that a lesson has wired to a pad, a form or a shelf."""

import ast
import base64
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from lessonkit.controls import Control
from lessonkit.runner.display import show_figures
from lessonkit.runner.protocol import CallRequest, Cell, CellRequest, PrepareRequest, Result, ValidateRequest, clipped
from lessonkit.runner.run import Run

BRIGHTNESS = np.array([299, 587, 114], np.float32)  # of red, green and blue to the eye, in thousandths
MAX_PREPARED = 4
# A pad answers each stroke, so its net is loaded once and kept for as long as no code or shelf file changes.
_prepared: dict[str, tuple[object, ModuleType, str]] = {}


def _version(request: CellRequest) -> object:
    return request["needs"], request["cell"], request.get("stamp"), request.get("learner")


def cells_to_load(request: CellRequest) -> list[Cell]:
    kept = _prepared.get(request["cell"]["id"])
    return [] if kept and kept[0] == _version(request) else [*request["needs"], request["cell"]]


def forget() -> None:
    """A checkpoint holds the namespaces of its own time, which would undo what the widgets have done since."""
    _prepared.clear()


def _function(run: Run, request: CellRequest) -> Callable[..., object]:
    """The last function that the widget's code defines."""
    cell, cells = request["cell"], cells_to_load(request)
    kept = _prepared.pop(cell["id"], None)
    if kept is None or cells:
        run.load(cells)
        names = [part.name for part in ast.parse(cell["code"]).body if isinstance(part, ast.FunctionDef)]
        if not names:
            raise ValueError("this widget's code must define the function that it calls")
        kept = _version(request), run.main, names[-1]
    _prepared[cell["id"]] = kept
    if len(_prepared) > MAX_PREPARED:
        del _prepared[next(iter(_prepared))]
    run.main = kept[1]
    function: Callable[..., object] = run.namespace[kept[2]]
    return function


def prepare(run: Run, request: PrepareRequest) -> Result:
    run.attempt(lambda: _function(run, request))
    return run.finish()


def call(run: Run, request: CallRequest) -> Result:
    found: Result = {}

    def answer() -> None:
        function = _function(run, request)
        parameters = inspect.signature(function).parameters
        controls = {name: p.default for name, p in parameters.items() if isinstance(p.default, Control)}
        found["controls"] = {name: control.description for name, control in controls.items()}
        chosen = request.get("values", {})
        arguments = {name: control.value(chosen.get(name)) for name, control in controls.items()}
        picture = _picture(request)
        if "ink" not in request:
            reading = function(**arguments)
        elif picture is not None and next(iter(parameters), "") == "picture":
            reading = function(picture, **arguments)
        else:
            action = arguments[request["action"]] if "action" in request else None
            ink = _ink(run, request, action) if picture is None else 1 - (picture @ BRIGHTNESS).astype(float) / 255_000
            if request["ink"]["grid"]:
                found["ink"] = (ink.ravel() > 0.5).astype(int).tolist()
            elif picture is None and not ink.any():
                return
            if "strokes" in parameters:
                arguments["strokes"] = [np.array(stroke, dtype=float) for stroke in request.get("strokes", [])]
            if "picture" in list(parameters)[1:]:
                arguments["picture"] = picture
            reading = function(ink, **arguments)
        show_figures()
        found["reading"] = "" if reading is None else clipped(str(reading), 5_000)

    run.attempt(answer)
    return run.finish(**found)


def _picture(request: CallRequest) -> Any:
    """The picture that was opened in a pad, as bytes of red, green and blue, or None."""
    sent = request.get("ink")
    if not sent or not sent.get("colour"):
        return None
    return np.frombuffer(base64.b64decode(sent["data"]), np.uint8).reshape(sent["height"], sent["width"], 3).copy()


def _ink(run: Run, request: CallRequest, action: Callable[[Any], Any] | None) -> Any:
    sent = request["ink"]
    shape = sent["height"], sent["width"]
    if "start" in request:
        ink = eval(request["start"], run.namespace)
    elif sent["data"]:
        ink = np.frombuffer(base64.b64decode(sent["data"]), dtype=np.uint8) / 255
    else:
        ink = np.zeros(shape)
    ink = np.array(ink, dtype=float).reshape(shape)
    return np.array(action(ink), dtype=float).reshape(shape) if action else ink


def validate(run: Run, request: ValidateRequest) -> Result:
    """Ask a shelf's function about a file that the learner wants to load. ValueError is its way to refuse."""
    if run.attempt(lambda: _function(run, request)(request["name"], base64.b64decode(request["data"]))):
        return run.finish()
    return {"status": "ok", "refusal": str(run.error)} if isinstance(run.error, ValueError) else run.finish()

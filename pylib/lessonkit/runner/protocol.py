"""What goes in and out of the runner. web/python/protocol.ts describes the page's side of the same messages."""

from collections.abc import Callable
from typing import Any, Literal, NotRequired, TypedDict

# Where a course's own files are, in Python's file system.
MODULES = "/course/modules"
DATA = "/course/data"
PACKAGES = "/lib/packages"  # its `packages` and `wheels`

# [tag, attributes, *children], where a child is a node or text. Never markup, so that text always stays text.
Node = list[Any]

# {"type": "text", "stream", "text"} | {"type": "view", "node", "key"} | {"type": "keep", "name", "data"},
# and last of all {"type": "done", "status": "ok" | "error" | "input", ...what the operation found}.
Event = dict[str, Any]
Emit = Callable[[Event], None]
Result = dict[str, Any]


class Cell(TypedDict):
    id: str
    code: str
    raises: NotRequired[bool]  # a needed cell that is meant to: the run goes on with what it had done by then


# What an answer is graded against. The build makes it, and the page only hands it on.
Key = dict[str, Any]


class Common(TypedDict, total=False):
    """What any request may carry."""

    lang: str
    stamp: int | str  # changes when the shelf does
    seed: str  # a run that is repeated to answer input() must draw the same random numbers
    inputs: list[str]
    days_ahead: float  # only in the build: the clock runs this far ahead, to find code that depends on the date
    notebook: bool  # the page is a notebook, so values are written as Jupyter writes them
    learner: bool  # someone is there to answer input(), and their shelf may be used


class CellRequest(Common):
    needs: list[Cell]
    cell: Cell


class RunRequest(CellRequest):
    op: Literal["run"]


class CheckRequest(CellRequest):
    op: Literal["check"]
    key: Key


class KeyRequest(CellRequest):
    op: Literal["key"]
    source: dict[str, Any]  # a grading.key.Source
    exact: bool


class MutantsRequest(CellRequest):
    op: Literal["mutants"]
    source: dict[str, Any]
    blanks_only: bool
    exempt: list[tuple[int, int]]
    returns: dict[str, str]  # by function, code for the first value that it gave to the grading


class PredictRequest(Common):
    op: Literal["predict"]
    answer: str
    key: Key


class EvaluateRequest(CellRequest):
    op: Literal["evaluate"]
    expressions: list[str]


class TraceRequest(CellRequest):
    op: Literal["trace"]
    watch: NotRequired[list[str]]


class CompleteRequest(CellRequest):
    op: Literal["complete"]
    before_cursor: str


class PrepareRequest(CellRequest):
    op: Literal["prepare"]


class Ink(TypedDict):
    width: int
    height: int
    grid: bool
    colour: NotRequired[bool]  # an opened picture
    data: str  # in base64: one byte of ink for each pixel, or with `colour` three of red, green and blue


class CallRequest(CellRequest):
    op: Literal["call"]
    values: NotRequired[dict[str, Any]]
    ink: NotRequired[Ink]
    strokes: NotRequired[list[list[list[float]]]]
    start: NotRequired[str]
    action: NotRequired[str]


class ValidateRequest(CellRequest):
    op: Literal["validate"]
    name: str
    data: str


class ScriptRequest(CellRequest):
    """The worker has run the JavaScript, and added what it printed and threw."""

    op: Literal["script"]
    printed: str
    thrown: str | None


class WarmRequest(Common):
    op: Literal["warm"]
    modules: list[str]


Request = (
    RunRequest
    | CheckRequest
    | KeyRequest
    | MutantsRequest
    | PredictRequest
    | EvaluateRequest
    | TraceRequest
    | CompleteRequest
    | PrepareRequest
    | CallRequest
    | ValidateRequest
    | ScriptRequest
    | WarmRequest
)


def node(tag: str, classes: str = "", *children: "Node | str | None", **attributes: object) -> Node:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    return [tag, {"class": classes, **named} if classes else named, *(child for child in children if child)]


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"

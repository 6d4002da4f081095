"""What goes in and out of the runner. web/protocol.ts describes the page's side of the same messages."""

from collections.abc import Callable
from typing import Any, TypedDict

# Where a course's own files are, in Python's file system.
MODULES = "/course/modules"
DATA = "/course/data"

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


class Behaviour(TypedDict):
    """All that grading can tell about a program."""

    text: str
    pictures: list[str]
    error: str | None
    checks: list[str]


class Mistake(TypedDict):
    behaviour: Behaviour
    says: str


class Request(TypedDict, total=False):
    op: str
    lang: str
    needs: list[Cell]
    cell: Cell
    seed: str  # a run that is repeated to answer input() must draw the same random numbers
    inputs: list[str]
    learner: bool  # someone is there to answer input(), and their shelf may be used
    check: str | None
    solution: Behaviour
    mistakes: list[Mistake]
    answer: str
    expected: str
    foreseen: dict[str, str]  # wrong predictions, each with what to say
    expressions: list[str]
    watch: list[str]
    before_cursor: str
    modules: list[str]
    stamp: str  # changes when the shelf does
    values: dict[str, Any]
    ink: dict[str, Any]
    strokes: list[list[list[float]]]
    start: str
    action: str
    name: str
    data: str
    printed: str
    thrown: str | None


def node(tag: str, classes: str = "", *children: "Node | str | None", **attributes: object) -> Node:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    return [tag, {"class": classes, **named} if classes else named, *(child for child in children if child)]


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"

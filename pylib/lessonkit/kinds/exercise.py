"""What all exercises share: hints, a solution, an explanation and a verdict."""

from typing import Any, ClassVar

from lessonkit.authoring.elements import unsearchable
from lessonkit.authoring.frame import Frame
from lessonkit.authoring.grader import Grader
from lessonkit.authoring.model import CHECK_SECONDS, Item
from lessonkit.authoring.verifier import Verifier
from lessonkit.kinds.base import RUNNING, Kind
from lessonkit.runner.markup import to_html
from lessonkit.runner.protocol import Event, Node, node

NO_ANSWER = "not_the_answer"


class Exercise(Kind):
    options: ClassVar[tuple[str, ...]] = (*RUNNING, "solution")
    parts = ("hint", "explain")
    is_exercise = True

    def controls(self, item: Item) -> dict[str, Any]:
        """What it takes to read a saved answer away from the page. See `Controls` in web/progress/submission.ts."""
        return {"code": item.code.text}

    def grade(self, item: Item, verifier: Verifier, answer: str) -> Event:
        """A written answer, as the page has it graded."""
        return Grader(item, verifier, item.found["key"]).grade(answer)


def below_question(frame: Frame, main: list[str], solution: Node, tools: tuple[str, ...] = ()) -> Node:
    """All that follows the question. Hints and the explanation are Markdown, so they are in the page, hidden."""
    item = frame.item
    offered = not item.withholds_solution
    if offered:
        frame.secret["solution"] = to_html(solution)
    frame.spec["seconds"] = item.seconds(CHECK_SECONDS)

    def note(name: str, title: str, body: Node | None) -> Node:
        return node("div", f"lesson-note lesson-{name}", node("strong", "", title), body, hidden="", tabindex=-1)

    count = len(item.hints)
    hints = [
        note("hint", frame.say("hint_number", number=number, count=count), frame.prose(hint))
        for number, hint in enumerate(item.hints, 1)
    ]
    why = frame.prose(item.explanation)
    return unsearchable(
        *frame.controls(main, [*(["hint"] if hints else []), *(["solution"] if offered else []), *tools, "reset"]),
        node("div", "lesson-feedback", role="status"),  # by the button, since the output can fill a phone's screen
        frame.output(),
        *hints,
        note("solution", frame.say("one_solution" if item.solution else "answer"), None) if offered else None,
        why and note("explanation", frame.say("explanation"), why),
    )


def choice_list(
    frame: Frame, legend: str, several: bool, labels: list[tuple[int, Node | None]], classes: str = ""
) -> Node:
    kind = "checkbox" if several else "radio"
    boxes = [
        node("label", "", node("input", type=kind, name=f"lesson-{frame.item.id}", value=value), label)
        for value, label in labels
    ]
    return node(
        "fieldset",
        f"lesson-choices {classes}".strip(),
        node("legend", "", frame.say(legend)),
        node("div", "", *boxes),
    )

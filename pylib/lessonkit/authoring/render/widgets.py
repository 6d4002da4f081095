"""Cells, walks, forms, pads and shelves as HTML."""

from lessonkit.authoring import elements
from lessonkit.authoring.elements import unsearchable
from lessonkit.authoring.model import names
from lessonkit.authoring.render.frame import ICONS, Frame, Parts
from lessonkit.authoring.syntax import Line
from lessonkit.runner.prose import sentence
from lessonkit.runner.protocol import Node, node


def cell(frame: Frame) -> Parts:
    item = frame.item
    frame.spec |= {
        "code": item.code.text,
        "language": item.language,
        "slow": item.slow,
        "named": "id" in item.options,
    }
    tools = ["step", "reset", *ICONS] if item.language == "python" else ["reset", "share"]
    slow = sentence(frame.say("slow"), "lesson-slow") if item.slow else None
    below = unsearchable(*frame.controls(["run", "stop"], tools), slow, frame.output())
    return [elements.editor(item.code.text, item.language), below]


def walk(frame: Frame) -> Parts:
    steps = [
        node(
            "li",
            "",
            frame.phrase(Line(step.line, step.title), "lesson-title"),
            frame.prose(step.narration),
            unsearchable(
                node("div", "lesson-variables", *state["views"]),
                node("div", "lesson-shown", *elements.events_as_nodes(state["events"])),
            ),
            data_lines="{}-{}".format(*state["lines"]),
        )
        for step, state in zip(frame.item.steps, frame.item.found["steps"], strict=True)
    ]
    controls = unsearchable(*frame.controls(["previous", "next"], []))
    return [
        *frame.around(elements.numbered_listing(frame.item.code.text)),
        controls,
        node("ol", "lesson-steps", *steps),
    ]


def form(frame: Frame, surface: Node | None = None, buttons: tuple[str, ...] = ()) -> Parts:
    item = frame.item
    frame.spec["code"] = item.code.text
    fields = [elements.control(name, description) for name, description in item.found["controls"].items()]
    actions = [field for field in fields if field[0] == "button"]
    bar, status = frame.controls([*buttons, "stop"], [])
    assert isinstance(bar, list)
    bar[2][2:2] = actions
    inputs = node(
        "div", "lesson-inputs", surface, bar, node("div", "lesson-fields", *(f for f in fields if f not in actions))
    )
    reading = node("div", "lesson-reading", item.found["reading"], role="status")
    results = node("div", "lesson-results", reading, status, frame.output())
    return [
        frame.prose(item.prompt),
        unsearchable(node("div", "lesson-bench", inputs, results)),
        frame.prose(item.after_code),
    ]


def pad(frame: Frame) -> Parts:
    item = frame.item
    width, height = item.pad_size
    grid = "grid" in item.options
    frame.spec |= {"width": width, "height": height, "ink": item.found.get("ink")}
    classes = "lesson-grid" if grid else "lesson-pen lesson-wide" if width > 1.5 * height else "lesson-pen"
    canvas = node("canvas", width=width, height=height)
    surface = node("div", f"lesson-surface {classes}", canvas, style=f"--columns:{width};--rows:{height}")
    upload = ("upload",) if item.options.get("upload") == "true" else ()
    return form(frame, surface, ("clear", "reset") if grid else ("undo", "clear", *upload))


def shelf(frame: Frame) -> Parts:
    frame.spec |= {"code": frame.item.code.text, "files": names(frame.item.options["files"])}
    below = unsearchable(node("ul", "lesson-files"), *frame.controls(["stop"], []), frame.output())
    return [frame.prose(frame.item.prompt), below, frame.prose(frame.item.after_code)]

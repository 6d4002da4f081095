"""Walks, forms, pads and shelves: they run, and this is what they first show."""

import base64
from typing import Any

from lessonkit.authoring.model import Item
from lessonkit.authoring.prover import Prover


def walk(prover: Prover, item: Item) -> None:
    watch = sorted({name for step in item.steps for name in step.show})
    *_, done = prover.ask("trace", item, item.code.text, watch=watch)
    if not prover.ended_well(item, item.code, done, "this walk"):
        return
    recording = done.get("recording", {"steps": []})
    item.found["steps"], shown = [], 0
    before = recording.get("before", {})
    for step in item.steps:
        visits = [state for state in recording["steps"] if state["lines"][0] <= step.code_line <= state["lines"][1]]
        if len(visits) < step.visit:
            times = f"{len(visits)} times in the {len(recording['steps'])} steps recorded"
            mend = "Choose another line or visit. The fence's first line is line 1."
            return prover.refuse(item, step.line, f"line {step.code_line} runs {times}. {mend}")
        state = visits[step.visit - 1]
        if missing := [name for name in step.show if name not in state["variables"]]:
            known = ", ".join(state["variables"]) or "none"
            return prover.refuse(item, step.line, f"`{missing[0]}` has no value at this step. These do: {known}.")
        events = recording["events"][shown : state["events"]]
        # Unless the author chooses: what the lines showed, or else the variables that they changed.
        changed = [name for name, view in state["variables"].items() if before.get(name) != view]
        views = [recording["views"][state["variables"][name]] for name in step.show or ([] if events else changed)]
        item.found["steps"].append({"lines": state["lines"], "views": views, "events": events})
        shown, before = state["events"], state["variables"]


def form(prover: Prover, item: Item, **more: Any) -> None:
    *item.output, done = prover.ask("call", item, item.code.text, **more)
    if prover.ended_well(item, item.code, done, f"this {item.kind}'s code"):
        item.found |= {name: done[name] for name in ("controls", "reading", "ink") if name in done}


def pad(prover: Prover, item: Item) -> None:
    width, height = item.pad_size
    ink = {"width": width, "height": height, "grid": "grid" in item.options, "data": ""}
    if "grid" in item.options:
        start = {"start": item.options["start"]} if "start" in item.options else {}
        return form(prover, item, ink=ink, **start)
    # An empty pad never calls its function, so try that on one upright stroke.
    x, top, bottom = width // 2, height // 4, 3 * height // 4
    inked = (top <= y <= bottom and abs(column - x) <= height / 40 for y in range(height) for column in range(width))
    ink["data"] = base64.b64encode(bytes(255 * pixel for pixel in inked)).decode()
    form(prover, item, ink=ink, strokes=[[[x, top], [x, bottom]]])
    item.output, item.found["reading"] = [], ""


def shelf(prover: Prover, item: Item) -> None:
    if item.code.text:
        prover.ended_well(item, item.code, prover.ask("run", item, item.code.text)[-1], "this shelf's code")

"""What every item has around it: heading, buttons, output and the data for its script."""

import base64
import json
import re
from collections.abc import Mapping
from typing import Any

from lessonkit.authoring import elements
from lessonkit.authoring.elements import unsearchable
from lessonkit.authoring.model import Item, Prose
from lessonkit.authoring.pieces import Line
from lessonkit.runner.markup import Html, to_html
from lessonkit.runner.protocol import Node, node

ICONS = ("share", "download")
_BLOCK_MARK = re.compile(r"^(\d+(?=\. )|(?=[>#]|[-+*] ))")
Parts = list[Node | str | None]


class Frame:
    def __init__(self, item: Item, catalogue: Mapping[str, str]) -> None:
        self.item, self.catalogue = item, catalogue
        self.gaps: list[Prose] = []
        self.spec: dict[str, Any] = {"needs": [link.id for link in item.chain], "version": item.version}
        if item.notebook:  # a list for each cell would make the page grow with the square of their number
            self.spec |= {"needs": len(item.chain), "uses": item.uses, "answers": item.own_inputs}
            # Where the solution is withheld, the cells below get past the learner's unfinished answer.
            may_raise = "raises" in item.options or item.withholds_solution or item.uses_withheld
            self.spec |= {"raises": True} if may_raise else {}
            self.spec |= {"provides": item.provides} if item.provides else {}
        self.secret: dict[str, Any] = {}

    def pieces(self, body: Parts) -> list[str | Prose]:
        """HTML and prose by turns."""
        item = self.item
        if self.secret:  # a static site cannot keep a secret, but it can keep one out of sight
            self.spec["secret"] = base64.b64encode(json.dumps(self.secret).encode()).decode()
        body = [self._heading(), *body]
        if item.folded:
            body = [node("details", "lesson-fold", *body)]
        root = node("section", "lesson", *body, id=f"lesson-{item.id}", data_lesson=item.id)
        if "hidden" in item.options:
            root[1] |= {"hidden": "", "data-search-exclude": ""}
        root[1] |= {"data-kind": item.kind, "data-state": "idle", "data-spec": json.dumps(self.spec)}
        if "reading" in item.found:
            root[1]["data-reading"] = item.found["reading"]
        split = re.split(r"<!--gap (\d+)-->", to_html(root))
        return [self.gaps[int(piece)] if number % 2 else piece for number, piece in enumerate(split)]

    def say(self, key: str, **values: object) -> str:
        return self.catalogue[f"page.{key}"].format(**values)

    def prose(self, lines: Prose, classes: str = "lesson-prose") -> Node | None:
        if not any(line.text.strip() for line in lines):
            return None
        self.gaps.append(lines)
        return node("div", classes, Html(f"<!--gap {len(self.gaps) - 1}-->"))

    def phrase(self, line: Line, classes: str) -> Node | None:
        """A title or an option, in which `> 0` starts no quote and `1. ` no list."""
        return self.prose([line._replace(text=_BLOCK_MARK.sub(r"\1\\", line.text))], classes)

    def _heading(self) -> Node | None:
        if self.item.kind == "run":
            return None
        if self.item.folded:
            return node("summary", "", unsearchable(self.say("kind.setup")))
        label = unsearchable(node("span", "lesson-kind", self.say(f"kind.{self.item.kind}")))
        return node("div", "lesson-heading", label, self.phrase(Line(self.item.line, self.item.title), "lesson-title"))

    def _button(self, name: str, hidden: bool = False) -> Node:
        label = self.say(name)
        button = node("button", "", node("span", "", label), type="button", data_do=name, disabled="")
        button[1] |= ({"hidden": ""} if hidden else {}) | ({"title": label} if name in ICONS else {})
        return button

    def controls(self, main: list[str], others: list[str]) -> Parts:
        hidden = ("stop", "solution")
        groups = (node("div", "", *(self._button(n, n in hidden) for n in group)) for group in (main, others))
        return [node("div", "lesson-controls", *groups), node("div", "lesson-status", role="status")]

    def output(self) -> Node:
        would_reveal = self.item.kind == "run" and self.item.uses_withheld
        shown = [] if would_reveal else elements.events_as_nodes(self.item.output)
        box = node("div", "lesson-output", *shown, data_origin="build", role="group", aria_label=self.say("output"))
        box[1] |= {"tabindex": "0"} if shown else {}  # it can scroll sideways
        box[1]["translate"] = "no"
        return box

    def around(self, code: Node) -> Parts:
        return [self.prose(self.item.prompt), code, self.prose(self.item.after_code)]

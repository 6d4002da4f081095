"""Runs an item's code at build time, and reports a run that went wrong in the author's terms."""

import difflib
import re
from collections.abc import Callable
from typing import Any

from lessonkit.authoring import fix_hints
from lessonkit.authoring.model import GRADING_SEED, Code, Item
from lessonkit.authoring.problems import Problems
from lessonkit.runner.protocol import Event, Request

Runner = Callable[[Request, float], list[Event]]
TRIES_OF_CHANCE = 8
DAYS_AHEAD = 409.54321  # another year, month, day of the week and time of day
# Python's and numpy's random numbers, but not a generator that is given its seed.
_CHANCE = re.compile(
    r"(?<![\w.])(?:np\.|numpy\.)?random(?:\.(?!default_rng|Generator|Random\(\w)\w| import| as )"
    r"|default_rng\(\)|secrets|uuid|urandom"
)
_ADDRESS = re.compile(r" at 0x[0-9a-f]+>")


def printed(events: list[Event]) -> str:
    return "".join(event["text"] for event in events if event.get("stream") == "out")


def diff(expected: str, got: str, labels: tuple[str, str]) -> str:
    return "\n".join(list(difflib.unified_diff(expected.splitlines(), got.splitlines(), *labels, lineterm=""))[:60])


def trimmed(text: str) -> str:
    return "\n".join(line.expandtabs(4).rstrip() for line in text.split("\n")).strip("\n")


class Verifier:
    def __init__(self, run: Runner, lang: str, seconds: float, problems: Problems, page: list[Item]) -> None:
        self.run, self.lang, self.seconds, self.problems, self.page = run, lang, seconds, problems, page

    def apart(self) -> "Verifier":
        """One that keeps its problems to itself, for a try whose failure may not be reported."""
        return Verifier(self.run, self.lang, self.seconds, Problems(), self.page)

    def ask(self, op: str, item: Item, code: str, seconds: float | None = None, **more: Any) -> list[Event]:
        request: Any = {
            "op": op,
            "lang": self.lang,
            "needs": [link.cell for link in item.chain],
            "cell": {"id": item.id, "code": code},
            "inputs": item.inputs,
            **({"seed": GRADING_SEED, "notebook": True} if item.notebook else {"seed": "build"}),
        }
        chained = max((link.seconds(self.seconds) for link in item.chain), default=self.seconds)
        events = self.run(request | more, seconds or item.seconds(chained))
        item.reads |= {event["name"] for event in events if event["type"] == "read"}
        return [event for event in events if event["type"] != "read"]

    def refuse(self, item: Item, line: int, message: str, detail: str = "") -> None:
        self.problems.add(line, message, detail)
        item.broken = True

    def ended_well(self, item: Item, code: Code, done: Event, what: str, fix: str = "Fix the code.") -> bool:
        if done["status"] == "timeout":
            slow = ", or mark it `slow`" if item.kind == "run" else ""
            self.refuse(
                item, code.line, f"{what} did not end within its time limit. Fix it, raise its `timeout`{slow}."
            )
        elif done["status"] == "error":
            error = done["error"]
            own_line = error["lines"].get(item.id, 0) - item.pasted_lines
            line = min(code.line + max(0, own_line), max(item.end, code.line))  # a translation's fence is empty
            # An inline expression names its cells in a way of its own.
            if item.kind != "inline" and (cause := fix_hints.for_error(error, item, self.page)):
                fix = f"{cause} Otherwise: {fix[0].lower()}{fix[1:]}" if item.kind == "run" else cause
            within = f"\nIt was raised in {error['module']}." if "module" in error else ""
            self.refuse(item, line, f"{what} raises {error['types'][0]}. {fix}", error["text"] + within)
        elif done["status"] != "ok":
            self.refuse(
                item,
                code.line,
                f"{what} crashed Python. Does it exit, or use too much memory?",
                done.get("detail", ""),
            )
        return bool(done["status"] == "ok")

    def other_conditions(self, item: Item) -> list[dict[str, Any]]:
        """Other seeds on other days. Chance can agree with itself once or twice, so code that uses it gets more."""
        if item.notebook and not (item.solution and _CHANCE.search(item.solution.text)):  # its seed never changes
            return [{"days_ahead": DAYS_AHEAD}]
        programs = [link.solution or link.code for link in [*item.chain, item]]
        tries = TRIES_OF_CHANCE if any(_CHANCE.search(program.text) for program in programs) else 1
        return [{"seed": f"again {number}", "days_ahead": DAYS_AHEAD * (number + 1)} for number in range(tries)]

    def prints_no_address(self, item: Item, text: str) -> bool:
        if address := _ADDRESS.search(text):
            fix = "Print a value, and not the object's place in memory."
            self.refuse(item, item.code.line, f"the output changes from run to run. {fix}", address[0])
        return not address

    def is_steady(self, item: Item, text: str) -> bool:
        if not self.prints_no_address(item, text):
            return False
        for conditions in self.other_conditions(item):
            if (again := printed(self.ask("run", item, item.cell["code"], **conditions))) != text:
                message = "the output changes from run to run. Seed its random numbers, and print no times or dates."
                detail = diff(text, again, ("one run", "another")) or "(only in line breaks)"
                self.refuse(item, item.code.line, message, detail)
                return False
        return True

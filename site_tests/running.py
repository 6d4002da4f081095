"""The runner in the learner's own Python, for unit tests."""

import json
import subprocess
import sys
from pathlib import Path

from lessonkit import catalogues
from lessonkit.toolchain.course import Course
from lessonkit.toolchain.host import Host
from lessonkit.toolchain.output import folded


def text_of(tree):
    return tree if isinstance(tree, str) else " ".join(text_of(child) for child in tree[2:])


def find(tree, tag):
    if isinstance(tree, str):
        return []
    return [tree] * (tree[0] == tag) + [found for child in tree[2:] for found in find(child, tag)]


class Outcome:
    def __init__(self, events):
        *self.events, self.done = events
        self.status, self.verdict = self.done["status"], self.done.get("verdict")
        self.printed = "".join(event["text"] for event in folded(self.events) if event.get("stream") == "out")
        self.views = [event["node"] for event in self.events if event["type"] == "view"]
        self.shown = " ".join(" ".join(map(text_of, self.views)).split())
        self.feedback = " ".join(text_of(self.done.get("feedback", "")).split())


def run_on_host(requests):
    """For packages that only the host's Python has."""
    command = [sys.executable, Path(__file__).with_name("run_on_host.py")]
    done = subprocess.run(command, input=json.dumps(requests), stdout=subprocess.PIPE, text=True, check=True)
    return [Outcome(events) for events in json.loads(done.stdout)]


class Python:
    def __init__(self):
        self.catalogue = catalogues.load({})["en"]
        self.host = Host(Course([], [], [], catalogues.load({})).launch)

    def ask(self, op, code="", **request):
        needs = [{"id": "setup", "code": "import numpy as np\nfrom lessonkit import controls, shelf, show"}]
        request = {"op": op, "needs": needs, "cell": {"id": "cell", "code": code}, **request}
        return Outcome(self.host.ask(request, 120))

    def run(self, code, **request):
        return self.ask("run", code, **request)

    def grade(self, code, solution, check="", mistakes=()):
        source = {
            "solution": solution,
            "starter": "",
            "written": [(0, len(solution))],
            "check": check or "",
            "inputs": "",
        }
        key = self.ask("key", source=source, exact=False).done["key"]
        known = [{"behaviour": self.ask("check", p, key=key).done["behaviour"], "says": says} for p, says in mistakes]
        return self.ask("check", code, key=key | {"mistakes": known})

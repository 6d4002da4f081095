"""A page with `notebook: true`, on which each cell sees the state of the cells above it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable

from lessonkit.authoring import front_matter
from lessonkit.authoring.model import NEEDABLE, Item, names
from lessonkit.authoring.origins import Origins
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.verifier import Verifier
from lessonkit.authoring.verify import called
from lessonkit.kinds import kind_named
from lessonkit.runner.grading.names import bound, read, statements
from lessonkit.runner.protocol import Event


def is_notebook(saved: str) -> bool:
    return front_matter.text_of(saved, "notebook").lower() in ("true", "yes", "on")


def _in_running_order(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: item.kind != "setup")


def _leaves_state(item: Item) -> bool:
    return item.kind in NEEDABLE and item.language == "python"


def state_cells(items: Iterable[Item]) -> list[Item]:
    """Those that the cells below them see. Each item's chain is a beginning of this list."""
    return [item for item in _in_running_order(items) if _leaves_state(item) and not item.broken]


def verify_notebook(verifier: Verifier, items: list[Item]) -> None:
    """A broken cell does not end it: what follows is tried too, and reported unless it may be that cell's fault."""
    above: dict[str, Item] = {}
    runnable: list[Item] = []
    faults, skipped = Origins(), defaultdict(list)
    for item in _in_running_order(items):
        item.notebook = True
        if item.language == "python" and (kind_named(item.kind).has_code or item.code.text):
            item.chain = list(runnable)
            _check_place(item, above, verifier.problems)
        trial = verifier.apart()
        if not item.broken and not item.slow:
            kind_named(item.kind).verify(item, trial)
        done: Event = _run_broken(item, verifier) if item.broken else {"status": "ok"}
        causes = _causes(item, done, faults) if trial.problems.found else set()
        for cause in causes:
            skipped[cause].append(item)
        item.broken |= bool(causes)
        verifier.problems.found += [] if causes else trial.problems.found
        if _leaves_state(item):
            above[item.id] = item
            runnable += [item] if done["status"] in ("ok", "error") else []
            # What a skipped cell fails to set is laid at the door of the cell that was reported.
            for cause in [""] if done["status"] == "ok" else sorted(causes) or [item.id]:
                faults.run(item.cell["code"], cause, done.get("error", {}).get("lines", {}).get(item.id, 1))
    for cause, victims in skipped.items():
        if (report := verifier.problems.first_within(above[cause].line, above[cause].end)) is not None:
            note = f"Not checked, because they use what this cell makes: {', '.join(map(called, victims))}."
            verifier.problems.add_note(report, note)
    _link(items)
    _note_provided_names(items)


def _check_place(item: Item, above: dict[str, Item], problems: Problems) -> None:
    if stray := next((name for name in names(item.options.get("needs", "")) if name not in above), None):
        fix = "A notebook page runs from the top, so move that cell up and remove `needs`."
        problems.add(item.needs_line, f"`needs` names `{stray}`, which is no cell above this one. {fix}")
        item.broken = True
    slow = next((link for link in item.chain if link.slow), None)
    if slow and item.kind == "run":
        item.options["slow"] = ""
    elif slow:
        fix = "Move it above that cell, or to another page."
        problems.add(item.line, f"this stands below {called(slow)}, which is slow and so not run by the build. {fix}")
        item.broken = True


def _run_broken(item: Item, verifier: Verifier) -> Event:
    """How far its code gets."""
    if item.language != "python" or item.slow or any(link.slow for link in item.chain):
        return {"status": "unknown"}
    return verifier.ask("run", item, item.cell["code"])[-1]


def _causes(item: Item, done: Event, faults: Origins) -> set[str]:
    """The broken cells above that its problem may follow from."""
    error = done.get("error", {"text": "", "lines": {}})
    if unknown := re.search(r"^NameError: name '(\w+)'", error["text"], re.MULTILINE):
        return faults.of_name(unknown[1])
    fences = [] if "error" in done else [fence.text for fence in (item.check, item.oracle) if fence]
    return faults.of(item.cell["code"], error["lines"].get(item.id)).union(*map(faults.of, fences))


def _link(items: list[Item]) -> None:
    """For the page, which under `mkdocs serve` goes without its broken cells."""
    answers = Origins()
    for item in _in_running_order(items):
        item.chain = [link for link in item.chain if not link.broken]
        item.uses = sorted(answers.of(item.cell["code"]))
        if _leaves_state(item):
            item.is_needed = True
            answers.run(item.cell["code"], item.id if kind_named(item.kind).is_exercise else "")


def _note_provided_names(items: list[Item]) -> None:
    """A right answer need not set every variable that the solution does. The cells below may use them all the same."""
    setters: dict[str, Item | None] = {}  # None where the name exists whatever the learner answers
    for item in _in_running_order(items):
        answer = item if kind_named(item.kind).is_exercise else None
        for statement in statements([item.cell["code"]]):
            own = bound(statement) if isinstance(statement, ast.For | ast.With) else set()
            for name in sorted(read(statement) - own) if _leaves_state(item) or not answer else []:
                if (setter := setters.get(name)) and setter is not item and name not in setter.provides:
                    setter.provides.append(name)
            for name in bound(statement) if _leaves_state(item) else []:
                setters[name] = setters.get(name, answer) if answer else None

"""Makes a program exercise's answer key, and proves it: the solution passes, and the start and the mistakes do not."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lessonkit.authoring.model import CHECK_SECONDS, GRADING_SEED, Code, Item
from lessonkit.authoring.verifier import Verifier, printed
from lessonkit.runner.grading.key import Source
from lessonkit.runner.protocol import Event, Key

RUNS_FOR_A_KEY = 20  # making it runs the solution again and again
_FENCES = {"solution": "the solution", "check": "this check", "inputs": "the solution, on these inputs,"}


def plain_text(tree: Any) -> str:
    if isinstance(tree, str):
        return tree
    return "".join(map(plain_text, tree[2:])) + {"dt": ": ", "dd": "\n", "p": "\n"}.get(tree[0], "")


class Grader(NamedTuple):
    """Grades programs at build time as the page will grade the learner's."""

    item: Item
    verifier: Verifier
    key: Key

    @property
    def seconds(self) -> float:
        return self.item.seconds(CHECK_SECONDS)

    def grade(self, program: str, **conditions: Any) -> Event:
        conditions = {"key": self.key, "seed": GRADING_SEED} | conditions
        return self.verifier.ask("check", self.item, program, self.seconds, **conditions)[-1]

    def must_fail(self, code: Code, what: str) -> Event:
        done = self.grade(code.text)
        if done.get("verdict") == "correct":
            fix = "Make the `check` stricter" if self.item.check else "Print more, or add a `python check`"
            fix = "Widen the `inputs`" if self.item.oracle else fix
            self.verifier.refuse(self.item, code.line, f"{what} passes as correct. {fix}, or change the code.")
        return done


def _key(item: Item, verifier: Verifier, source: Source, exact: bool) -> Key | None:
    assert item.solution
    seconds = RUNS_FOR_A_KEY * item.seconds(CHECK_SECONDS)
    *_, done = verifier.ask("key", item, "", seconds, source=source, exact=exact, seed=GRADING_SEED)
    fences = {"solution": item.solution, "check": item.check or item.solution, "inputs": item.oracle or item.solution}
    if refusal := done.get("refusal"):
        line = fences[refusal["role"]].line + refusal["line"]
        verifier.refuse(item, min(line, item.end), refusal["message"], plain_text(refusal["detail"]))
        return None
    role = done.get("role", "solution")
    if role == "check" and item.id in done["error"]["lines"]:
        verifier.ended_well(item, item.solution, done, "the solution, with its check,")
    elif role == "inputs":
        done["error"]["lines"].pop(item.id, None)
        fix = "Fix the code, or leave such cases out with `assume(...)`."
        verifier.ended_well(item, fences[role], done, _FENCES[role], fix)
    elif verifier.ended_well(item, fences[role], done, _FENCES[role]):
        item.found["returns"] = done["returns"]
        key: Key = done["key"]
        return key
    return None


def _is_reliable(grader: Grader) -> bool:
    """The solution must pass on another day, and with other random numbers."""
    item, verifier = grader.item, grader.verifier
    assert item.solution
    for conditions in verifier.other_conditions(item)[: None if grader.key["expected"] else 1]:
        done = grader.grade(item.solution.text, **conditions)
        if done["status"] in ("timeout", "crashed"):
            return verifier.ended_well(item, item.solution, done, "the solution's grading")
        if done.get("verdict") != "correct":
            what = "the output" if grader.key["expected"] else "the solution's verdict"
            message = f"{what} changes from run to run. Seed its random numbers, and use no times or dates."
            verifier.refuse(item, item.solution.line, message, plain_text(done.get("feedback", "")))
            return False
    return True


def _attempt(
    item: Item, verifier: Verifier, source: Source, exact: bool, start: Callable[[Item, Grader], None]
) -> None:
    if not (key := _key(item, verifier, source, exact)) or not _is_reliable(grader := Grader(item, verifier, key)):
        return
    start(item, grader)
    is_suspect = item.check and not (item.oracle or key["check"]["answers"] or item.broken)
    if is_suspect and item.check and grader.grade("pass").get("verdict") == "correct":
        fix = "Assert something about what the solution defines."
        verifier.refuse(item, item.check.line, f"this check does not look at the answer, so any would pass. {fix}")
    mistakes = []
    for mistake in item.mistakes:
        done = grader.must_fail(mistake, "this mistake")
        if "behaviour" in done:
            mistakes.append({"behaviour": done["behaviour"], "says": mistake.says})
        else:
            verifier.ended_well(item, mistake, done, "this mistake")
    for equivalent in item.equivalents:
        if (done := grader.grade(equivalent.text)).get("verdict") != "correct":
            detail = plain_text(done.get("feedback", "")) + done.get("error", {}).get("text", "")
            verifier.refuse(item, equivalent.line, "this `equivalent` is graded as wrong. Fix or remove it.", detail)
    item.found["key"] = key | {"mistakes": mistakes}


def verify_grading(item: Item, verifier: Verifier, source: Source, start: Callable[[Item, Grader], None]) -> None:
    """`start` proves that what the learner starts from does not pass."""
    assert item.solution
    *events, done = verifier.ask("run", item, item.solution.text, item.seconds(CHECK_SECONDS), seed=GRADING_SEED)
    if not verifier.ended_well(item, item.solution, done, "the solution"):
        return
    if not (item.check or item.oracle or verifier.prints_no_address(item, printed(events))):
        return
    # An exercise may be about just what grading overlooks, such as rounding. Then it works only if that counts.
    attempts = []
    for exact in (False, True):
        attempts.append(trial := verifier.apart())
        item.broken = False
        _attempt(item, trial, source, exact, start)
        if not item.broken:
            return
        if any("time limit" in message for _, message in trial.problems.found):
            break
    verifier.problems.found += attempts[0].problems.found

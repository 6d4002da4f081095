"""Cells: `python setup` runs before all else on its page, and `python run` when the learner asks."""

from functools import partial
from typing import TYPE_CHECKING, ClassVar

from lessonkit.authoring import elements
from lessonkit.authoring.elements import unsearchable
from lessonkit.authoring.frame import ICONS, Frame, Parts
from lessonkit.authoring.model import Item
from lessonkit.authoring.verifier import Verifier, diff, printed, trimmed
from lessonkit.checking.failure import Failure
from lessonkit.kinds.base import RUNNING, Kind
from lessonkit.runner.sentences import sentence

if TYPE_CHECKING:
    from lessonkit.checking.screen import Screen
    from lessonkit.checking.trials import Trial


class Run(Kind):
    name: ClassVar[str] = "run"
    languages: ClassVar[tuple[str, ...]] = ("python", "javascript")
    options: ClassVar[tuple[str, ...]] = (*RUNNING, "source", "slow", "raises", "varies")

    def verify(self, item: Item, verifier: Verifier) -> None:
        *item.output, done = verifier.ask("run" if item.language == "python" else "script", item, item.code.text)
        meant = item.options.get("raises")
        if meant is not None and done["status"] == "ok":
            return verifier.refuse(item, item.line, "this cell is meant to raise, but does not. Remove `raises`.")
        if meant is None or done["status"] != "error" or (meant and meant not in done["error"]["types"]):
            kind = done.get("error", {}).get("types", [""])[0]
            fix = f'Fix the code or, if that is meant, add raises="{kind}".' if item.kind == "run" else "Fix the code."
            if kind == "EOFError":
                fix = 'Give the build its answers with input="first|second".'
            if not verifier.ended_well(item, item.code, done, "this cell", fix):
                return
        text = printed(item.output)
        if not item.expect or (item.language == "python" and not verifier.is_steady(item, text)):
            return
        if trimmed(text) != trimmed(item.expect.text):
            changes = diff(item.expect.text, trimmed(text), ("expect", "output"))
            verifier.problems.add(
                item.expect.line, "the output differs from `expect`. Fix the one that is wrong.", changes
            )

    def render(self, frame: Frame) -> Parts:
        item = frame.item
        frame.spec |= {
            "code": item.code.text,
            "language": item.language,
            "slow": item.slow,
            "named": "id" in item.options,
        }
        # For those who run the cell elsewhere and compare its output.
        frame.spec |= {
            key: value for key, value in [("varies", "varies" in item.options), ("inputs", item.inputs)] if value
        }
        tools = ["step", "reset", *ICONS] if item.language == "python" else ["reset", "share"]
        slow = sentence(frame.say("slow"), "lesson-slow") if item.slow else None
        below = unsearchable(*frame.controls(["run", "stop"], tools), slow, frame.output())
        return [elements.editor(item.code.text, item.language), below]

    def try_out(self, trial: "Trial") -> None:
        rendered, expect = trial.settled(), trial.item.expect
        live = _run(trial)
        if not trial.item.slow and not trial.item.uses_withheld:
            trial.compare(rendered, live, partial(_run, trial))
        if expect and trimmed(live.printed) != trimmed(expect.text):
            difference = diff(trimmed(expect.text), trimmed(live.printed), ("expect", "live"))
            raise Failure("the live output differs from `expect`. Fix the one that is wrong.", difference)


class Setup(Run):
    name = "setup"
    languages = ("python",)
    options = ("id", "source", "timeout", "folded", "hidden")

    def try_out(self, trial: "Trial") -> None:
        if "hidden" in trial.item.options:
            trial.widget.root.evaluate("cell => cell.hidden = false")
        if trial.item.folded:
            trial.widget.root.locator("details:not([open]) > summary").evaluate_all("all => all[0]?.click()")
        super().try_out(trial)


def _run(trial: "Trial") -> "Screen":
    screen, answers = trial.press("run"), trial.item.own_inputs if trial.item.notebook else trial.item.inputs
    while screen.asking:
        if not answers:
            raise Failure('asks for more input than it is given. Add the answer to its input="first|second".')
        box = trial.widget.root.locator(".lesson-question input")
        box.fill(answers.pop(0))
        box.press("Enter")
        screen = trial.settled()
    return trial.ended_well(screen, "in the browser", raises="raises" in trial.item.options)

"""Tries one cell, exercise or widget through its real controls. The lesson's source says what must happen."""

from collections.abc import Callable

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from lessonkit.authoring.maths import without_formulas
from lessonkit.authoring.model import CELLS, Item
from lessonkit.authoring.verifier import diff
from lessonkit.checking.failure import Failure, OutputDiffers
from lessonkit.checking.learner import PATIENCE_SECONDS, Widget
from lessonkit.checking.screen import Screen
from lessonkit.kinds import kind_named

SLOW_SECONDS = 1800.0


def _words(text: str) -> str:
    return " ".join(text.replace("`", "").split())


class Trial:
    def __init__(self, item: Item, widget: Widget) -> None:
        self.item, self.widget = item, widget
        # A browser may be slower than the build, and may have to start Python first.
        limits = [link.seconds(0) for link in [*item.chain, item]]
        self.seconds = item.seconds(SLOW_SECONDS) if item.slow else max(PATIENCE_SECONDS, 3 * max(limits))

    def run(self) -> None:
        """Raises Failure at the first thing that is wrong."""
        kind_named(self.item.kind).try_out(self)

    def settled(self) -> Screen:
        try:
            return Screen.of(self.widget, self.seconds)
        except PlaywrightTimeout:
            raise Failure(f"did not end within {self.seconds:g} s. Fix it, or raise its `timeout`.") from None

    def press(self, button: str) -> Screen:
        self.widget.button(button).click()
        return self.settled()

    def ended_well(self, screen: Screen, when: str, raises: bool = False) -> Screen:
        if not screen.live or screen.state != ("error" if raises else "done") or bool(screen.error) != raises:
            what = "does not raise" if raises else "raises" if screen.error else "does not run"
            raise Failure(f"{what} {when}.", screen.error or screen.status)
        return screen

    def compare(self, rendered: Screen, live: Screen, run_again: Callable[[], Screen]) -> None:
        if "varies" in self.item.options or live.result == rendered.result:
            return
        flag = "`varies`" if self.item.kind in CELLS else "`varies: true`"
        if (again := run_again()).result != live.result:
            message = f"the output changes from run to run. Seed its random numbers, or flag it {flag}."
            raise OutputDiffers(message, diff(live.result, again.result, ("one run", "another")))
        message = f"the live output differs from the page's. If it prints a time or a date, flag it {flag}."
        raise OutputDiffers(message, diff(rendered.result, live.result, ("rendered", "live")))

    def check(self, what: str, verdict: str | None, says: str = "", fix: str = "") -> None:
        screen = self.press("check")
        if screen.verdict != verdict:
            outcome = {"correct": "is accepted", "wrong": "is rejected", None: "gets no verdict"}[screen.verdict]
            detail = "\n".join(filter(None, [screen.feedback, screen.error])) or screen.status
            raise Failure(f"{what} {outcome}. {fix if screen.verdict == 'correct' else ''}".strip(), detail)
        if any(_words(part) not in _words(screen.feedback) for part in without_formulas(says.replace(r"\$", "$"))):
            message = f"{what} does not get its own message. Does it behave just like another?"
            raise Failure(message, f"expected: {says}\nshown: {screen.feedback}")

    def shows(self, selector: str, count: int, what: str) -> None:
        if self.widget.root.locator(f"{selector}:visible").count() != count:
            raise Failure(f"{what} does not appear.")

    def solve(self, what: str) -> None:
        """The right answer is in the controls. The help is tried now too, since some of it needs an attempt."""
        self.check(what, "correct")
        buttons = ["hint"] * len(self.item.hints) + ([] if self.item.withholds_solution else ["solution"])
        for button in buttons:
            self.widget.button(button).click()
        explained = any(line.text.strip() for line in self.item.explanation)
        self.shows(".lesson-note", len(buttons) + explained, "a hint, the solution or the explanation")

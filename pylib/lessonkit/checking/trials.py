"""Tries one cell, exercise or widget through its real controls. The lesson's source says what must happen."""

from collections.abc import Callable
from functools import partial
from typing import Any

from playwright.sync_api import TimeoutError as Impatience

from lessonkit.authoring import blanks
from lessonkit.authoring.model import CELLS, Item
from lessonkit.authoring.prover import diff, trimmed
from lessonkit.authoring.render import predict_choices
from lessonkit.checking.learner import PATIENCE_SECONDS, Widget
from lessonkit.checking.screen import Screen

SLOW_SECONDS = 1800.0
NO_ANSWER = "not_the_answer"


class Failure(Exception):
    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.message, self.detail = message, detail


class OutputDiffers(Failure):
    pass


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
        getattr(self, f"_try_{'cell' if self.item.kind in CELLS else self.item.kind}")()

    def _settled(self) -> Screen:
        try:
            return Screen.of(self.widget, self.seconds)
        except Impatience:
            raise Failure(f"did not end within {self.seconds:g} s. Mend it, or raise its `timeout`.") from None

    def _press(self, button: str) -> Screen:
        self.widget.button(button).click()
        return self._settled()

    def _ended_well(self, screen: Screen, when: str, raises: bool = False) -> Screen:
        if not screen.live or screen.state != ("error" if raises else "done") or bool(screen.error) != raises:
            what = "does not raise" if raises else "raises" if screen.error else "does not run"
            raise Failure(f"{what} {when}.", screen.error or screen.status)
        return screen

    def _compare(self, rendered: Screen, live: Screen, run_again: Callable[[], Screen]) -> None:
        if "varies" in self.item.options or live.result == rendered.result:
            return
        flag = "`varies`" if self.item.kind in CELLS else "`varies: true`"
        if (again := run_again()).result != live.result:
            message = f"the output changes from run to run. Seed its random numbers, or flag it {flag}."
            raise OutputDiffers(message, diff(live.result, again.result, ("one run", "another")))
        message = f"the live output differs from the page's. If it prints a time or a date, flag it {flag}."
        raise OutputDiffers(message, diff(rendered.result, live.result, ("rendered", "live")))

    def _run_cell(self) -> Screen:
        screen, answers = self._press("run"), self.item.inputs
        while screen.asking:
            if not answers:
                raise Failure('asks for more input than it is given. Add the answer to its input="first|second".')
            box = self.widget.root.locator(".lesson-question input")
            box.fill(answers.pop(0))
            box.press("Enter")
            screen = self._settled()
        return self._ended_well(screen, "in the browser", raises="raises" in self.item.options)

    def _try_cell(self) -> None:
        rendered, expect = self._settled(), self.item.expect
        live = self._run_cell()
        if not self.item.slow:
            self._compare(rendered, live, self._run_cell)
        if expect and trimmed(live.printed) != trimmed(expect.text):
            difference = diff(trimmed(expect.text), trimmed(live.printed), ("expect", "live"))
            raise Failure("the live output differs from `expect`. Mend the one that is wrong.", difference)

    def _check(self, what: str, verdict: str | None, says: str = "", mend: str = "") -> None:
        screen = self._press("check")
        if screen.verdict != verdict:
            outcome = {"correct": "is accepted", "wrong": "is rejected", None: "gets no verdict"}[screen.verdict]
            detail = "\n".join(filter(None, [screen.feedback, screen.error])) or screen.status
            raise Failure(f"{what} {outcome}. {mend if screen.verdict == 'correct' else ''}".strip(), detail)
        if _words(says) not in _words(screen.feedback):
            message = f"{what} does not get its own message. Does it behave just like another?"
            raise Failure(message, f"expected: {says}\nshown: {screen.feedback}")

    def _shows(self, selector: str, count: int, what: str) -> None:
        if self.widget.root.locator(f"{selector}:visible").count() != count:
            raise Failure(f"{what} does not appear.")

    def _solve(self, what: str) -> None:
        """The right answer is in the controls. The help is tried now too, since some of it needs an attempt."""
        self._check(what, "correct")
        for button in [*["hint"] * len(self.item.hints), "solution"]:
            self.widget.button(button).click()
        explained = any(line.text.strip() for line in self.item.explanation)
        self._shows(".lesson-note", len(self.item.hints) + 1 + explained, "a hint, the solution or the explanation")

    def _try_quiz(self) -> None:
        right = [number for number, answer in enumerate(self.item.answers) if answer.right]
        replies = self.widget.root.locator(".lesson-reply").all_text_contents()
        for number, reply in enumerate(replies):
            if [number] != right:
                self.widget.pick(number)
                self._check(f"option {number + 1} alone", "wrong", reply)
        self.widget.pick(*right)
        self._solve("the right answer")

    def _try_predict(self) -> None:
        item, expected = self.item, self.item.found["expected"]
        if item.is_picked:
            texts, right = predict_choices(item)
            for mistake in item.mistakes:
                self.widget.pick(texts.index(mistake.text))
                self._check(f"the distractor `{mistake.text}`", "wrong", mistake.says)
            self.widget.pick(right)
        else:
            for text, says in [(NO_ANSWER, ""), *((mistake.text, mistake.says) for mistake in item.mistakes)]:
                self.widget.fill([text])
                self._check("a wrong prediction", "wrong", says)
            self.widget.fill([expected])
        self._solve("the real output")

    def _try_program(self, enter: Callable[[str], None], nonsense: str, what: str) -> None:
        assert self.item.solution
        for number, mistake in enumerate(self.item.mistakes, 1):
            enter(mistake.text)
            self._check(f"mistake {number}", "wrong", mistake.says)
        enter(nonsense)
        mend = "Make the `check` stricter, or see that no cell it needs already holds the answer."
        self._check(what, "wrong", mend=mend)
        enter(self.item.code.text if self.item.kind == "fill" else self.item.solution.text)
        self._solve("the solution")

    def _try_fill(self) -> None:
        template = self.item.code.text
        self._check("an empty blank", None)
        self._try_program(
            lambda program: self.widget.fill(blanks.answers_in(program, template) or []),
            blanks.BLANK.sub(f"___{NO_ANSWER}___", template),
            f"`{NO_ANSWER}` in every blank",
        )

    def _try_code(self) -> None:
        self._check("the starter" if self.item.kind == "code" else "the unrepaired program", "wrong")
        self._try_program(self.widget.write, "pass", "a program that does nothing")

    def _try_bug(self) -> None:
        faulty, lines = self.item.faulty_lines, enumerate(self.item.code.text.split("\n"), 1)
        if sound := next((number for number, text in lines if text.strip() and number not in faulty), None):
            self.widget.pick(sound)
            self._check(f"picking line {sound}", "wrong")
        self.widget.pick(faulty[0])
        self._check("picking the faulty line", None)
        self._try_code()

    def _try_walk(self) -> None:
        for number in range(1, len(self.item.steps) + 1):
            if number > 1:
                self.widget.button("next").click()
            self._shows(f".lesson-steps > .lesson-current:nth-child({number})", 1, f"step {number}")

    def _set(self, name: str, control: dict[str, Any], value: Any) -> Screen:
        field = self.widget.root.locator(f'.lesson-fields [name="{name}"]')
        if control["kind"] == "toggle":
            field.set_checked(bool(value))
        elif control["kind"] == "choice":
            field.select_option(index=value)
        elif control["kind"] == "slider":  # the browser rounds to the slider's step, as it does under a finger
            field.evaluate("(f, value) => (f.value = value, f.dispatchEvent(new Event('input')))", value)
        else:
            field.fill(value)
        return self._settled()

    def _there_and_back(self, name: str, control: dict[str, Any]) -> Screen:
        other = _another_value(control)
        screen = self._set(name, control, other)
        if control["kind"] != "text":  # there is no telling what text the author's function takes
            shown = control["options"][other] if control["kind"] == "choice" else other
            self._ended_well(screen, f"when `{control['label']}` is {shown}")
        return self._ended_well(self._set(name, control, control["value"]), "with its first settings")

    def _field_trips(self) -> list[Callable[[], Screen]]:
        controls = self.item.found["controls"].items()
        return [partial(self._there_and_back, name, c) for name, c in controls if c["kind"] != "action"]

    def _make_trips(self, trips: list[Callable[[], Screen]]) -> None:
        """Each trip changes something and changes it back, so it ends with what the page was rendered with."""
        rendered = self._settled()
        for trip in trips:
            self._compare(rendered, trip(), trip)

    def _try_form(self) -> None:
        self._make_trips(self._field_trips())

    def _try_pad(self) -> None:
        if "grid" in self.item.options:
            self._make_trips([self._pixel_and_back, *self._field_trips()])
            for action in self.widget.root.locator("button[data-action]").all():
                action.click()
                self._ended_well(self._settled(), f"after `{action.text_content()}`")
        else:
            self.widget.draw((0.5, 0.25), (0.5, 0.5), (0.5, 0.75))
            self._ended_well(self._settled(), "on one upright stroke")
            for trip in self._field_trips():
                trip()
        if reading := self._press("clear").reading:
            raise Failure(f"still reads `{reading}` after Clear.")

    def _pixel_and_back(self) -> Screen:
        for _ in range(2):
            self.widget.draw((0.5, 0.5))
            screen = self._ended_well(self._settled(), "when its middle pixel is clicked")
        return screen

    def _try_shelf(self) -> None:
        self._shows(".lesson-files > li:first-child", 1, "the list of files")
        if self.item.code.text:
            with self.widget.page.expect_file_chooser() as chooser:
                self.widget.root.locator(".lesson-files button").nth(1).click()
            chooser.value.set_files({"name": "stray.txt", "mimeType": "text/plain", "buffer": b"a stray file\n"})
            self.widget.root.and_(self.widget.page.locator(':not([data-state="idle"])')).wait_for()
            self._ended_well(self._settled(), "on a stray file, where it should refuse with ValueError")


def _another_value(control: dict[str, Any]) -> Any:
    kind, value = control["kind"], control["value"]
    if kind == "choice":
        return (value - 1) % len(control["options"])
    if kind == "slider":
        return control["high"] if value == control["low"] else control["low"]
    return not value if kind == "toggle" else value[:-1] if value else "1"

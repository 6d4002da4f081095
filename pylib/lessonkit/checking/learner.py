"""A lesson page, used through its real controls."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from playwright.sync_api import ConsoleMessage, Locator, Page, Request, expect

PATIENCE_SECONDS = 90.0
FOREIGN = "request to another origin: "
_BOXES = "boxes => boxes.map(box => [+box.value, box.checked, box.type])"


class Widget:
    """One cell, exercise or widget."""

    def __init__(self, page: Page, id: str) -> None:
        self.page, self.id = page, id
        self.root = page.locator(f'[data-lesson="{id}"]')
        self.feedback = self.root.locator(".lesson-feedback")
        self.status = self.root.locator(".lesson-status")
        self.live = self.root.locator('.lesson-output[data-origin="live"]')

    def button(self, action: str) -> Locator:
        """By what it does, in any language: "run", "stop", "check", "reset", "hint", "solution", "step", ..."""
        return self.root.locator(f'button[data-do="{action}"]')

    def wait_until_mounted(self) -> None:
        """Its fields take input before the scripts listen to it. Its buttons are disabled until then."""
        self.root.locator("button[data-do]:enabled").first.wait_for(state="attached")

    def reveal(self) -> None:
        """Open the tabs and folded notes that it is in."""
        for details in self.page.locator("details").filter(has=self.root).all():
            if details.get_attribute("open") is None:
                details.locator("> summary").click()
        for tabs in self.page.locator(".tabbed-set").filter(has=self.root).all():
            blocks = tabs.locator("> .tabbed-content > .tabbed-block").all()
            number = next(n for n, block in enumerate(blocks) if block.locator(self.root).count())
            tabs.locator("> .tabbed-labels > label").nth(number).click()

    def write(self, code: str) -> None:
        """Replace the editor's code."""
        self.root.scroll_into_view_if_needed()
        self.root.locator(".cm-content").focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code) if code else self.page.keyboard.press("Delete")

    def fill(self, answers: Iterable[str]) -> None:
        """Type into the blanks, or the prediction."""
        self.wait_until_mounted()
        for number, answer in enumerate(answers):
            self.root.get_by_role("textbox").nth(number).fill(answer)

    def pick(self, *values: int) -> None:
        """Tick these options (counted from 0) and no others. For a bug, give the line's number."""
        self.wait_until_mounted()
        boxes = self.root.locator(".lesson-choices input")
        for number, (value, ticked, kind) in enumerate(boxes.evaluate_all(_BOXES)):
            if ticked != (value in values) and (kind == "checkbox" or not ticked):
                boxes.nth(number).click()

    def draw(self, *points: tuple[float, float]) -> None:
        """One stroke of the mouse on a pad. Each point is x and y, from 0 to 1."""
        self.wait_until_mounted()
        canvas = self.root.locator("canvas")
        canvas.evaluate("canvas => canvas.scrollIntoView({block: 'center', behavior: 'instant'})")
        box = canvas.bounding_box()
        assert box
        for number, (x, y) in enumerate(points):
            self.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
            if number == 0:
                self.page.mouse.down()
        self.page.mouse.up()

    def wait(self, seconds: float = PATIENCE_SECONDS) -> str:
        """Until it is no longer running. Gives its state."""
        self.root.and_(self.page.locator(':not([data-state="running"])')).wait_for(timeout=seconds * 1000)
        return self.root.get_attribute("data-state") or ""

    def run(self, code: str | None = None, seconds: float = PATIENCE_SECONDS) -> str:
        """Press Run, after writing `code` if given. Gives what was printed."""
        if code is not None:
            self.write(code)
        self.button("run").click()
        self.wait(seconds)
        return self.printed()

    def check(self, seconds: float = PATIENCE_SECONDS) -> str | None:
        """Press Check. Gives the verdict."""
        self.button("check").click()
        self.wait(seconds)
        return self.root.get_attribute("data-verdict")

    def printed(self) -> str:
        """The standard output of a run in this browser, and never the build's."""
        expect(self.live).to_have_count(1)
        return "".join(self.live.locator("> .lesson-out").all_text_contents())


class Learner:
    """Collects `complaints`: console errors, uncaught exceptions and requests to another origin."""

    def __init__(self, page: Page, site: str) -> None:
        self.site = site
        self.complaints: list[str] = []
        self.move_to(page)
        page.context.on("request", self._requested)

    def move_to(self, page: Page) -> None:
        """Go on in another tab of the same browser."""
        self.page = page
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.complaints.append(f"uncaught: {error.stack or error.message}"))

    def _logged(self, message: ConsoleMessage) -> None:
        if message.type == "error" and not self._is_foreign(message.location["url"]):  # that has its own complaint
            self.complaints.append(f"console: {message.text} ({message.location['url']})")

    def _is_foreign(self, url: str) -> bool:
        return bool(re.match(r"https?:|wss?:", url)) and urlsplit(url).netloc != urlsplit(self.site).netloc

    def _requested(self, request: Request) -> None:
        if self._is_foreign(request.url):
            self.complaints.append(FOREIGN + request.url)

    def open(self, url: str = "") -> "Learner":
        self.page.goto(self.site + url)
        return self

    def __getitem__(self, id: str) -> Widget:
        return Widget(self.page, id)

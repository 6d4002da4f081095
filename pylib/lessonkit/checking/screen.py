"""What a widget shows, waited for and read inside the page, which is far quicker than a locator for each part."""

import json
import zlib
from dataclasses import dataclass

from lessonkit.checking.learner import Widget

_READ = """id => {
  const root = document.querySelector(`[data-lesson="${id}"]`);
  const asking = root.querySelector(".lesson-question") !== null;
  if (root.dataset.state === "running" && !asking) return false;
  const text = (selector) => root.querySelector(selector)?.textContent ?? "";
  const box = root.querySelector(".lesson-output");
  const part = (shown) => shown.matches("pre.lesson-out, pre.lesson-err")
    ? [shown.classList[0], shown.textContent, ""]
    : ["view", shown.querySelector("[aria-label]")?.ariaLabel ?? shown.querySelector("img")?.alt ?? shown.textContent,
       shown.outerHTML];
  return JSON.stringify({
    state: root.dataset.state, verdict: root.dataset.verdict ?? null, reading: root.dataset.reading ?? null,
    live: box?.dataset.origin === "live", parts: [...box?.children ?? []].map(part), asking,
    status: text(".lesson-status"), error: text(".lesson-output .lesson-error"),
    feedback: text(".lesson-feedback"),
  });
}"""


@dataclass
class Screen:
    state: str
    verdict: str | None
    reading: str | None
    live: bool
    parts: list[list[str]]  # of the output: kind, text and, for a picture, its markup
    asking: bool
    status: str
    error: str
    feedback: str

    @classmethod
    def of(cls, widget: Widget, seconds: float) -> "Screen":
        """Once it is not running, or is waiting for input()."""
        read = widget.page.wait_for_function(_READ, arg=widget.id, polling=25, timeout=seconds * 1000)
        return cls(**json.loads(read.json_value()))

    @property
    def printed(self) -> str:
        return "".join(text for kind, text, _ in self.parts if kind == "lesson-out")

    @property
    def result(self) -> str:
        """All that a run left on screen, as text to compare. A picture is a digest of its markup, and its words."""
        shown = [
            f"[picture {zlib.crc32(markup.encode()):08x}] {text[:200]}\n" if markup else text
            for _, text, markup in self.parts
        ]
        return "".join([f"[reading] {self.reading}\n" if self.reading else "", *shown])

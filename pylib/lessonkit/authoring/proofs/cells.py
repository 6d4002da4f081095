"""Cells and predictions: what they print, and that it stays the same."""

from lessonkit.authoring.model import Item
from lessonkit.authoring.prover import Prover, diff, printed, trimmed
from lessonkit.runner.predict import same


def cell(prover: Prover, item: Item) -> None:
    *item.output, done = prover.ask("run" if item.language == "python" else "script", item, item.code.text)
    meant = item.options.get("raises")
    if meant is not None and done["status"] == "ok":
        return prover.refuse(item, item.line, "this cell is meant to raise, but does not. Remove `raises`.")
    if meant is None or done["status"] != "error" or (meant and meant not in done["error"]["types"]):
        kind = done.get("error", {}).get("types", [""])[0]
        mend = f'Mend the code or, if that is meant, add raises="{kind}".' if item.kind == "run" else "Mend the code."
        if kind == "EOFError":
            mend = 'Give the build its answers with input="first|second".'
        if not prover.ended_well(item, item.code, done, "this cell", mend):
            return
    text = printed(item.output)
    if not item.expect or (item.language == "python" and not prover.is_steady(item, text)):
        return
    if trimmed(text) != trimmed(item.expect.text):
        changes = diff(item.expect.text, trimmed(text), ("expect", "output"))
        prover.problems.add(item.expect.line, "the output differs from `expect`. Mend the one that is wrong.", changes)


def predict(prover: Prover, item: Item) -> None:
    *events, done = prover.ask("run", item, item.code.text)
    text = printed(events)
    if not prover.ended_well(item, item.code, done, "this program") or not prover.is_steady(item, text):
        return
    if not text.strip():
        prover.refuse(item, item.code.line, "this program prints nothing to predict. Add a `print`.")
    for number, wrong in enumerate(item.mistakes):
        if same(wrong.text, text):
            prover.refuse(item, wrong.line, "this distractor equals the real output. Change or remove it.", text)
        elif any(same(wrong.text, earlier.text) for earlier in item.mistakes[:number]):
            prover.refuse(item, wrong.line, "this distractor is there twice. Remove one.")
    item.found["expected"] = trimmed(text)

"""Computes a lesson's outputs and answer keys, and proves that each exercise works."""

from concurrent.futures import Future, ThreadPoolExecutor

from lessonkit.authoring.model import NEEDABLE, Item, names
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.verifier import Verifier
from lessonkit.kinds import kind_named
from lessonkit.runner.protocol import clipped


def verify_page(verifier: Verifier, items: list[Item], at_once: int) -> None:
    """What is needed goes first, so that one broken cell is reported once and not by all that need it."""
    begun: dict[str, Future[None]] = {}

    def verify_one(item: Item) -> None:
        for link in [] if item.broken else item.chain:
            begun[link.id].result()
        item.broken |= any(link.broken for link in item.chain)
        if not item.broken and not item.slow:
            kind_named(item.kind).verify(item, verifier)

    threads = ThreadPoolExecutor(at_once)
    try:
        for item in sorted(items, key=lambda item: (not item.broken, len(item.chain))):
            begun[item.id] = threads.submit(verify_one, item)
        for future in begun.values():
            future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # Ctrl+C need not wait for the rest of the page
    _name_the_skipped(items, verifier.problems)


def _name_the_skipped(items: list[Item], problems: Problems) -> None:
    """They may be broken too, so the report of the cell that they need says that they were not tried."""
    reports = {item.id: problems.first_within(item.line, item.end) for item in items if item.broken}
    skipped = [item for item in items if item.broken and reports[item.id] is None and item.code.text]
    needed_by: dict[str, list[str]] = {}
    for item in skipped:
        for need in {*names(item.options.get("needs", "")), *(link.id for link in item.chain)}:
            needed_by.setdefault(need, []).append(item.id)
    for cell in items:
        if cell.kind not in NEEDABLE or (report := reports.get(cell.id)) is None:
            continue
        reached: set[str] = set()
        waiting = [cell.id]
        while waiting:
            more = set(needed_by.get(waiting.pop(), [])) - reached
            reached |= more
            waiting += more
        if reached:
            listed = ", ".join(called(item) for item in skipped if item.id in reached)
            problems.add_note(report, f"Skipped, because they need this cell: {listed}.")


def called(item: Item) -> str:
    if "id" in item.options:
        return f"`{item.id}`"
    return f"the cell that begins `{clipped(item.code.text.splitlines()[0], 40)}`"

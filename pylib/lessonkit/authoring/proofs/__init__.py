"""Computes a lesson's outputs and answer keys, and proves that each exercise works."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from lessonkit.authoring.model import Item
from lessonkit.authoring.proofs import cells, programs, widgets
from lessonkit.authoring.prover import Prover

_PROOFS: dict[str, Callable[[Prover, Item], None]] = {
    "setup": cells.cell,
    "run": cells.cell,
    "predict": cells.predict,
    "fill": programs.program,
    "bug": programs.program,
    "code": programs.program,
    "walk": widgets.walk,
    "form": widgets.form,
    "pad": widgets.pad,
    "shelf": widgets.shelf,
}


def prove(prover: Prover, items: list[Item], at_once: int) -> None:
    """What is needed goes first, so that one broken cell is reported once and not by all that need it."""
    begun: dict[str, Future[None]] = {}

    def prove_one(item: Item) -> None:
        for link in [] if item.broken else item.chain:
            begun[link.id].result()
        item.broken |= any(link.broken for link in item.chain)
        if item.kind in _PROOFS and not item.broken and not item.slow:
            _PROOFS[item.kind](prover, item)

    threads = ThreadPoolExecutor(at_once)
    try:
        for item in sorted(items, key=lambda item: (not item.broken, len(item.chain))):
            begun[item.id] = threads.submit(prove_one, item)
        for proof in begun.values():
            proof.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # Ctrl+C need not wait for the rest of the page

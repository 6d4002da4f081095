"""`{python needs} expression` in prose: evaluated by the build, so that a figure cannot go stale."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lessonkit.authoring import needs
from lessonkit.authoring.model import Code, Item, names
from lessonkit.authoring.notebook_page import state_cells
from lessonkit.authoring.pieces import Block, Line, Piece
from lessonkit.authoring.problems import nearest, suggestion
from lessonkit.authoring.verifier import Verifier

MAX_EXPRESSIONS = 1_000
MAX_VALUE = 1_000
_BACKTICKS = re.compile(r"(?<!\\)`+")
_EXPRESSION = re.compile(r"`\{python(?P<needs>\s[^}`]*+|)\}\s*+(?P<code>[^`]*+)(?P<closed>`?)")
_OPENING = re.compile(r"(?<!`)(?<!`` )`\{(?P<word>p[a-z]{4,6})\b[^}`]*+(?P<brace>\}?)")
_MARKDOWN = re.compile(r"[^\w\s.,%-]|_")


class _Expression(NamedTuple):
    line: int
    written: str
    code: str


def _prose_lines(pieces: list[Piece]) -> Iterator[Line]:
    for piece in pieces:
        if isinstance(piece, Block):
            yield Line(piece.line, piece.title)
            yield from _prose_lines(piece.content)
        elif isinstance(piece, Line):
            yield piece


def _spans(text: str) -> Iterator[re.Match[str]]:
    """Only those in single backticks, so that double ones can quote the syntax."""
    runs = list(_BACKTICKS.finditer(text)) if "`{python" in text else []
    last = {run[0]: run for run in runs}
    quoted_by, position = "", 0
    for run in runs:
        if run.start() < position:
            continue
        if quoted_by:
            quoted_by = "" if run[0] == quoted_by else quoted_by
        elif (span := _EXPRESSION.match(text, run.start())) and (span["code"] or not span["closed"]):
            position = span.end()
            yield span
        elif run[0] != "`" and last[run[0]] is not run:  # a single one may close a span from the line above
            quoted_by = run[0]


def _is_garbled(text: str) -> bool:
    """Whether it has what was meant as an expression, but would be printed as it stands."""
    return "`{" in text and any(
        not opening["brace"] if opening["word"] == "python" else nearest(opening["word"], ["python"], 0.8)
        for opening in _OPENING.finditer(text)
    )


class InlineValues:
    def __init__(self, pieces: list[Piece], items: dict[str, Item], verifier: Verifier) -> None:
        self._verifier = verifier
        self._values: dict[tuple[int, str], str] = {}
        for line in _prose_lines(pieces if items else []):  # on another page it may be some other tool's
            if _is_garbled(line.text):
                verifier.problems.add(line.number, "cannot read this expression. Write `{python cell-id} expression`.")
        groups: dict[tuple[str, ...], list[_Expression]] = defaultdict(list)
        is_notebook = any(item.notebook for item in items.values())
        cells = [cell for cell in state_cells(items.values()) if cell.kind != "setup" and not cell.slow]
        spans = ((line.number, span) for line in _prose_lines(pieces) for span in _spans(line.text))
        for count, (number, span) in enumerate(spans, 1):
            if count > MAX_EXPRESSIONS:
                verifier.problems.add(number, f"a page holds at most {MAX_EXPRESSIONS} expressions. Split it.")
                return
            if span["closed"] and is_notebook:
                last = [cell.id for cell in cells if cell.end < number][-1:]
                groups[tuple(last)].append(_Expression(number, span[0], span["code"]))
            elif span["closed"]:
                groups[tuple(names(span["needs"]))].append(_Expression(number, span[0], span["code"]))
            else:
                verifier.problems.add(number, "this expression does not end on its line. Keep it on one, in backticks.")
        usable = {name: item for name, item in items.items() if item.language == "python" and not item.slow}
        for wanted, expressions in groups.items():  # one run serves all that need the same cells
            if unknown := next((name for name in wanted if name not in usable), None):
                for expression in expressions:
                    message = f"no cell `{unknown}` is run by the build. {suggestion(unknown, usable)}"
                    verifier.problems.add(expression.line, message)
            else:
                chain = needs.chain(list(wanted), items)
                # A broken cell above may be what it lacks.
                if not (
                    is_notebook and any(item.broken and item.end < expressions[-1].line for item in items.values())
                ):
                    self._evaluate(Item("inline", "", 0, 0, "", chain=chain, notebook=is_notebook), expressions)

    def _evaluate(self, item: Item, expressions: list[_Expression]) -> None:
        while expressions and not any(link.broken for link in item.chain):
            codes = [expression.code for expression in expressions]
            *_, done = self._verifier.ask("evaluate", item, "", expressions=codes)
            if (
                "values" not in done and len(expressions) > 1
            ):  # one of them never ended, and only a run each tells which
                for expression in expressions:
                    self._evaluate(item, [expression])
                return
            values = done.get("values", [])
            for expression, value in zip(expressions, values, strict=False):
                if len(value) > MAX_VALUE:
                    fix = "Show it in a `run` cell."
                    self._verifier.problems.add(expression.line, f"this value has over {MAX_VALUE} characters. {fix}")
                else:
                    self._values[expression.line, expression.written] = value
            if done["status"] != "ok":
                failed, fix = expressions[len(values)], "Fix it, or name the cells it needs: `{python cell-id} ...`."
                self._verifier.ended_well(replace(item), Code(failed.line, ""), done, failed.written, fix)
            expressions = expressions[len(values) + 1 :]

    def filled(self, number: int, text: str) -> str:
        parts, position = [], 0
        for span in _spans(text):
            if (value := self._values.get((number, span[0]))) is not None:
                # As character references, a value is never taken for Markdown or HTML.
                safe = _MARKDOWN.sub(lambda mark: f"&#{ord(mark[0])};", " ".join(value.split()))
                parts += [text[position : span.start()], safe]
                position = span.end()
        return "".join([*parts, text[position:]])

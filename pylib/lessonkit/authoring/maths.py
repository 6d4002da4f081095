"""Finds `$formulas$` and `$$formulas$$` in prose and in feedback, and tells them from prices and shell variables."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from html import unescape
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import InlineProcessor

from lessonkit.authoring.mathml import FormulaError, typeset
from lessonkit.authoring.model import Item
from lessonkit.runner.markup import to_html
from lessonkit.runner.protocol import Node, clipped, node

Report = Callable[[str, str], None]  # the formula as it was written, and what is wrong
LONG_FORMULA = 30  # characters; a longer one may not fit a phone's line

_BODY = r"(?:\\.|[^$\\\x02`]){1,5001}?"  # \x02 stands for a code span that Markdown has taken out
_FORMULA = re.compile(
    rf"(?m:^[ \t]*\$\$(?P<alone>(?=\s*[^\s$]){_BODY})\$\$[ \t]*$)"
    rf"|(?<![A-Za-z0-9\\$])(?P<marks>\$\$?)(?![\s$/)\]}},.;:?\"'])(?P<tex>{_BODY})(?<![\s(\"])(?P=marks)"
    r"(?:(?![A-Za-z0-9_${])|(?=(?:th|s)\b))",
    re.DOTALL,
)
_BLOCK = re.compile(r"\s*\$\$((?:\\.|[^$\\])+)\$\$\s*", re.DOTALL)
_PRICE = re.compile(r"\d[\d.,]*[kKM]?[,;:]? +\(?[^\W\d_]{2,}\b(?![(_^])")  # $5 or 4$
_IN_ADDRESS = re.compile(r"(?:\]\([^\s)]*|://[^\s)>\"]*|=\"[^\s\"]*)$")
_CHARACTER_REFERENCE = re.compile(r"&#\d+;")  # how an inline value arrives


def _is_formula(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 300) : found.start()]
    return bool(found["alone"]) or not (_PRICE.match(found["tex"]) or _IN_ADDRESS.search(before))


def _formulas(text: str) -> Iterator[re.Match[str]]:
    """In a plain sentence, where backticks mark code."""
    return (found for part in text.split("`")[::2] for found in _FORMULA.finditer(part) if _is_formula(found))


def is_one_formula(text: str) -> bool:
    found = _FORMULA.match(text)
    return bool(found and found.end() == len(text) and _is_formula(found))


def without_formulas(text: str) -> list[str]:
    written = "|".join(re.escape(found[0]) for found in _formulas(text))
    return re.split(written, text) if written else [text]


def _typeset(written: str, report: Report) -> Node:
    written = written.strip()
    display = written.startswith("$$")
    tex = written[2:-2] if display else written[1:-1]
    tex = _CHARACTER_REFERENCE.sub(lambda found: re.sub(r"[%$#]", r"\\\g<0>", unescape(found[0])), tex).strip(" \n")
    try:
        math = typeset(tex, display)
    except FormulaError as error:
        shown = clipped(" ".join(written.split()), 80)
        report(written, f"cannot typeset `{shown}`: {error}. Fix it or, for a plain dollar sign, write `\\$`.")
        return node("code", "", written)
    if display:  # it can scroll, so a keyboard must reach it
        return node("span", "lesson-formula lesson-display", math, tabindex=0, data_search_exclude="")
    return node("span", "lesson-formula", math) if len(tex) > LONG_FORMULA else math


class _Inline(InlineProcessor):
    def __init__(self, md: Markdown, report: Report) -> None:
        super().__init__(r"\$", md)
        self.report = report

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str | None, int | None, int | None]:  # type: ignore[override]
        found = _FORMULA.match(data, m.start())
        if not found or not _is_formula(found):
            return None, None, None
        return self.md.htmlStash.store(to_html(_typeset(found[0], self.report))), *found.span()


class _Block(BlockProcessor):
    """A formula that is a paragraph to itself, in which no line is to be read as a heading, quote or table."""

    def __init__(self, md: Markdown, report: Report) -> None:
        super().__init__(md.parser)
        self.report = report

    def test(self, parent: Element, block: str) -> bool:
        return block.startswith("$$") and bool(_BLOCK.fullmatch(block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        SubElement(parent, "p").text = self.parser.md.htmlStash.store(to_html(_typeset(blocks.pop(0), self.report)))


def has_its_own(md: Markdown) -> bool:
    """Whether the site has another extension for formulas."""
    modules = (type(processor).__module__ for processor in [*md.inlinePatterns, *md.parser.blockprocessors])
    return any(re.search("math|katex|arithmatex", module) for module in modules)


def register(md: Markdown, report: Report) -> None:
    md.ESCAPED_CHARS = [*md.ESCAPED_CHARS, "$"]
    md.inlinePatterns.register(_Inline(md, report), "lessonkit-maths", 189)  # after code spans, before escapes
    md.parser.blockprocessors.register(_Block(md, report), "lessonkit-maths", 79)


def _messages(item: Item) -> Iterator[str]:
    yield from (mistake.says for mistake in item.mistakes)
    if item.check and "$" in item.check.text:
        with suppress(SyntaxError):  # reported when the check is run
            messages = (part.msg for part in ast.walk(ast.parse(item.check.text)) if isinstance(part, ast.Assert))
            for part in (part for message in messages if message for part in ast.walk(message)):
                if isinstance(part, ast.Constant) and isinstance(part.value, str):
                    yield part.value


def in_feedback(item: Item, report: Report) -> dict[str, str]:
    """Feedback is put together in the browser, which has no typesetter. It gets the HTML for each formula's text."""
    messages = [message for message in _messages(item) if "$" in message]
    escaped = {"\\$": "$"} if any("\\$" in message for message in messages) else {}
    return escaped | {found[0]: to_html(_typeset(found[0], report)) for text in messages for found in _formulas(text)}

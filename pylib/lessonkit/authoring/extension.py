"""The Python-Markdown extension: reads and verifies a page's lesson, and puts HTML in place of its source."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from lessonkit.authoring import front_matter, maths, needs, translation
from lessonkit.authoring.frame import Frame
from lessonkit.authoring.inline import InlineValues
from lessonkit.authoring.item_parser import ItemParser
from lessonkit.authoring.library_source import ModuleReader
from lessonkit.authoring.model import Item
from lessonkit.authoring.notebook_page import is_notebook, verify_notebook
from lessonkit.authoring.pieces import Fence, Line, Piece, is_lesson
from lessonkit.authoring.problems import Problem, Problems
from lessonkit.authoring.source_map import SNIPPET_MARK, Place, source_map
from lessonkit.authoring.syntax import Scanner, split_lines
from lessonkit.authoring.verifier import Runner, Verifier
from lessonkit.authoring.verify import verify_page
from lessonkit.authoring.words import Words
from lessonkit.kinds import kind_named

_TOKEN = "lessonkit9f3ahtml"


@dataclass
class Lesson:
    """One page. The extension is given the first fields and fills in the rest."""

    file: str
    saved: str  # the file's whole text, for line numbers
    lang: str
    catalogue: Mapping[str, str]
    run: Runner
    read_module: ModuleReader
    seconds: float
    at_once: int = 1  # how many requests `run` may be given at a time
    maths: bool = True  # false on a site that typesets formulas in its own way
    solutions: bool = True  # whether an exercise has a Solution button, unless it says otherwise
    original: tuple[str, str] | None = None  # for a translation: the original's name and text
    link: Callable[[str], str] | None = None  # and where its links should lead

    items: list[Item] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    source_map: list[Place] = field(default_factory=list)

    @property
    def lacks_its_code(self) -> bool:
        """As a translation does, read without its original."""
        empty = [not item.code.text for item in self.items if kind_named(item.kind).has_code]
        return 2 * sum(empty) > len(empty)

    def locate(self, problems: Problems) -> list[Problem]:
        return problems.located(self.file, self.source_map)


def _pasted(md: Markdown, lines: list[str]) -> list[str]:
    """With the snippets in place, on a site that uses them."""
    if "snippet" not in md.preprocessors or not any(SNIPPET_MARK in line for line in lines):
        return lines
    return md.preprocessors["snippet"].run(list(lines))


def _report_formula(md: Markdown, lesson: Lesson, written: str, message: str) -> None:
    """Markdown has lost the line by now, so the formula is sought by as much of its beginning as is in the file."""
    saved = split_lines(lesson.saved)
    lines, problems = _pasted(md, saved), Problems()
    text = "\n".join(line.strip(" >") for line in lines)
    wanted = "\n".join(line.strip() for line in written[:200].split("\n"))
    start = next((at for end in range(len(wanted), 0, -1) if (at := text.find(wanted[:end])) >= 0), 0)
    problems.add(text.count("\n", 0, start), message)
    located = problems.located(lesson.file, source_map(saved, lines, partial(_pasted, md)))
    lesson.problems = sorted({*lesson.problems, *located})


def _scan(md: Markdown, lines: list[str], problems: Problems) -> list[Piece]:
    processors: Any = md.parser.blockprocessors
    return Scanner(lines, processors["blocks"].blocks if "blocks" in processors else (), problems).page()


def has_lesson(md: Markdown, text: str) -> bool:
    return any(map(is_lesson, _scan(md, _pasted(md, split_lines(text)), Problems())))


def register(md: Markdown, next_lesson: Callable[[], Lesson | None], typeset: bool, fences: bool = True) -> None:
    """Teach `md` the syntax of lessons. Each conversion asks `next_lesson` what it is converting."""
    # Only superfences finds a listing in an indented exercise.
    if fences and not _has_superfences(md):
        md.registerExtensions(["pymdownx.superfences"], {})
    reader = _ReadLesson(md, next_lesson, typeset and not maths.has_its_own(md))
    if reader.typeset:
        maths.register(md, lambda written, message: _report_formula(md, reader.lesson, written, message))
    # After snippets are pasted in (32), and before any fence is formatted (31 and 25).
    md.preprocessors.register(reader, "lessonkit", 31.5)
    # Markdown's own placeholders do not survive its whitespace clean-up (30).
    md.preprocessors.register(_StashHtml(md, reader.html), "lessonkit-stash", 29)


def _has_superfences(md: Markdown) -> bool:
    return any(hasattr(extension, "superfences") for extension in md.registeredExtensions)


def register_page(md: Markdown, lesson: Lesson, copies: bool = False) -> None:
    """For one conversion, which fills in `lesson`. With `copies`, for any number, which leave it as it is."""
    waiting = [lesson]

    def next_lesson() -> Lesson | None:
        if copies:
            return replace(lesson, items=[], problems=[])
        return waiting.pop() if waiting else None

    # A site without superfences keeps its ordinary pages as they are.
    register(md, next_lesson, lesson.maths, fences=not _has_superfences(md) and has_lesson(md, lesson.saved))
    if lesson.link:  # after attr_list (8), and before MkDocs turns file names into addresses (0)
        md.treeprocessors.register(_LeadLinks(md, lesson.link), "lessonkit-links", 0.5)


class LessonExtension(Extension):
    """List it last, and set `lesson` before converting a page. That is used up, so other conversions are left alone."""

    def __init__(self) -> None:
        super().__init__()
        self.lesson: Lesson | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        lesson, self.lesson = self.lesson, None
        if lesson:
            register_page(md, lesson)


class _ReadLesson(Preprocessor):
    def __init__(self, md: Markdown, next_lesson: Callable[[], Lesson | None], typeset: bool) -> None:
        super().__init__(md)
        self.next_lesson, self.typeset = next_lesson, typeset
        self.html: list[str] = []

    def run(self, lines: list[str]) -> list[str]:
        if (lesson := self.next_lesson()) is None:
            return lines
        self.lesson = lesson
        # Lines that are no part of the lesson go on as they came, tabs and all.
        raw, problems = split_lines("\n".join(lines)), Problems()
        pieces = _scan(self.md, raw, problems)
        lesson.items = self._read(lesson, pieces, problems)
        for exercise in (item for item in lesson.items if kind_named(item.kind).is_exercise):
            exercise.options.setdefault("solution", "shown" if lesson.solutions else "hidden")
        items = {item.id: item for item in lesson.items}
        verifier = Verifier(lesson.run, lesson.lang, lesson.seconds, problems, lesson.items)
        if is_notebook(lesson.original[1] if lesson.original else lesson.saved):
            verify_notebook(verifier, lesson.items)
        else:
            needs.resolve(items, problems)
            verify_page(verifier, lesson.items, lesson.at_once)
        values = InlineValues(pieces, items, verifier)
        if lesson.items or problems.found:
            lesson.source_map = source_map(split_lines(lesson.saved), raw, lambda marks: _pasted(self.md, marks))
        if lesson.items or lesson.original:  # any other page's front matter is none of our business
            keys = ("progress", "words") if lesson.original else ("progress",)
            lesson.problems += [Problem(lesson.file, *fault) for fault in front_matter.faults(lesson.saved, keys)]
        lesson.problems = sorted(lesson.problems + lesson.locate(problems))

        starts, page = {item.line: item for item in lesson.items}, []
        for piece in pieces:
            if isinstance(piece, Line):
                page.append(values.filled(piece.number, raw[piece.number]))
            elif isinstance(piece, Fence) and not piece.role:
                page += raw[piece.line : piece.end + 1]
            elif (item := starts.get(piece.line)) and not item.broken:
                page += [item.indent + line for line in self._render(item, lesson, values)]
                if "".join(raw[item.end + 1 : item.end + 2]).strip(" >"):  # a quote must not end in a blank line
                    page.append(item.indent)
        return page

    def _read(self, lesson: Lesson, pieces: list[Piece], problems: Problems) -> list[Item]:
        parser = ItemParser(problems, lesson.read_module)
        if lesson.original is None:
            return parser.items(pieces)
        name, text = lesson.original
        elsewhere = Problems()  # the original's page reports its own
        original = _scan(self.md, _pasted(self.md, split_lines(text)), elsewhere)
        translation.borrow_code(pieces, original, name, problems)
        items = parser.items(pieces)
        translation.compare_quizzes(items, ItemParser(elsewhere, lesson.read_module).items(original), problems)
        words = Words(lesson.saved)
        for item in items:
            kind_named(item.kind).translate(item, words)
        words.report_unused()
        lesson.problems += [Problem(lesson.file, *fault) for fault in words.faults]
        return items

    def _render(self, item: Item, lesson: Lesson, values: InlineValues) -> list[str]:
        lines, frame = [], Frame(item, lesson.catalogue)
        if self.typeset and (formulas := maths.in_feedback(item, partial(_report_formula, self.md, lesson))):
            frame.secret["formulas"] = formulas
        for piece in frame.pieces(kind_named(item.kind).render(frame)):
            lines.append("")
            if isinstance(piece, str):
                lines.append(f"{_TOKEN}{len(self.html)}")
                self.html.append(piece)
            else:
                lines += [values.filled(*line) for line in piece]
        return lines


class _StashHtml(Preprocessor):
    def __init__(self, md: Markdown, html: list[str]) -> None:
        super().__init__(md)
        self.html = html

    def run(self, lines: list[str]) -> list[str]:
        def stash(token: re.Match[str]) -> str:
            return self.md.htmlStash.store(self.html[int(token[1])])

        return [re.sub(rf"{_TOKEN}(\d+)$", stash, line) if _TOKEN in line else line for line in lines]


class _LeadLinks(Treeprocessor):
    def __init__(self, md: Markdown, lead: Callable[[str], str]) -> None:
        super().__init__(md)
        self.lead = lead

    def run(self, root: Element) -> None:
        for link in root.iter("a"):
            if "href" in link.attrib and "hreflang" not in link.attrib:  # else the author has chosen the language
                link.set("href", self.lead(link.attrib["href"]))

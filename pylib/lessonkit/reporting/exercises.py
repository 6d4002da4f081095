"""The exercises that a report covers, in reading order."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lessonkit.authoring.extension import Lesson
from lessonkit.authoring.grader import Grader
from lessonkit.authoring.model import Item
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.verifier import Runner, Verifier
from lessonkit.cell_index import CellIndex
from lessonkit.kinds import exercise, kind_named
from lessonkit.kinds.program import Program
from lessonkit.pages import COURSE_FILE, Site, SitePage
from lessonkit.reporting.equivalence import NormalForm
from lessonkit.runner.grading import names
from lessonkit.runner.protocol import Event

UNLIKELY_BY_CHANCE = 3  # so many lines of one's own do not equal the solution's, to the letter


class Version(NamedTuple):
    """An exercise in one language."""

    item: Item
    lesson: Lesson

    @property
    def programs(self) -> list[str]:
        """All of the author's code that an answer can meet."""
        own = (code.text for code in (self.item.code, self.item.solution, self.item.check, self.item.oracle) if code)
        return [*own, *(link.cell["code"] for link in self.item.chain)]


@dataclass(eq=False)
class Exercise:
    key: str  # what its work is saved under
    page: SitePage
    versions: list[Version]  # the original, and each translation whose code differs
    options: list[str]
    phrases: dict[str, str]

    @property
    def item(self) -> Item:
        return self.versions[0].item

    @property
    def title(self) -> str:
        return self.item.title.replace("`", "") or self.item.id

    @property
    def kind(self) -> exercise.Exercise:
        kind = kind_named(self.item.kind)
        assert isinstance(kind, exercise.Exercise)
        return kind

    @property
    def is_program(self) -> bool:
        return isinstance(self.kind, Program)

    @property
    def right_answer(self) -> str:
        """Only of an exercise whose answers Python grades."""
        return self.item.solution.text if self.item.solution else str(self.item.found["expected"])

    @cached_property
    def authors_words(self) -> frozenset[str]:
        return frozenset(names.words(*(program for version in self.versions for program in version.programs)))

    @cached_property
    def normal_form(self) -> NormalForm:
        starter = self.kind.starter(self.item) if isinstance(self.kind, Program) else ""
        return NormalForm(self.authors_words, starter)

    def is_verbatim_solution(self, answer: str) -> bool:
        """Where the learner writes so much that this can hardly be chance."""
        if answer.strip() != self.item.cell["code"].strip() or not isinstance(kind := self.kind, Program):
            return False
        return kind.name == "code" and len(kind.written_lines(self.item)) >= UNLIKELY_BY_CHANCE

    def grade(self, answer: str, run: Runner, version: int = 0, loop_seconds: float = 0) -> Event:
        """With `loop_seconds` a program is graded as a mutant is: its loops are ended then, and it gets no feedback."""
        item, lesson = self.versions[version]
        verifier = Verifier(run, lesson.lang, lesson.seconds, Problems(), lesson.items)
        if loop_seconds:
            return Grader(item, verifier, item.found["key"] | {"seconds": loop_seconds}).grade(answer)
        return self.kind.grade(item, verifier, answer)

    def for_reader(self) -> dict[str, Any]:
        """See `Exercise` in web/progress/submission.ts."""
        return {
            "version": self.item.version,
            "options": self.options,
            "labels": self.kind.choices(self.item),
            "phrases": self.phrases,
            "controls": [self.kind.controls(version.item) for version in self.versions],
        }


def _versions(item: Item, page: SitePage, site: Site) -> Iterator[Version]:
    translations = (other.lesson for other in site.pages.values() if other.key == page.key and other is not page)
    versions = [Version(twin, lesson) for lesson in translations for twin in lesson.items if twin.id == item.id]
    without_comments, seen = NormalForm(), set()
    for version in [Version(item, page.lesson), *versions]:
        if (code := tuple(map(without_comments, version.programs if versions else ()))) not in seen:
            seen.add(code)
            yield version


def exercises_of(site: Site, site_dir: Path, cells: CellIndex) -> list[Exercise]:
    """Those that count in the course map."""
    listed = json.loads((site_dir / COURSE_FILE).read_bytes())["pages"]
    originals = {page.key: page for page in site.pages.values() if not page.lesson.original}
    uncounted = {page["lesson"] for page in listed if not page["progress"] or not page["exercises"]}
    exercises = []
    for key in dict.fromkeys(page["lesson"] for page in listed if page["lesson"] in originals.keys() - uncounted):
        page = originals[key]
        settings = cells.page_settings(key, page.lesson)
        for item in (item for item in page.lesson.items if kind_named(item.kind).is_exercise):
            options, versions = settings["cells"][item.id].get("options", []), list(_versions(item, page, site))
            exercises.append(Exercise(f"{key}#{item.id}", page, versions, options, settings["phrases"]))
    return exercises

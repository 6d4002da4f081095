from textwrap import dedent
from typing import NamedTuple

import markdown
import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from mkdocs.utils import meta

from lessonkit import catalogues
from lessonkit.authoring.extension import Lesson, LessonExtension
from lessonkit.toolchain.course import Course
from lessonkit.toolchain.results import Results

HELPER = '''\
# How many there are.
COUNT = 3


def double(x):
    """Twice as much."""
    return 2 * x
'''


class Page(NamedTuple):
    html: str
    lesson: Lesson

    @property
    def problems(self):
        return [(problem.line, problem.message) for problem in self.lesson.problems]

    def __getitem__(self, id):
        return next(item for item in self.lesson.items if item.id == id)

    def assert_refused_as_marked(self, *messages):
        """One problem on each line that the source marks with ⚠, in order, each containing its message."""
        marked = [number for number, line in enumerate(self.lesson.marked.split("\n"), 1) if "⚠" in line]
        assert [line for line, _ in self.problems] == marked, self.problems
        for (_, message), wanted in zip(self.problems, messages, strict=True):
            assert wanted in message


@pytest.fixture(scope="session")
def convert(tmp_path_factory):
    """Converts one page with the extension alone, on one warm Python that has the module `helper`."""
    helper = tmp_path_factory.mktemp("modules") / "helper.py"
    helper.write_text(HELPER)
    english, results = catalogues.built_in()["en"], Results()
    course = Course([helper], [], [], {"en": english})
    results.use(course)

    def converted(text, extensions=(), configs=None, original=None, run=results.run):
        marked = dedent(text)
        saved = marked.replace("⚠", "")
        extension = LessonExtension()
        extension.lesson = lesson = Lesson("a.md", saved, "en", english, run, course.module_source, 60, at_once=2)
        lesson.marked, lesson.original = marked, None if original is None else ("original.md", original)
        converter = markdown.Markdown(
            extensions=["fenced_code", *extensions, extension], extension_configs=configs or {}
        )
        return Page(converter.convert(meta.get_data(saved)[0]), lesson)

    yield converted
    results.close()


@pytest.fixture
def failed_build():
    """The lines of the error with which a course's build ends."""

    def report(folder):
        with pytest.raises(Abort) as stopped:
            build(load_config(str(folder / "mkdocs.yml")))
        return str(stopped.value.__context__).split("\n")

    return report

"""What each page offers for download: the files that the build writes for that, and the button at its foot."""

import json
from pathlib import Path

from lessonkit.export.notebook import notebook
from lessonkit.export.preamble import preamble
from lessonkit.pages import ASSETS, SitePage
from lessonkit.runner.markup import to_html
from lessonkit.runner.protocol import node
from lessonkit.toolchain import cache
from lessonkit.toolchain.course import Course
from lessonkit.toolchain.memo import remembered


class Downloads:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._preambles: dict[str, str] = {}
        self._files: dict[str, bytes] = {}

    def _asset(self, content: object) -> str:
        text = json.dumps(content, ensure_ascii=False).encode()
        name = f"{cache.digest(text)}.json"
        self._files[name] = text
        return name

    def panel(self, page: SitePage, html: str) -> str:
        """What goes below a page's content. Only a lesson gets a button, but any page's cells need the preamble."""
        lesson, say = page.lesson, page.lesson.catalogue
        if not lesson.items:
            return ""
        if lesson.lang not in self._preambles:
            self._preambles[lesson.lang] = self._asset(preamble(self._course, ASSETS, lesson.lang, say))
        panel = node(
            "lesson-aside", "lesson-panel", data_lesson_preamble=self._preambles[lesson.lang], data_search_exclude=""
        )
        if page.progress and not lesson.problems:
            made = remembered(f"notebook {page.url}", f"{say}{html}", lambda: notebook(lesson, page.url, html))
            name = self._asset(made)
            button = node("button", "", say["page.notebook"], type="button", disabled="", data_lesson_notebook=name)
            about = say["page.notebook_with_packages" if self._course.requirements else "page.notebook_about"]
            panel.append(node("div", "lesson-notebook", button, node("p", "", about, role="status")))
        return to_html(panel)

    def write(self, site_dir: Path) -> None:
        for name, content in self._files.items():
            (site_dir / ASSETS / name).write_bytes(content)

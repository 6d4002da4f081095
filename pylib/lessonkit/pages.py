"""What a built site gets besides its lessons' HTML: the engine's files, and each page's settings for the scripts."""

import ast
import json
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from html import escape
from pathlib import Path

from lessonkit import shelf
from lessonkit.authoring import front_matter
from lessonkit.authoring.extension import Lesson
from lessonkit.authoring.model import GRADING_SEED
from lessonkit.authoring.notebook_page import state_cells
from lessonkit.authoring.problems import Problem
from lessonkit.cell_index import CellIndex
from lessonkit.kinds import kind_named
from lessonkit.runner.grading import names
from lessonkit.runner.markup import to_html
from lessonkit.runner.protocol import node
from lessonkit.toolchain import cache, licences, packs, web
from lessonkit.toolchain.course import Course

ASSETS = "assets/lessonkit"
SERVICE_WORKER = "lessonkit-offline.js"  # it serves only what is below its own folder, so it lives at the top
COURSE_FILE = f"{ASSETS}/course.json"
CELLS_FILE = f"{ASSETS}/cells.json"
# JavaScript's \w knows only English letters.
_SHELF_LIMITS = {"bytes": shelf.MAX_BYTES, "name": "^" + shelf.NAME.replace(r"\w", r"\p{L}\p{N}_") + "$"}
_BOOTSTRAP = web.inline("bootstrap.js")
# Why a page may be unable to run code. bootstrap.js and the style sheet show the one that applies.
_CAUSES = ("too_old", "local_file", "sandboxed", "scripts_missing", "no_javascript")


@dataclass
class SitePage:
    key: str  # what progress is saved under: the original's file name, without .md
    url: str
    lesson: Lesson
    title: str = ""
    progress: bool = True  # false for a page whose exercises are only examples
    search_index: str = ""  # each language has its own
    opened: set[str] = field(default_factory=set)  # the course files that its code touched at build time

    @property
    def exercises(self) -> list[str]:
        return [item.id for item in self.lesson.items if kind_named(item.kind).is_exercise]


@lru_cache(maxsize=4096)
def _imports(code: str) -> list[str]:
    found = ["numpy.random"] if "np.random" in code else []
    with suppress(SyntaxError):
        for statement in ast.parse(code).body if "import" in code else []:
            if isinstance(statement, ast.Import):
                found += [alias.name for alias in statement.names]
            elif isinstance(statement, ast.ImportFrom):  # each name may be a submodule
                found += [f"{statement.module}.{alias.name}" for alias in statement.names]
    return found


def _notebook(lesson: Lesson) -> dict[str, object]:
    if not any(item.notebook for item in lesson.items):
        return {}
    return {"notebook": {"cells": [cell.id for cell in state_cells(lesson.items)], "seed": GRADING_SEED}}


def _relative(target: str, page_url: str) -> str:
    path = posixpath.relpath("/" + target, "/" + posixpath.dirname(page_url))
    return path + "/" if target.endswith("/") or not target else path


class Site:
    def __init__(self, course: Course) -> None:
        self.name = ""
        self.has_language_switcher = True
        self.course = course
        self.pages: dict[str, SitePage] = {}
        self._bundle = web.for_browser()
        self._scripts = f"{ASSETS}/{self._bundle.name}"
        self._build = cache.digest(self._bundle.name, course.launch["manifest"])
        main = (self._bundle / "main.js").read_text("utf-8")
        self._imported_by_main = sorted(set(re.findall(r'(?:from|import)\s*"\./([\w.-]+)"', main)))

    def add(self, name: str, page: SitePage) -> None:
        self.pages[name] = page
        vars(self).pop("_cells", None)

    @cached_property
    def _cells(self) -> CellIndex:
        """Only once all pages have been read."""
        return CellIndex((page.key, page.lesson) for page in self.pages.values())

    def clashes(self, page: SitePage) -> list[Problem]:
        """Two pages under one key would save over each other's work."""
        named = [name for name, _ in front_matter.entries(page.lesson.saved) if name.value == "lesson"]
        others = (other for other in self.pages.values() if other.lesson.file != page.lesson.file)
        rival = (
            named
            and not page.lesson.original
            and next((o for o in others if o.key == page.key and not o.lesson.original), None)
        )
        if not rival:
            return []
        message = (
            f"{rival.lesson.file} saves its work under `{page.key}` too. Remove `lesson:`: work follows its cells."
        )
        return [Problem(page.lesson.file, front_matter.line_of(named[0]), message)]

    def files(self) -> dict[str, Path]:
        """By their place in the site."""
        files = {f"{ASSETS}/{name}": packs.assets() / name for name in self.course.assets()}
        files |= {f"{self._scripts}/{path.name}": path for path in sorted(self._bundle.iterdir())}
        files["licences.txt"] = licences.file(
            {k: text for one in self.course.packages for k, text in one.licences.items()}
        )
        files[SERVICE_WORKER] = files.pop(f"{self._scripts}/service-worker.js")
        return files

    def head(self, page: SitePage) -> str:
        lesson = page.lesson
        runs = any(kind_named(item.kind).runs_in_browser for item in lesson.items)
        warm = [name for item in lesson.items if item.language == "python" for name in _imports(item.code.text)]
        data = [pack for pack in self.course.packs if pack not in self.course.code_packs]
        settings = {
            "build": self._build,
            "top": _relative("", page.url),
            "lang": lesson.lang,
            "lesson": page.key,
            "title": page.title,
            "course": self.name,
            **self._cells.page_settings(page.key, lesson),
            **_notebook(lesson),
            "search": page.search_index,
            "shelf": _SHELF_LIMITS,
            "python": self.course.launch,
            "warm": list(dict.fromkeys([*warm, "lessonkit.runner.grading.grade", "lessonkit.runner.errors"]))
            if runs
            else None,
            "data": [name for pack in data if pack["files"][0][0] in page.opened for name, _ in pack["chunks"]],
            "packages": self.course.package_assets(names.words(*(i.cell["code"] for i in lesson.items))),
            "words": {key[5:]: text for key, text in lesson.catalogue.items() if key.startswith("page.")},
        }
        scripts = escape(_relative(self._scripts, page.url))
        content = escape(json.dumps(settings, ensure_ascii=False), quote=False).replace("'", "&#39;")
        # The script is async, so that Python starts while the rest of the page is still being read.
        return (
            f"<meta name=\"lessonkit\" content='{content}'>"
            f'<script data-scripts="{scripts}/">{_BOOTSTRAP}</script>'
            f'<script type="module" async src="{scripts}/main.js"></script>'
        ) + "".join(f'<link rel="modulepreload" href="{scripts}/{name}">' for name in self._imported_by_main)

    @property
    def stylesheet(self) -> str:
        return f"{self._scripts}/lesson.css"

    def preface(self, page: SitePage) -> str:
        """What goes above a page's content. Problems get that far only under `mkdocs serve`."""
        lesson = page.lesson
        problems = [node("pre", "", str(problem)) for problem in lesson.problems]
        report = to_html(node("div", "lesson-problems", *problems, role="alert")) if problems else ""
        causes = [
            node("p", "lesson-unavailable", lesson.catalogue[f"page.{cause}"], data_cause=cause, data_search_exclude="")
            for cause in (_CAUSES if lesson.items else ())
        ]
        return report + "".join(map(to_html, causes)) + self._language_switcher(page)

    def _language_switcher(self, page: SitePage) -> str:
        versions = sorted((other for other in self.pages.values() if other.key == page.key), key=lambda p: len(p.url))
        if len(versions) < 2 or not self.has_language_switcher:
            return ""
        links = []
        for other in versions:
            lang, name = other.lesson.lang, other.lesson.catalogue["page.language"]
            # A target makes Material load the page whole, with its header in the new language.
            link = node("a", "", name, href=_relative(other.url, page.url), lang=lang, hreflang=lang, target="_self")
            link[1] |= {"aria-current": "page"} if other is page else {}
            links.append(link)
        label = page.lesson.catalogue["page.languages"]
        return to_html(node("nav", "lesson-languages", *links, aria_label=label, data_search_exclude=""))

    def write_course_file(self, site_dir: Path, order: Iterable[str]) -> None:
        """The pages in reading order with their exercises, and every file that saving for offline use must fetch."""
        pages = [self.pages[name] for name in dict.fromkeys([*order, *self.pages]) if name in self.pages]
        (site_dir / CELLS_FILE).write_text(json.dumps(self._cells.whole(self.name), ensure_ascii=False), "utf-8")
        sizes = {
            path.relative_to(site_dir).as_posix(): path.stat().st_size
            for path in sorted(site_dir.rglob("*"))
            if path.is_file() and not path.name.endswith((".map", ".xml.gz")) and not path.name.startswith(".")
        }
        data = set(self.course.assets()) - set(self.course.assets(with_data=False))
        lazy = {name for pack in self.course.packs if pack["when"] == "later" for name, _ in pack["chunks"]}
        lazy |= {name for package in self.course.packages for name in package.assets}
        course = {
            "name": self.name,
            "build": self._build,
            "edition": cache.digest_files(site_dir / name for name in sizes if not name.startswith(ASSETS)),
            "pages": [
                {"lesson": p.key, "lang": p.lesson.lang, "url": p.url, "title": p.title}
                | {"exercises": p.exercises, "graded": self._cells.graded(p.key), "progress": p.progress}
                for p in pages
            ],
            "start": [name for name in self.files() if name.rpartition("/")[2] not in lazy],
            "runtime": [CELLS_FILE, *(name for name in self.files() if name.rpartition("/")[2] not in data)],
            "files": {name: size for name, size in sizes.items() if "/lunr/" not in name or "/min/" in name},
        }
        (site_dir / COURSE_FILE).write_text(json.dumps(course, ensure_ascii=False), encoding="utf-8")

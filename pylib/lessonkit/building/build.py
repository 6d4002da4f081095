"""One build of a course. A site generator's adapter calls its methods in the order in which they stand here."""

import logging
import posixpath
import re
import shutil
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lessonkit import glossary
from lessonkit.authoring import front_matter
from lessonkit.authoring.elements import thinned
from lessonkit.authoring.extension import Lesson
from lessonkit.authoring.problems import Problem
from lessonkit.building.excerpts import with_previews
from lessonkit.building.search import MATERIALS_INDEX, SearchIndex
from lessonkit.building.settings import Settings
from lessonkit.building.sources import Source
from lessonkit.building.translations import Translations
from lessonkit.export.downloads import Downloads
from lessonkit.pages import Site, SitePage
from lessonkit.toolchain import cache, web
from lessonkit.toolchain.results import MAX_HOSTS, Results

NOTICEABLE_SECONDS = 2
_LINK = re.compile(r'(?:href|src)="([^"#?]*)')
_SEARCH_SCRIPT = web.inline("search.js")


class BuildFailed(Exception):
    pass


def report(problems: list[Problem]) -> str:
    count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
    return "\n".join([f"{count} in the course:", *map(str, problems)])


def without_instant_navigation(page: str) -> str:
    """For the 404 page. It has none of our scripts, and instant navigation would not run those of the next page."""
    return page.replace('"navigation.instant"', '""', 1)


class Build:
    def __init__(
        self,
        settings: Settings,
        results: Results,
        log: "logging.Logger | logging.LoggerAdapter[Any]",
        name: str = "",
        language: str = "en",
        scripts: Iterable[object] = (),
        serving: bool = False,
        search: SearchIndex = MATERIALS_INDEX,
    ) -> None:
        """`scripts` are the site's own. While `serving`, problems are shown in the pages and end nothing."""
        self.settings, self.language, self.serving = settings, language, serving
        self._results, self._log, self._search = results, log, search
        try:
            settings.load()
            self.site = Site(settings.course)
            self._engine_files = self.site.files()
            self._downloads = Downloads(settings.course)
            results.use(settings.course)
        except cache.ToolchainError as error:
            raise BuildFailed(str(error)) from error
        if settings.problems and not serving:  # the lessons' problems would only follow from these
            raise BuildFailed(report(settings.problems))
        self.site.name = name
        self.maths = settings.maths and not re.search("mathjax|katex", " ".join(map(str, scripts)), re.IGNORECASE)
        self.sources: dict[str, Source] = {}
        self.translations = Translations((), ())
        self.order: list[str] = []  # the pages of the menu
        self._contents: dict[str, str] = {}
        self._glossaries: list[str] = []
        self._causes: dict[str, Problem | None] = {}

    def add_sources(self, sources: Iterable[Source], find_translations: bool = True) -> None:
        self.sources = {source.name: source for source in sources}
        self.translations = Translations(self.sources, self.settings.catalogues if find_translations else ())
        self.site.has_language_switcher = find_translations
        if find_translations and (name := self.settings.glossary) and name not in self.sources:
            self.settings.refuse("glossary", f"`glossary` names `{name}`, which is no page. Give its path below docs/.")

    def add_page(self, name: str, source: Source, url: str, lang: str = "", original: Source | None = None) -> SitePage:
        """Convert it next, with its `lesson`. `lang` and `original` are for a site that finds translations itself."""
        catalogues, translation = self.settings.catalogues, self.translations.of.get(name)
        if translation:
            lang, original = translation.lang, self.sources[translation.original]
        lang = lang or self.language
        lang = next((known for known in (lang, lang.partition("-")[0]) if known in catalogues), "en")
        opened: set[str] = set()
        lesson = Lesson(
            file=source.file,
            saved=source.text,
            lang=lang,
            catalogue=catalogues[lang],
            run=partial(self._results.run, opened=opened),
            read_module=self.settings.course.module_source,
            seconds=self.settings.seconds,
            at_once=MAX_HOSTS,
            maths=self.maths,
            solutions=self.settings.solutions,
            original=original and (posixpath.basename(original.name), original.text),
            link=partial(self.translations.link, name) if translation else None,
        )
        first = original or source
        key = front_matter.text_of(first.text, "lesson") or first.name.removesuffix(".md")
        index = self._search.path_for(lang) if translation else self._search.path
        page = SitePage(key, url, lesson, search_index=index, opened=opened)
        self.site.add(name, page)
        self._glossaries += [name] if first.name == self.settings.glossary else []
        self._causes[name] = source.unreadable or first.unreadable
        self._page_begun = time.monotonic()
        return page

    def converted(self, name: str) -> None:
        if (seconds := time.monotonic() - self._page_begun) > NOTICEABLE_SECONDS:  # a first build is not silent
            self._log.info(f"Ran the code of {name} in {seconds:.0f} s")

    def verify(self, strict: bool = False) -> None:
        """Once all pages are converted, so that all problems are reported in one run."""
        problems = list(self.settings.problems)
        for name, page in self.site.pages.items():
            found = [*(self._root_cause(name, page.lesson) or page.lesson.problems), *self.site.clashes(page)]
            problems += found
            page.lesson = replace(page.lesson, problems=list(dict.fromkeys([*self.settings.problems, *found])))
        problems = list(dict.fromkeys(problems))
        if problems and not self.serving:
            raise BuildFailed(report(problems))
        if problems:  # a warning would end a strict server
            (self._log.info if strict else self._log.warning)(report(problems))

    def _root_cause(self, name: str, lesson: Lesson) -> list[Problem]:
        if lesson.problems and lesson.lacks_its_code and (reason := self.translations.near_miss(name)):
            return [Problem(lesson.file, 1, f"this looks like a translation, but {reason}")]
        return [cause] if (cause := self._causes[name]) else []

    def add_content(self, name: str, html: str, title: str, meta: Mapping[str, Any]) -> None:
        """`html` is the page's Markdown as the site generator has converted it."""
        page, self._contents[name] = self.site.pages[name], html
        page.title, page.progress = title, meta.get("progress") is not False

    def unlinked_data(self) -> set[Path]:
        """Data reaches learners in packs, so a plain copy of a data file is needed only where a page links to it."""
        data = set(self.settings.course.data.values())
        links = (link for html in self._contents.values() if data for link in _LINK.findall(html))
        linked = {posixpath.basename(unquote(unescape(link))) for link in links}
        return {path for path in data if path.name not in linked}

    def content(self, name: str, html: str) -> str:
        """What the theme is to show as the page's content. Only once all contents have been added."""
        page, linked = self.site.pages[name], html
        for other in self._glossaries:
            if other in self._contents and (theirs := self.site.pages[other]).lesson.lang == page.lesson.lang:
                linked = glossary.with_links(html, page, theirs, self._contents[other])
        return self.site.preface(page) + linked + self._downloads.panel(page, thinned(html))

    def document(self, name: str, html: str) -> str:
        """The theme's whole page, with our scripts."""
        page = self.site.pages[name]
        if translation := self.translations.of.get(name):
            html = re.sub(r'<html lang="[^"]*"', f'<html lang="{translation.lang}"', html, count=1)
        html = with_previews(html, page.lesson.catalogue["page.open_post"])
        # Above the stylesheets, which would hold up the script that starts Python.
        return html.replace("<title>", f"{self.site.head(page)}<script>{_SEARCH_SCRIPT}</script><title>", 1)

    def write_assets(self, site_dir: Path) -> None:
        """Last of all, since it lists the site's files for offline use."""
        for name, path in self._engine_files.items():
            (site_dir / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, site_dir / name)
        self._search.split_by_language(site_dir, self.site.pages.values())
        self._downloads.write(site_dir)
        self.site.write_course_file(site_dir, self.order)
        if self.serving:
            self._results.warm_up()
        cache.prune()

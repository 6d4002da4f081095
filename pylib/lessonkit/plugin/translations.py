"""Where translations live: `receipt.de.md` beside `receipt.md` becomes de/receipt/, among the other German pages."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from lessonkit.authoring.problems import nearest

_TRANSLATED = re.compile(r"(.+)\.([\w-]+)\.md")
_ALMOST_TRANSLATED = re.compile(r"(.+)(?:(\.)([A-Za-z]{2}(?:-\w+)?)|(?<!\.\w\w)[_-]([A-Za-z]{2}))\.md")


class Translation(NamedTuple):
    lang: str
    original: File


class Translations:
    def __init__(self, files: Files, languages: Collection[str]) -> None:
        self.of: dict[str, Translation] = {}
        self._files, self._languages = files, languages
        self._pages: dict[str, list[Page]] = {}
        for file in files.documentation_pages():
            name = _TRANSLATED.fullmatch(file.src_uri)
            if name and name[2] in languages and (original := files.get_file_from_path(f"{name[1]}.md")):
                self.of[file.src_uri] = Translation(name[2], original)
                self._move(file, name[2], original)

    def near_miss(self, source: str) -> str | None:
        """Why a page whose name looks like a translation's is none, with the mend."""
        folder, file_name = posixpath.split(source)
        name = _ALMOST_TRANSLATED.fullmatch(file_name)
        if not name or source in self.of:
            return None
        stem, dot, written = name[1], name[2], name[3] or name[4]
        beside = (posixpath.split(file.src_uri) for file in self._files.documentation_pages())
        originals = [other.removesuffix(".md") for at, other in beside if at == folder and other != file_name]
        lang = nearest(written, self._languages, cutoff=1)
        if lang and stem in originals:
            return f"it is not named like one. Call it {stem}.{lang}.md."
        if not dot:
            return None
        if lang:
            meant = nearest(stem, originals)
            return f"there is no {stem}.md beside it." + (f" Did you mean `{meant}`?" if meant else "")
        mend = f"Add `languages: {{{written}: {written}.json}}` to lessonkit's settings."
        return f"`{written}` has no catalogue. {mend}" if stem in originals else None

    @staticmethod
    def _move(file: File, lang: str, original: File) -> None:
        file.name, file.dest_uri = original.name, posixpath.join(lang, original.dest_uri)
        for derived in ("url", "abs_dest_path"):  # an earlier plugin may have asked for them
            vars(file).pop(derived, None)
        if file.inclusion in (InclusionLevel.INCLUDED, InclusionLevel.UNDEFINED):
            file.inclusion = InclusionLevel.NOT_IN_NAV

    def put_in_order(self, order: list[str], files: Files) -> None:
        """Each language's pages follow the order of their originals."""
        places = {name: place for place, name in enumerate(order)}
        for name in sorted(self.of, key=lambda name: places.get(self.of[name].original.src_uri, len(places))):
            file = files.get_file_from_path(name)
            if file and file.page and file.inclusion not in (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT):
                self._pages.setdefault(self.of[name].lang, []).append(file.page)

    def navigation(self, page: Page, whole: Navigation) -> Navigation:
        """The menu that this page shows. A translation also gets its previous and next page."""
        translation = self.of.get(page.file.src_uri)
        pages = self._pages.get(translation.lang, []) if translation else []
        if page not in pages:
            return whole
        place = pages.index(page)
        page.previous_page, page.next_page = [None, *pages][place], [*pages, None][place + 1]
        nav = Navigation(list(pages), pages)
        nav.homepage = pages[0]
        return nav

    def link(self, source: str, href: str) -> str:
        """The link, led to its target's translation into the language of the page `source` if there is one."""
        parts, lang = urlsplit(href), self.of[source].lang
        if parts.scheme or parts.netloc or not parts.path.endswith(".md"):
            return href
        path = f"{unquote(parts.path).removesuffix('.md')}.{lang}.md"
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), path)).lstrip("/")
        built = any(page.file.src_uri == target for page in self._pages.get(lang, []))
        return parts._replace(path=quote(path)).geturl() if built else href

"""A notebook's Markdown cells as a page's Markdown: read as Jupyter reads them, and written anew."""

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag
from markdown.extensions.toc import slugify
from markdown_it import MarkdownIt

from lessonkit.importing.config import Dialect
from lessonkit.importing.formulas import Formula, Formulas, prepared
from lessonkit.importing.latex import Macros
from lessonkit.importing.links import Links
from lessonkit.importing.markup import HEADINGS, Sanitiser, attribute
from lessonkit.importing.notebook import Cell
from lessonkit.importing.writer import Writer, listing

# Jupyter reads Markdown inside a box that opens on the line above it, where CommonMark wants a blank line between.
_BOX = re.compile(r"(?m)^(</?(?:div|center)\b[^<>\n]*>)[ \t]*\n(?=[^\s<])")
_SPACED_IMAGE = re.compile(r"(!\[[^\]\n]*\]\()((?:attachment:)?[^()<>\"\n]* [^()<>\"\n]*\.\w{3,4})\)")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """The sanitiser judges each address, and says what it leaves out."""
        return True


class Text(NamedTuple):
    cell: Cell
    soup: BeautifulSoup
    formulas: Formulas
    ready: list[Formula | None]


class Prose:
    """`read` each text in the page's order, then `link`, then `write` each."""

    def __init__(self, links: Links) -> None:
        self._links, self._macros = links, Macros()
        self._parser = _Parser("commonmark").enable(["table", "strikethrough"])
        self._texts: list[Text] = []

    def read(self, cell: Cell, source: str, is_html: bool = False) -> Text:
        formulas = Formulas(source)
        html = formulas.text
        if not is_html:
            has_code = "```" in html or "~~~" in html
            html = self._parser.render(html if has_code else _SPACED_IMAGE.sub(r"\1<\2>)", _BOX.sub(r"\1\n\n", html)))
        try:
            soup = Sanitiser(cell, formulas, self._links).sanitised(html)
            if any(sum(1 for _ in tag.parents) > 60 for tag in soup.find_all(True)):
                raise RecursionError
        except RecursionError:
            cell.note("Its HTML is nested too deeply, so it is shown as code.")
            return self.read(cell, listing(source))
        texts = (text for text in soup.find_all(string=formulas.placeholder) if not text.find_parent(["pre", "code"]))
        shown = {int(number) for text in texts for number in formulas.placeholder.findall(text)}
        ready = [prepared(f, self._macros, cell.note) if n in shown else None for n, f in enumerate(formulas.found)]
        if re.search(r"\\(?:eq)?ref\{", formulas.text):
            cell.note(r"Equations are not numbered, so `\ref` and `\eqref` stay as text.")
        self._texts.append(Text(cell, soup, formulas, ready))
        return self._texts[-1]

    def link(self) -> str:
        """Settle what concerns the whole page. Gives the title, if the notebook begins with a heading."""
        headings = [(text, tag) for text in self._texts for tag in text.soup.find_all(HEADINGS) if tag.contents]
        if any(tag.name == "h1" for _, tag in headings[1:]):  # the table of contents would end at the second
            for _, tag in headings[headings[0][1].name == "h1" :]:
                tag.name = f"h{min(6, int(tag.name[1]) + 1)}"
        self._lead_links(headings)
        first = [text.formulas.restored(tag.get_text()) for text, tag in headings[:1] if tag.name == "h1"]
        return " ".join("".join(first).replace("$", "").split())

    def _lead_links(self, headings: list[tuple[Text, Tag]]) -> None:
        """Jupyter names a heading by its text with hyphens, and Python-Markdown by a slug of it."""
        anchors = {attribute(tag, "id") for text in self._texts for tag in text.soup.select("[id]")}
        slugs = Counter(slugify(tag.get_text(), "-") for _, tag in headings)
        named = {_loosely(text.formulas.restored(tag.get_text())): (text, tag) for text, tag in reversed(headings)}
        links = [(text, link) for text in self._texts for link in text.soup.select('a[href^="#"]')]
        for text, link in links:
            wanted = unquote(attribute(link, "href")[1:])
            if wanted not in anchors and (found := named.get(_loosely(wanted))):
                owner, heading = found
                slug = slugify(heading.get_text(), "-")
                if slug and slugs[slug] == 1 and not owner.formulas.placeholder.search(heading.get_text()):
                    wanted = slug
                else:
                    wanted = heading["id"] = attribute(heading, "id") or f"to-{_loosely(wanted)}"
            elif wanted not in anchors:
                del link["href"]
                if wanted:
                    text.cell.note(f"The link to `#{wanted}` is left out: the notebook has no such heading.")
                continue
            link["href"] = f"#{quote(wanted)}"

    @staticmethod
    def write(text: Text, dialect: Dialect, above: list[str]) -> list[str]:
        """The blocks `above`, and then the text's."""
        return Writer(dialect, text.formulas, text.ready).blocks(list(text.soup.children), above=above)


def _loosely(heading: str) -> str:
    return re.sub(r"[\W_]+", "-", heading.lower()).strip("-")

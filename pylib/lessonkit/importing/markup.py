"""Reduces a Markdown cell's HTML to what a page may hold: no scripts, no styles, nothing from another origin."""

import re

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PreformattedString

from lessonkit.importing.formulas import Formulas
from lessonkit.importing.links import Links, is_remote
from lessonkit.importing.notebook import Cell
from lessonkit.runner.protocol import clipped

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
TABLE_PARTS = ("thead", "tbody", "tfoot", "tr", "th", "td", "caption")
BLOCKS = (*HEADINGS, "p", "div", "ul", "ol", "li", "blockquote", "pre", "hr", "table", "details", "dl")
_INLINE = ("a", "img", "br", "em", "strong", "code", "del", "span", "sub", "sup", "u", "kbd", "mark", "small", "abbr")
_KEPT = {*BLOCKS, *_INLINE, *TABLE_PARTS, "summary", "dt", "dd"}
_SAME_AS = {"i": "em", "cite": "em", "var": "em", "b": "strong", "tt": "code", "samp": "code", "s": "del", "ins": "u"}
_SAME_AS |= {"strike": "del", "font": "span", "big": "span", "q": "span", "label": "span", "nobr": "span"}
_SAME_AS |= dict.fromkeys(["center", "section", "article", "figure", "figcaption", "aside", "html", "body"], "div")
_SAME_AS |= dict.fromkeys(["header", "footer", "main", "nav", "address", "picture"], "div")
_EMBEDS = ("iframe", "video", "audio", "embed", "object")
_ACTIVE = ("script", "style", "link", "meta", "head", "form", "button", "input", "select", "textarea", "canvas", "math")
_COLOUR = re.compile(r"(?:^|;)\s*color\s*:\s*(#?\w+)\s*(?:;|$)")
_ALERT = re.compile(r"\balert(?:-(success|warning|danger))?\b(?!.*\balert-(?:success|warning|danger))")


def attribute(tag: Tag, name: str) -> str:
    return " ".join(tag.get_attribute_list(name)).strip() if tag.get(name) else ""


def _as_link(tag: Tag, address: str, text: str) -> None:
    inside_link = tag.find_parent("a") is not None
    tag.clear()
    tag.name, tag.attrs = ("span", {}) if inside_link else ("a", {"href": address})
    tag.can_be_empty_element = False
    tag.append(text)


class Sanitiser:
    def __init__(self, cell: Cell, formulas: Formulas, links: Links) -> None:
        self._cell, self._formulas, self._links = cell, formulas, links

    def sanitised(self, html: str) -> BeautifulSoup:
        soup = BeautifulSoup(html, "html.parser")
        for comment in [text for text in soup.descendants if isinstance(text, PreformattedString)]:
            comment.extract()
        for tag in soup.find_all(True):
            if not tag.decomposed:
                self._sanitise(tag)
        soup.smooth()
        return soup

    def _value(self, tag: Tag, name: str) -> str:
        return self._formulas.restored(attribute(tag, name))

    def _sanitise(self, tag: Tag) -> None:
        tag.name = _SAME_AS.get(tag.name, tag.name)
        if tag.name == "svg":
            drawing = (
                str(tag) if "xmlns" in tag.attrs else str(tag).replace(" ", ' xmlns="http://www.w3.org/2000/svg" ', 1)
            )
            kept = self._links.bundled("drawing", {"image/svg+xml": drawing.replace("viewbox=", "viewBox=")})
            tag.clear(decompose=True)
            tag.name, tag.attrs = "img", {"src": kept or "", "alt": ""}
        elif tag.name in _EMBEDS:
            address = self._value(tag.find("source") or tag, "src") or self._value(tag, "data")
            self._embed(tag, address, self._value(tag, "title") or address, f"`<{tag.name}>`")
        elif tag.name in _ACTIVE:
            self._cell.note(f"Its `<{tag.name}>` is left out.")
            tag.decompose()
        elif tag.name == "img":
            self._image(tag)
        elif tag.name in _KEPT:
            tag.attrs = {**self._attributes(tag)}
        else:  # such as <name> in a sentence, which Jupyter would swallow
            if tag.name not in ("col", "colgroup", "source", "wbr"):
                tag.insert_before(NavigableString(f"<{tag.name}>"))
            tag.unwrap()

    def _embed(self, tag: Tag, address: str, text: str, what: str) -> None:
        if is_remote(address):
            fix = "A page loads nothing from another site, so put a copy into docs/ to show it."
            self._cell.note(f"The {what} `{clipped(address, 100)}` has become a link. {fix}")
            tag.clear(decompose=True)
            _as_link(tag, self._links.link(address, self._cell) or "", text)
        else:
            self._cell.note(f"Its {what} is left out.")
            tag.decompose()

    def _image(self, tag: Tag) -> None:
        address, alt = self._value(tag, "src"), " ".join(self._value(tag, "alt").split())
        if is_remote(address):
            self._embed(tag, address, alt or address, "image")
        elif kept := self._links.image(address, self._cell):
            width = re.fullmatch(r"(\d+)(px|%)?", attribute(tag, "width")) or re.search(
                r"(?:^|[; ])width\s*:\s*(\d+)(px|%)", attribute(tag, "style")
            )
            tag.attrs = {"src": kept, "alt": alt} | ({"width": width[1] + (width[2] or "px")} if width else {})
        else:
            tag.replace_with(NavigableString(alt))

    def _attributes(self, tag: Tag) -> dict[str, str]:
        kept = {name: value for name in ("colspan", "rowspan", "start") if (value := attribute(tag, name)).isdecimal()}
        style, classes = attribute(tag, "style"), attribute(tag, "class")
        if anchor := self._value(tag, "id") or (tag.name == "a" and self._value(tag, "name")):
            kept["id"] = anchor
        if tag.name == "a" and (address := self._value(tag, "href")):
            kept["href"] = address if address.startswith("#") else self._links.link(address, self._cell) or ""
        if tag.name in ("a", "abbr") and (title := self._value(tag, "title")):
            kept["title"] = title
        if tag.name == "code" and classes.startswith("language-"):
            kept["class"] = classes
        if tag.name == "div" and (alert := _ALERT.search(classes)):
            kept["class"] = alert[1] or "note"
        if tag.name in ("th", "td") and (side := re.search(r"left|right|center", style or attribute(tag, "align"))):
            kept["align"] = side[0]
        colour = _COLOUR.search(f"{style};color:{attribute(tag, 'color')}") if tag.name == "span" else None
        # Black or white would vanish in one of the page's two colour schemes, and pure blue nearly so.
        if colour and not re.fullmatch("black|white|#0+|#f+", colour[1], re.IGNORECASE):
            kept["style"] = f"color: color-mix(in srgb, {colour[1]} 60%, currentcolor)"
        elif colour and re.fullmatch("white|#f+", colour[1], re.IGNORECASE):
            # White on white is how a notebook hides an answer until it is selected.
            kept |= {} if re.search("background|bgcolor", self._cell.source) else {"class": "lesson-spoiler"}
        return kept

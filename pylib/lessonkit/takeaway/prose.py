"""A page's HTML as plain Markdown.

Its source would not do: Jupyter knows no tabs, notes or snippets, and computed figures exist only in the HTML.
"""

import re
from collections.abc import Callable
from html.parser import HTMLParser
from urllib.parse import quote, urljoin
from xml.etree.ElementTree import Element, SubElement

_VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_BLOCKS = {"p", "div", "section", "details", "figure", "figcaption", "dl", "dt", "dd"}
_MARKS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~"}
_SPECIAL = re.compile(r"[\\`*_\[\]<$~]|&(?=#?\w+;)")


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("div")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        depths = [depth for depth, element in enumerate(self.open) if depth and element.tag == tag]
        if depths:
            del self.open[depths[-1] :]

    def handle_data(self, data: str) -> None:
        parent = self.open[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def parse(html: str) -> Element:
    parser = _Parser()
    parser.feed(html)
    parser.close()
    return parser.open[0]


def has_class(element: Element, name: str) -> bool:
    return name in element.get("class", "").split()


def _backticks(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def fenced(code: str, language: str = "") -> str:
    return f"{_backticks(code, 3)}{language}\n{code.rstrip()}\n{_backticks(code, 3)}"


def list_entry(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))


def _text(text: str | None) -> str:
    return _SPECIAL.sub(r"\\\g<0>", re.sub(r"[ \t\n]+", " ", text or ""))


class Prose:
    """`address` is the page's. `widget` gives the text that stands in for a cell or an exercise."""

    def __init__(self, address: str, widget: Callable[[Element], str]) -> None:
        self._address, self._widget = address, widget

    def inside(self, element: Element) -> str:
        blocks, line = [], _text(element.text)
        for child in element:
            block = self._block(child)
            if block is None:
                line += self._inline(child)
            else:
                blocks += [line.strip(), block]
                line = ""
            line += _text(child.tail)
        return "\n\n".join(filter(None, [*blocks, line.strip()]))

    def _block(self, element: Element) -> str | None:
        """None for what belongs in a line."""
        tag = element.tag
        if "data-lesson" in element.attrib:
            return self._widget(element)
        if tag == "pre":
            return fenced("".join(element.itertext()))
        if re.fullmatch("h[1-6]", tag):
            return f"{'#' * int(tag[1])} {self.inside(element)}"
        if tag in ("ul", "ol"):
            markers = ("- " if tag == "ul" else f"{number}. " for number in range(1, len(element) + 1))
            return "\n".join(map(list_entry, markers, map(self.inside, element)))
        if tag == "table":
            return self._table(element)
        if tag == "summary" or has_class(element, "admonition-title"):
            return f"**{self.inside(element)}**"
        if tag == "blockquote" or has_class(element, "admonition"):
            return "> " + self.inside(element).replace("\n", "\n> ")
        if has_class(element, "tabbed-set"):
            labels, tabs = element.findall("div/label"), element.findall("div/div")
            return "\n\n".join(f"**{self.inside(a)}**\n\n{self.inside(b)}" for a, b in zip(labels, tabs, strict=False))
        return self.inside(element) if tag in _BLOCKS else None

    def _table(self, table: Element) -> str:
        rows = [[" ".join(self.inside(cell).split()).replace("|", r"\|") for cell in row] for row in table.iter("tr")]
        rows[1:1] = [["---"] * len(row) for row in rows[:1]]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def link(self, text: str, target: str) -> str:
        return f"[{text}]({quote(urljoin(self._address, target), safe=':/?#&=%+@,;')})"

    def _inline(self, element: Element) -> str:
        tag = element.tag
        if tag in ("script", "style", "button") or has_class(element, "headerlink"):
            return ""
        if tag == "code":
            code = "".join(element.itertext())
            space = " " if "`" in code else ""
            return f"{_backticks(code, 1)}{space}{code}{space}{_backticks(code, 1)}"
        if tag == "img":
            return "!" + self.link(_text(element.get("alt")), element.get("src", ""))
        if tag == "svg":
            return _text(element.get("aria-label") or element.findtext("title"))
        if tag == "br":
            return "<br>"
        text = self.inside(element)
        if tag == "a" and text:
            return self.link(text, element.get("href", ""))
        if tag in ("sub", "sup", "kbd"):
            return f"<{tag}>{text}</{tag}>"
        return f"{_MARKS[tag]}{text}{_MARKS[tag]}" if tag in _MARKS and text else text

"""Writes HTML as Python-Markdown, which reads lists, escapes and raw HTML otherwise than Jupyter does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from bs4 import Tag
from bs4.element import NavigableString, PageElement
from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound

from lessonkit.authoring import roles
from lessonkit.authoring.mathml import typeset
from lessonkit.export.to_markdown import fenced
from lessonkit.importing.config import Dialect
from lessonkit.importing.formulas import Formula, Formulas
from lessonkit.importing.markup import BLOCKS, HEADINGS, TABLE_PARTS, attribute
from lessonkit.runner.markup import to_html

JOINER = "&#8288;"  # invisible, and keeps a formula's dollar sign apart from a letter
_SPECIAL = re.compile(r"[\\`*\[\]{]|(?<![^\W_])_|_(?![^\W_])|<|&(?=#?\w+;)|\$|~(?=~)|/(?=//)")
_REFERENCES = {"<": "&lt;", "&": "&amp;", "~": "&#126;", "/": "&#47;"}
_LINE_START = re.compile(r"^(?:[#>]|[-+](?= |$)|[-|: ]*-[-|: ]*$|=+ *$|id *:|\?\?\?|!!!|:(?= )|['´‘’]{3})", re.M)
_ADDRESS = re.compile(r"(https?://[^\s<>\"\\]*[\w/])")
_MARKS = {"em": "*", "strong": "**"}
_LIST = re.compile(r"(?:-|\d+\.) ")
# A block of the first kind would swallow one of the second, so a comment goes between them.
_JOINED = [(_LIST.pattern, rf"{_LIST.pattern}|    "), ("> ", "> "), ("!!! ", "    ")]
_SEPARATOR = "<!-- -->"


def listing(code: str, language: str = "") -> str:
    """A fence that is never taken for a lesson's."""
    try:
        known = re.fullmatch(r"[\w+#]+", language) and not roles.languages_for(language)
        language = language if known and find_lexer_class_by_name(language) else ""
    except ClassNotFound:
        language = ""
    return fenced(code, language)


def _indented(text: str, prefix: str) -> str:
    return "\n".join(prefix + line if line else prefix.rstrip() for line in text.split("\n"))


def _is_block(node: PageElement) -> bool:
    return isinstance(node, Tag) and (node.name in (*BLOCKS, *TABLE_PARTS) or node.find(BLOCKS) is not None)


def _as_references(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda found: f"&#{ord(found[0])};", text)


def _opening(tag: Tag) -> str:
    # As character references, since Markdown would otherwise look for code, links and formulas in a value.
    values = {name: _as_references(r"[^\w :/#%.-]", attribute(tag, name)) for name in tag.attrs}
    return "".join([f"<{tag.name}", *(f' {name}="{value}"' for name, value in values.items()), ">"])


def _anchor(tag: Tag) -> str:
    return _opening(Tag(name="span", attrs={"id": attribute(tag, "id")})) + "</span>" if tag.get("id") else ""


def _with_text_first(body: list[str]) -> list[str]:
    """Only a paragraph can stand on the line of a list's mark."""
    is_text = body and not re.match(r"[>#|]|```|\$\$|!!! |\*\*\*$|    |(?:-|\d+\.) |<(?:table|details|dl)", body[0])
    return body if is_text else [JOINER, *body]


def _is_risky(tex: str) -> bool:
    """Whether one of its lines could be read as a list, a table or a lesson's syntax before the formula is found."""
    return bool(re.search(r"(?m)^(?:[-+*>|/~!?:<]|\d+\.)", tex))


def _in_table(bar: re.Match[str]) -> str:
    """A bar would end the table's cell."""
    return bar[1].replace("|", "") if bar[1] else r"\Vert " if bar[0] != "|" else r"\vert "


class Writer:
    """For one cell. `ready` has each of its formulas, or None for one that cannot be typeset."""

    def __init__(self, dialect: Dialect, formulas: Formulas, ready: Sequence[Formula | None]) -> None:
        self._dialect, self._formulas, self._ready = dialect, formulas, ready

    def blocks(self, nodes: Iterable[PageElement], nested: bool = False, above: Sequence[str] = ()) -> list[str]:
        written = list(above)
        for block in filter(None, self._each_block(nodes, nested)):
            if written and any(re.match(kind, written[-1]) and re.match(then, block) for kind, then in _JOINED):
                written.append(_SEPARATOR)
            written.append(block)
        return written

    def _each_block(self, nodes: Iterable[PageElement], nested: bool) -> Iterator[str]:
        for is_block, group in groupby(nodes, _is_block):
            if not is_block:
                yield from self._paragraphs(list(group))
                continue
            for tag in (tag for tag in group if isinstance(tag, Tag)):
                if tag.name not in (*HEADINGS, "table", "details", "dl"):
                    yield _anchor(tag)
                yield from self._block(tag, nested)

    def _block(self, tag: Tag, nested: bool) -> list[str]:
        match tag.name:
            case name if name in HEADINGS:
                text = _as_references("#$", self._one_line(tag))
                return ["#" * int(name[1]) + f" {text}"] if text else []
            case "hr":
                return ["***"]
            case "pre":
                return [self._listing(tag, nested)]
            case "ul" | "ol":
                return [self._list(tag)]
            case "div" if "class" in tag.attrs and self._dialect.admonitions:
                body = "\n\n".join(self.blocks(tag.children, True))
                return [f'!!! {attribute(tag, "class")} ""\n\n{_indented(body, "    ")}'] if body else []
            case "blockquote" | "div" if tag.name == "blockquote" or "class" in tag.attrs:
                body = "\n\n".join(self.blocks(tag.children, True))
                return [_indented(body, "> ")] if body else []
            case "table" | "details" | "dl":
                return [(tag.name == "table" and self._table(tag)) or self.html(tag)]
        return self.blocks(tag.children, nested)

    def _listing(self, tag: Tag, nested: bool) -> str:
        code = self._formulas.restored(tag.get_text()).strip("\n")
        if nested and not self._dialect.nested_fences:
            return _indented(code, "    ")
        return listing(code, attribute(tag.code, "class").removeprefix("language-") if tag.code else "")

    def _list(self, tag: Tag) -> str:
        start = int(attribute(tag, "start") or 1)
        entries = [entry for entry in tag.children if isinstance(entry, Tag) or str(entry).strip()]
        bodies = [self.blocks(e.children if isinstance(e, Tag) and e.name == "li" else [e], True) for e in entries]
        if tag.name == "ol" and start != 1:  # Python-Markdown would count from 1
            return "\n\n".join(
                block
                for number, body in enumerate(bodies, start)
                for block in [f"{number}\\. {_with_text_first(body)[0]}", *_with_text_first(body)[1:]]
            )
        is_tight = not any(_is_block(part) and part.name not in ("ul", "ol") for part in tag.select("li > *"))
        is_tight = is_tight and not any("\n\n" in block or block[:2] == "$$" for body in bodies for block in body)
        is_tight = is_tight and all(len(body) < 2 or (len(body) == 2 and _LIST.match(body[1])) for body in bodies)
        gap, written = "\n" if is_tight else "\n\n", []
        for number, body in enumerate(bodies, start):
            first, *rest = _with_text_first(body)
            marker = f"{number}. " if tag.name == "ol" else "- "
            written.append(gap.join([marker + first.replace("\n", " "), *(_indented(b, "    ") for b in rest)]))
        return gap.join(written)

    def _table(self, tag: Tag) -> str:
        """Nothing, if Markdown's tables cannot hold it."""
        rows = [row.find_all(["th", "td"]) for row in tag.find_all("tr")]
        if len(rows) < 2 or not rows[0] or tag.find([*BLOCKS, "caption"]) or tag.select("[colspan], [rowspan]"):
            return ""
        if any(cell.name != "th" for cell in rows[0]) or any(len(row) > len(rows[0]) for row in rows):
            return ""
        rule = {"left": ":---", "center": ":---:", "right": "---:"}
        lines = [[self._one_line(cell, in_table=True) for cell in row] for row in rows]
        lines.insert(1, [rule.get(attribute(cell, "align"), "---") for cell in rows[0]])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def _one_line(self, tag: Tag, in_table: bool = False) -> str:
        text = self._inline(tag.children, in_table).replace("\n", " ").strip()
        return self._with_formulas(_anchor(tag) + text, in_table)

    def _paragraphs(self, nodes: list[PageElement]) -> Iterator[str]:
        """A displayed formula becomes a paragraph, where none of its lines can be read as Markdown."""
        pieces: list[PageElement] = []
        for node in [*(piece for whole in nodes for piece in self._cut_at_displays(whole)), None]:
            if isinstance(node, PageElement):
                pieces.append(node)
                continue
            lines = (line.strip(" \t") for line in self._inline(pieces).split("\n"))
            text = re.sub(r"^(?:<br>\s*)+|(?:\s*<br>)+$", "", "\n".join(filter(None, lines)))
            text = _LINE_START.sub(lambda found: f"&#{ord(found[0][0])};{found[0][1:]}", text)
            yield self._with_formulas(re.sub(r"(?m)^(\d+)\.(?= |$)", r"\1\\.", text)).strip(" \n")
            pieces = []
            if node:
                yield f"$$\n{node.tex}\n$$"

    def _cut_at_displays(self, node: PageElement) -> Iterator[PageElement | Formula]:
        if not isinstance(node, NavigableString):
            yield node
            return
        copied = 0
        for found in self._formulas.placeholder.finditer(node):
            if (formula := self._ready[int(found[1])]) and formula.display and formula.tex:
                yield NavigableString(node[copied : found.start()])
                yield formula._replace(tex=formula.tex.replace("\n", " ")) if _is_risky(formula.tex) else formula
                copied = found.end()
        yield NavigableString(node[copied:])

    def _with_formulas(self, text: str, in_table: bool = False) -> str:
        def written(found: re.Match[str]) -> str:
            if not (formula := self._ready[int(found[1])]):
                return self._code(self._formulas.found[int(found[1])].written, in_table)
            tex = " ".join(formula.tex.split())
            if in_table:
                tex = re.sub(r"(\{[lcr|]+\})|\\\||\|", _in_table, tex).strip()
            before, after = text[: found.start()][-1:], text[found.end() :][:1]
            marks = "$$" if formula.display else "$"
            gaps = [JOINER * bool(re.match(r"[\w\\${]", side)) for side in (before, after)]
            return tex and f"{gaps[0]}{marks}{tex}{marks}{gaps[1]}"

        return self._formulas.placeholder.sub(written, text)

    def _text(self, text: str, in_table: bool) -> str:
        references = _REFERENCES | {"$": r"\$" if self._dialect.maths else "$"}
        text = _SPECIAL.sub(lambda found: references.get(found[0], "\\" + found[0]), re.sub(r"[ \t]+", " ", text))
        return text.replace("|", "&#124;") if in_table else text

    def _code(self, code: str, in_table: bool) -> str:
        code = code.replace("\n", " ")
        if re.search(r"`|^\{|8<|^\s|[\s\\]$", code) or (in_table and "|" in code):
            return f"<code>{_as_references('[^a-zA-Z0-9 ]', code)}</code>"
        return code and f"`{code}`"

    def _inline(self, nodes: Iterable[PageElement], in_table: bool = False) -> str:
        written = ""
        for node in nodes:
            if isinstance(node, Tag):
                piece = self._element(node, in_table)
                if piece[:1] in ("*", "`") and written[-1:] == piece[:1]:
                    written += JOINER
                written = re.sub("!$", r"\\!", written) if piece[:1] == "[" else written
                written += piece
            elif node.find_parent("a"):
                written += self._text(str(node), in_table)
            else:
                for number, part in enumerate(_ADDRESS.split(str(node))):
                    is_address = number % 2 and not re.search(r"[`|*\[\]]", part)
                    written += f"<{self._formulas.restored(part)}>" if is_address else self._text(part, in_table)
        return written

    def _element(self, tag: Tag, in_table: bool) -> str:
        if tag.name == "br":
            return "<br>"
        if tag.name == "code":
            return self._code(self._formulas.restored(tag.get_text()), in_table)
        if tag.name == "img":
            alt = re.sub(r"[\[\]\\`*<$|]", "", attribute(tag, "alt"))
            image, width = f"![{alt}]({attribute(tag, 'src')})", attribute(tag, "width")
            return (
                f'<span style="display: inline-block; max-width: min({width}, 100%)">{image}</span>' if width else image
            )
        inner = self._inline(tag.children, in_table)
        if tag.name == "a" and attribute(tag, "href"):
            return f"{_anchor(tag)}[{inner.replace(chr(10), ' ')}]({attribute(tag, 'href')})"
        is_simple = inner == inner.strip() and inner and not tag.find(list(_MARKS)) and not tag.attrs
        if tag.name in _MARKS and is_simple and not tag.find_parent(list(_MARKS)):
            return f"{_MARKS[tag.name]}{inner}{_MARKS[tag.name]}"
        if tag.name in (*BLOCKS, *TABLE_PARTS, "summary", "dt", "dd"):
            return f" {inner} "
        tag.attrs.pop("href", None)
        return inner if tag.name in ("span", "a") and not tag.attrs else f"{_opening(tag)}{inner}</{tag.name}>"

    def html(self, node: PageElement) -> str:
        """On one line. Markdown does not look inside such a block, so its formulas are typeset here."""
        if not isinstance(node, Tag):
            is_code = node.find_parent(["pre", "code"]) is not None
            text = self._formulas.restored(str(node)) if is_code else re.sub(r"[ \t\n]+", " ", str(node))
            text = _as_references(r"[<>&`*_\\$\[\n|{~]|/(?=//)", text)
            return self._formulas.placeholder.sub(self._mathml, text)
        for name in ("src", "href"):
            if address := attribute(node, name):
                node[name] = self._dialect.address_in_html(address)
        if node.name in ("img", "br", "hr"):
            return _opening(node)
        return f"{_opening(node)}{''.join(map(self.html, node.children))}</{node.name}>"

    def _mathml(self, found: re.Match[str]) -> str:
        if not (formula := self._ready[int(found[1])]):
            return f"<code>{escape(' '.join(self._formulas.found[int(found[1])].written.split()))}</code>"
        return formula.tex and to_html(typeset(" ".join(formula.tex.split()), formula.display))

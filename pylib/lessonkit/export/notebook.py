"""A lesson as a Jupyter notebook. The page adds the preamble and the learner's edits."""

import re
from html import escape
from typing import Any

from bs4 import Tag

from lessonkit.authoring.extension import Lesson
from lessonkit.authoring.model import CELLS, Item
from lessonkit.export.dependencies import Dependencies
from lessonkit.export.preamble import SITE
from lessonkit.export.to_markdown import absolute, fenced, list_entry, markdown, parse
from lessonkit.kinds import kind_named

# With the marks of any quote or list that the widget stands in.
_WIDGET = re.compile(r"^.*\0(.+)\0$", re.MULTILINE)


def _within(root: Tag, name: str) -> list[Tag]:
    return list(root.find_all(class_=name))


class _Writer:
    def __init__(self, lesson: Lesson, url: str) -> None:
        self.cells: list[dict[str, Any]] = []
        self._catalogue = lesson.catalogue
        self._items = {item.id: item for item in lesson.items}
        self._roots: dict[str, Tag] = {}
        self._address = SITE + url
        self._dependencies = Dependencies()

    def _set_aside(self, root: Tag) -> str:
        name = str(root["data-lesson"])
        self._roots[name] = root
        return f"\0{name.encode().hex()}\0" if name in self._items else ""

    def _add(self, kind: str, source: str, metadata: dict[str, object]) -> None:
        unrun: dict[str, object] = {"execution_count": None, "outputs": []} if kind == "code" else {}
        cell = {"cell_type": kind, "id": f"cell-{len(self.cells)}", "metadata": metadata, "source": source}
        self.cells.append(cell | unrun)

    def _markdown(self, *blocks: str) -> None:
        if text := "\n\n".join(block.strip("\n") for block in blocks if block.strip("> \n")):
            self._add("markdown", text, {})

    def _code(self, item: Item, folded: bool = False) -> None:
        code = kind_named(item.kind).notebook_code(item, self._catalogue["export.blank"])
        may_raise = item.solution is not None or "raises" in item.options  # the tag lets "Run all" go on
        tags = ["raises-exception"] if may_raise else []
        folds = {"source_hidden": folded, "outputs_hidden": folded}
        self._add("code", code, {"lessonkit": {"id": item.id}, "tags": tags, "jupyter": folds})

    def page(self, html: str) -> None:
        opening, *rest = _WIDGET.split(markdown(parse(html, self._address, self._set_aside)))
        self._markdown(opening)
        is_notebook = any(item.notebook for item in self._items.values())
        self._markdown(f"*{self._catalogue['export.notebook_page' if is_notebook else 'export.notebook']}*")
        self._add("code", "", {"lessonkit": {"preamble": True}, "jupyter": {"source_hidden": True}})
        for placeholder, following in zip(rest[::2], rest[1::2], strict=True):
            name = bytes.fromhex(placeholder).decode()  # in hex, so that the converter escapes none of it
            self._item(self._items[name], self._roots[name])
            self._markdown(following)

    def _item(self, item: Item, root: Tag) -> None:
        """An exercise gives its question and its hints, but no solution, feedback or explanation."""
        own = [markdown(child) for child in root.find_all(class_="lesson-prose", recursive=False)]
        prompt = own[:1] if any(line.text.strip() for line in item.prompt) else []
        after = [*own[len(prompt) :], self._options(root), self._steps(root), *self._hints(root)]
        if item.kind not in CELLS:
            title = "".join(markdown(title) for title in root.select(":scope > .lesson-heading .lesson-title"))
            prompt.insert(0, f"**{': '.join(filter(None, [self._catalogue[f'page.kind.{item.kind}'], title]))}**")
        form = kind_named(item.kind).in_notebook
        if form == "link":
            link = f"[{self._catalogue['export.on_page']}]({absolute(self._address, f'#lesson-{item.id}')})"
            self._markdown(*prompt, link, *after)
        elif form == "prose":
            self._markdown(*prompt, *after)
        elif item.language != "python":
            self._markdown(fenced(item.code.text, item.language))
        else:
            if again := [] if item.notebook else self._dependencies.before(item):
                self._markdown(f"*{self._catalogue['export.again']}*")
            for needed in again:
                self._code(needed, folded=True)
            self._markdown(*prompt)
            self._code(item, item.folded)
            self._markdown(*after)

    def _options(self, root: Tag) -> str:
        return "\n".join(list_entry("- ", markdown(option)) for option in _within(root, "lesson-option"))

    def _steps(self, root: Tag) -> str:
        steps = root.select(".lesson-steps > li")
        entries = []
        for number, step in enumerate(steps, 1):
            divs = step.find_all("div", recursive=False)
            parts = [(markdown(part), "lesson-title" in part.get_attribute_list("class")) for part in divs]
            entries.append(
                list_entry(f"{number}. ", " ".join(f"**{text}:**" if bold else text for text, bold in parts))
            )
        return "\n".join(entries)

    def _hints(self, root: Tag) -> list[str]:
        hints = [part for hint in _within(root, "lesson-hint") for part in _within(hint, "lesson-prose")]
        summary = f"<summary>{escape(self._catalogue['page.hint'])}</summary>"
        return [f"<details>{summary}\n\n{markdown(hint)}\n\n</details>" for hint in hints]


def notebook(lesson: Lesson, url: str, html: str) -> dict[str, object]:
    writer = _Writer(lesson, url)
    writer.page(html)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": writer.cells}

"""Data frames as tables. pandas chooses the rows and formats the values. Of its HTML only the cells' text is kept."""

from html.parser import HTMLParser
from typing import Any

from lessonkit.runner.localisation import say
from lessonkit.runner.pictures import Drawing
from lessonkit.runner.protocol import Node, clipped, node

MAX_ROWS = 200
MAX_COLUMNS = 40
MAX_CELL = 500
_PARENTS = {"thead": "table", "tbody": "table", "tr": "section", "th": "tr", "td": "tr"}


class _Table(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.table = node("table", "lesson-rows lesson-frame")
        self._open = {"table": self.table}
        self._cell: Node | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._cell or _PARENTS.get(tag) not in self._open:
            return
        spans = {name: value for name, value in attrs if name in ("colspan", "rowspan")}
        made = node(tag, "", **spans)
        self._open[_PARENTS[tag]].append(made)
        if tag in ("th", "td"):
            self._cell = made
        else:
            self._open["tr" if tag == "tr" else "section"] = made

    def handle_data(self, data: str) -> None:
        if self._cell:
            self._cell.append(data)

    def handle_endtag(self, tag: str) -> None:
        if self._cell and tag == self._cell[0]:
            text = "".join(self._cell[2:]).strip()
            self._cell[2:] = [clipped(text, MAX_CELL)] if text else []
            if not text:  # a screen reader would announce an empty header
                self._cell[0] = "td"
            elif tag == "th":
                self._cell[1]["scope"] = "col" if self._open["section"][0] == "thead" else "row"
            self._cell = None


def _is_styler(value: object) -> bool:
    return type(value).__name__ == "Styler"


def _limits(data: Any) -> tuple[int, int]:
    """How many rows and columns to show: as pandas's options say, within what a page can hold."""
    from pandas import get_option

    rows = min(get_option("display.max_rows") or MAX_ROWS, MAX_ROWS)
    if get_option("display.max_rows") and len(data) > get_option("display.max_rows"):
        rows = min(get_option("display.min_rows") or rows, rows)
    return rows, min(get_option("display.max_columns") or MAX_COLUMNS, MAX_COLUMNS)


def caption(value: Any) -> str:
    """The size of a frame that is not shown whole."""
    data = value.data if _is_styler(value) else value
    (height, width), (rows, columns) = data.shape, _limits(data)
    return say("picture.frame.size", rows=height, columns=width) if height > rows or width > columns else ""


def frame(value: Any) -> Drawing:
    data = value.data if _is_styler(value) else value
    (rows, columns), parser = _limits(data), _Table()
    if _is_styler(value):
        parser.feed(value.to_html(max_rows=rows, max_columns=columns))
    else:
        parser.feed(value.to_html(max_rows=rows, max_cols=columns, notebook=True))
    return parser.table, say("picture.matrix", height=len(data), width=data.shape[1])

"""How the real Matplotlib, pandas and Pillow are displayed. They and the runner run in the host's Python here."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from lessonkit.runner.markup import to_html
from running import find, run_on_host

IMPORTS = "import matplotlib.pyplot as plt, numpy as np, pandas as pd"
HOSTILE = "<img src=x onerror=alert(1)> & </td>"
CELLS = {
    "line": "plt.plot([0, 10], [1, 3], 'r', label='rise'); plt.title('Growth'); plt.xlabel('day'); plt.legend();",
    "order": "print('a'); plt.bar(['x', 'y'], [1, 2]); plt.show(); print('b'); plt.scatter([1, 2, 3], [1, 2, 3]); 7",
    "value": "figure, axes = plt.subplots(); axes.imshow(np.eye(2)); figure.set_label('Two squares'); figure",
    "again": "first.axes[0].set_title('Later'); first",
    "empty": "plt.figure(); print(plt.get_fignums())",
    "error": "plt.plot([1]); 1 / 0",
    "huge": "plt.figure(figsize=(200, 100)).add_subplot().plot([1]);",
    "frame": f"pd.DataFrame({{'<b>': [1.5, None], 'text': [{HOSTILE!r}, 'b']}}, pd.Index(['p', 'q'], name='key'))",
    "styled": f"pd.DataFrame({{'a': [0.256], 'b': [{HOSTILE[:-8]!r}]}}).style.format('{{:.0%}}', subset='a')",
    "long": "display(pd.DataFrame(np.zeros((1000, 50), int)), pd.Series([1]))",
    "unlimited": "with pd.option_context('display.max_rows', None): display(pd.DataFrame(range(100_000)))",
    "groups": "pd.DataFrame({'a': [1, 1], 'b': [1, 2], 'c': [5, 6]}).set_index(['a', 'b'])",
    "image": "from PIL import Image; Image.new('L', (4, 3))",
    "markup": "class Loud:\n    _repr_html_ = __repr__ = lambda self: '<b>loud</b>'\nLoud()",
}


@pytest.fixture(scope="module")
def shown():
    needs = [{"id": "imports", "code": f"{IMPORTS}\nfirst = plt.figure(); plt.plot([5, 6]); plt.figure(); plt.show()"}]
    needs.append({"id": "left-open", "code": "plt.plot([1, 2])"})
    requests = [{"op": "run", "needs": needs, "cell": {"id": id, "code": code}} for id, code in CELLS.items()]
    return dict(zip(CELLS, run_on_host(requests), strict=True))


def alternative(figure):
    return figure[-1][1]["aria-label"]


def pixels(figure):
    (image,) = find(figure, "img")
    data = base64.b64decode(image[1]["src"].removeprefix("data:image/png;base64,"))
    return np.array(Image.open(io.BytesIO(data)).convert("RGB"))


def rows(figure):
    return [["".join(cell[2:]) for cell in row[2:]] for row in find(figure, "tr")]


def test_a_figure_is_a_picture_with_a_text_alternative(shown):
    (figure,) = shown["line"].views
    assert shown["line"].printed == ""
    assert alternative(figure) == "Figure. Growth. Lines: 1. Legend: rise. day from -0.5 to 10.5. y from 0.9 to 3.1."
    assert (pixels(figure) == [255, 0, 0]).all(axis=-1).sum() > 500


def test_figures_come_once_and_in_jupyters_order(shown):
    assert "".join(event.get("text", "figure ") for event in shown["order"].events) == "a\nfigure b\n7\nfigure "
    bars, points = map(alternative, shown["order"].views)
    assert "Bars: 2. x from x to y" in bars and "Points: 3" in points
    assert [*map(alternative, shown["value"].views)] == ["Two squares"]
    assert "Later" in alternative(*shown["again"].views)
    assert (shown["empty"].printed, shown["empty"].views) == ("[1]\n", [])
    assert shown["error"].status == "error" and [view[0] for view in shown["error"].views] == ["figure", "div"]


def test_a_picture_has_a_limited_size(shown):
    assert 1_000_000 < pixels(*shown["huge"].views)[..., 0].size <= 2_000_000
    assert pixels(*shown["image"].views).shape == (3, 4, 3)


def test_a_frame_is_a_table_of_text(shown):
    (table,) = shown["frame"].views
    assert rows(table) == [["", "<b>", "text"], ["key", "", ""], ["p", "1.5", HOSTILE], ["q", "NaN", "b"]]
    assert rows(*shown["styled"].views)[1][:2] == ["0", "26%"]
    assert "<img" not in to_html(table) + to_html(*shown["styled"].views)
    assert find(*shown["groups"].views, "tbody")[0][2][2][1] == {"rowspan": "2", "scope": "row"}
    assert (shown["markup"].printed, shown["markup"].views) == ("<b>loud</b>\n", [])


def test_a_large_frame_is_cut_as_in_jupyter(shown):
    (table,) = shown["long"].views
    assert [row[0] for row in rows(table)] == ["", *"01234", "...", "995", "996", "997", "998", "999"]
    assert len(rows(table)[0]) == 22 and "1000 rows × 50 columns" in shown["long"].shown
    assert shown["long"].printed == "0    1\ndtype: int64\n"
    assert len(rows(*shown["unlimited"].views)) == 202

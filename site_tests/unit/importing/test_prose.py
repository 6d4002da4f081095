"""Markdown cells: what Python-Markdown makes of the page is what Jupyter made of the cell."""

import base64
import re
from pathlib import Path

import markdown
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lessonkit.authoring.extension import Lesson, register_page
from lessonkit.checking.unrendered import unrendered_source
from lessonkit.importing import page
from lessonkit.importing.config import Dialect
from lessonkit.importing.links import Links
from lessonkit.importing.model import Markup
from lessonkit.importing.notebook import Cell, Notebook

PICTURE = (Path(__file__).parents[2] / "notebooks/figures/ridge line.png").read_bytes()
QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)


class Converted:
    def __init__(self, *sources, folder=Path("nowhere"), extensions=(), attachments=None, **dialect):
        cells = [Cell(n, "markdown", source, attachments=attachments or {}) for n, source in enumerate(sources, 1)]
        links = Links(Notebook(folder / "a.ipynb", "python", cells), "a", {"other one": "other one"})
        self.text = page.write([Markup(cell, cell.source) for cell in cells], links, Dialect(**dialect))
        self.notes, self.files = " ".join(note for cell in cells for note in cell.notes), links.files
        fences = ["pymdownx.superfences"] if dialect.get("nested_fences", True) else ["fenced_code"]
        md = markdown.Markdown(extensions=["toc", "tables", "admonition", *fences, *extensions])
        lesson = Lesson("a.md", self.text, "en", {}, run=None, read_module=None, seconds=1)
        register_page(md, lesson)
        self.html = md.convert(self.text.partition("notebook: true\n---\n")[2])
        self.soup = BeautifulSoup(self.html, "html.parser")
        assert (lesson.problems, lesson.items, unrendered_source(self.html)) == ([], [], None), self.text

    @property
    def formulas(self):
        return [" ".join(math["alttext"].split()) for math in self.soup("math")]


def outline(soup):
    """Each character that a reader sees, with the elements around it."""
    meaningful = ["ul", "ol", "li", "blockquote", "pre", "code", "em", "strong", "a", "td", "th", "h1", "h2", "h3"]
    return [
        (character, sorted(tag.name.rstrip("123") for tag in text.find_parents(meaningful)))
        for text in soup.strings
        for character in re.sub(r"[\s\u2060]", "", text)
    ]


def assert_as_in_jupyter(source, **more):
    theirs = BeautifulSoup(MarkdownIt("commonmark").enable("table").render(source), "html.parser")
    ours = Converted(source, **more)
    assert outline(ours.soup) == outline(theirs), ours.text


@pytest.mark.parametrize(
    "source",
    [
        "Steps:\n- one\n- two",
        "- one\n  - inner\n    - deeper\n- two",
        "1) one\n2) two\n\n- other list",
        "- a\n\n* b",
        "1. one\n\n   more\n\n   ```python\n   x = 1\n   ```\n2. two",
        "- > quoted\n- ## heading",
        "> a\n\n> b\n> - c",
        "Text\n| a | b |\n|---|--:|\n| `x \\| y` | *z* |",
        "#hashtag, 1\\. no list, a_b_c, 2 * 3 * 4, \\*stars\\* and [brackets] (x)",
        "***both*** and **a *b* c**, *a*`b`**c**",
        "[a *link*][ref] and <https://a.example/x_y_z>\n\n[ref]: https://a.example/(x)",
        "    indented code\n\nTitle\n-----",
        "`` a`b `` and `{python} x` and `{pyton} y`",
        "```python run id=1\nx\n```\n\n```expect\ny\n```\n\n```python-check\nz\n```",
        "````\n```python solution\nx\n```\n````",
        "/// quiz | Title\n    id: a\n\n//// hint\n\n///",
        "a\n\\~~~python run\n\n!!! note\n\n??? b\n\n: c",
    ],
)
def test_markdown_keeps_its_meaning(source):
    assert_as_in_jupyter(source, extensions=["attr_list", "def_list", "pymdownx.details"])


WORDS = ["a", "b_c", "*", "**d**", "_e_", "`f`", "\\", "[g]", "(h)", "1.", "#", "&amp;", "&lt;", "|", "{i}", "!", "-"]
STARTS = ["", "", "", "- ", "1. ", "> ", "  - ", "   ", "## ", "/// ", "> - "]
LINES = st.builds(
    lambda start, words: start + " ".join(words), st.sampled_from(STARTS), st.lists(st.sampled_from(WORDS), max_size=4)
)


@QUICK
@given(st.lists(LINES, min_size=1, max_size=6))
def test_any_markdown_keeps_its_meaning(lines):
    assert_as_in_jupyter("\n".join(lines))


PIECES = [
    *"$${}\\`<>|*_ \n\n#x5-",
    "$$",
    r"\begin{align}",
    r"\end{align}",
    "<div>",
    "<td>",
    "```",
    "- ",
    r"\def\a",
    r"\a",
]
PIECES += [
    "python run",
    "<details>",
    "<table><tr>",
    "![](",
    ")",
    "<a href='#x'>",
    "<h1>",
    "{python} 1",
    "/// code\n",
    "%",
]


@QUICK
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_no_text_breaks_the_build(pieces):
    assert "formula0z" not in Converted("".join(pieces)).html


def test_a_listing_in_a_list_needs_no_superfences():
    assert_as_in_jupyter("- a\n  ```\n  x = 1\n  ```\n- b", nested_fences=False)


def test_a_list_keeps_its_first_number():
    assert Converted("3. three\n4. four").soup.get_text().split() == ["3.", "three", "4.", "four"]


def test_a_snippet_mark_stays_text():
    converted = Converted(
        '--8<-- "README.md"\n```\n--8<-- "README.md"\n```', extensions=["pymdownx.snippets"], snippets=True
    )
    assert converted.soup.get_text().split() == ["--8<--", '"README.md"'] * 2


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        ("$ a_1 * b_2 * c $ and the$n$th, $x$$y$", ["a_1 * b_2 * c", "n", "x", "y"]),
        ("So\n$$a\n+ b\n= c$$ holds", ["a + b = c"]),
        ("> $$a\n> + b$$", ["a + b"]),
        ("- $$a$$\n- b $$c$$ d", ["a", "c"]),
        (r"\\(a\\) and \\[b\\]", ["a", "b"]),
        (r"$.5$, $[0, 1)$ and $f'$", ["{.5}", "[0, 1)", "f'"]),
        (r"\begin{equation} a \label{b} \end{equation} % c", ["a"]),
        (r"\begin{eqnarray} a &=& b \\[2pt] \end{eqnarray}", [r"\begin{array}{rcl} a &=& b \end{array}"]),
        (r"$$a \\ b$$", [r"\begin{array}{c} a \\ b \end{array}"]),
        (r"$\newcommand{\v}[2][n]{#2_#1} \def\R{\mathbb R}$ $\v{x} \v[i]y \in\R$", [r"x_n y_i \in\mathbb R"]),
        (r"$\DeclareMathOperator{\sgn}{sgn} \sgn x$", [r"\operatorname{sgn} x"]),
        ("| a |\n|---|\n| $|x|$ |", [r"\vert x\vert"]),
        ('<div class="alert alert-info">\n$a$\n</div>', ["a"]),
        ("<table><tr><td>$a<b$</td></tr></table>", ["a<b"]),
        ('<font color="red">$a$</font> [b](https://c.example)$d$', ["a", "d"]),
    ],
)
def test_formulas_are_typeset(source, formulas):
    converted = Converted(source)
    assert (converted.formulas, converted.notes) == (formulas, "")


@pytest.mark.parametrize(
    "source",
    ["$5 and $10", "From $5-$10.", "5$ or 10$", "$HOME/$USER", "`$x$`", "```\n$x$\n```", "    $x$", "A $ sign"],
)
def test_other_dollar_signs_stay(source):
    assert Converted(source).soup.get_text().count("$") == source.count("$")


@pytest.mark.parametrize("source", [r"$\nosuch$", r"$\frac{a$", r"$\def\a{\a\a}\a$", r"\begin{tikz}a\end{tikz}"])
def test_a_formula_that_cannot_be_typeset_is_shown_as_code(source):
    converted = Converted(source)
    assert converted.soup.code.get_text() == source and "cannot be typeset" in converted.notes


def test_links_find_headings_anchors_and_other_notebooks():
    converted = Converted(
        "[1](#Two-Words) [2](#수학) [3](#own) [4](other%20one.ipynb#A-Part) [5](#gone) [6](lost.ipynb)",
        "## Two Words\n## 수학\n<a name='own'></a>",
    )
    *inside, outside = (link["href"] for link in converted.soup.select("a[href]"))
    assert [
        converted.soup.find(id=target[1:].replace("%EC%88%98%ED%95%99", "수학")) is not None for target in inside
    ] == [True] * 3
    assert outside == "other%20one.md#a-part" and "#gone" in converted.notes and "lost.ipynb" in converted.notes


def test_a_page_has_one_top_heading():
    converted = Converted("Hello", "# One: a\n## Two", "# Three")
    assert [tag.name for tag in converted.soup(re.compile(r"h\d"))] == ["h1", "h3", "h2"]
    assert converted.text.startswith('---\ntitle: "One: a"\n')


def test_nothing_active_or_foreign_is_kept():
    converted = Converted(
        '<script>a()</script><style>b{}</style><iframe src="https://v.example/1"></iframe>\n\n'
        '<p onclick="c()" style="background: url(https://v.example/2)">d</p>\n\n'
        "[e](javascript:f()) ![g](//v.example/3.png) a <name> here"
    )
    assert [(tag.name, list(tag.attrs)) for tag in converted.soup(True) if tag.name != "p"] == [("a", ["href"])] * 2
    assert converted.soup.get_text().split() == ["https://v.example/1", "d", "e", "g", "a", "<name>", "here"]
    assert all(word in converted.notes for word in ["<script>", "<style>", "example/1", "example/3", "javascript"])


def test_images_come_only_from_the_notebook_and_its_folder(tmp_path):
    (folder := tmp_path / "own").mkdir()
    for name in ["own/a b.png", "own/.hidden.png", "own/marks.xlsx", "private.png"]:
        (tmp_path / name).write_bytes(name.encode())
    (folder / "link.png").symlink_to(tmp_path / "private.png")
    encoded = base64.b64encode(PICTURE).decode()
    refused = ["../private.png", tmp_path / "private.png", "link.png", ".hidden.png", "marks.xlsx", "attachment:no.png"]
    converted = Converted(
        f"![](a b.png) ![](attachment:../c.png) ![](data:image/png;base64,{encoded})\n\n"
        '<details><img src="a%20b.png"></details>',
        " ".join(f"![]({address})" for address in refused),
        folder=folder,
        attachments={"../c.png": {"image/png": encoded}},
    )
    *plain, in_html = (image["src"] for image in converted.soup("img"))
    assert [converted.files[name] for name in plain] == [b"own/a b.png", PICTURE, PICTURE]
    assert in_html == f"../{plain[0]}" and all(re.fullmatch(r"a_files/[\w-]+\.png", name) for name in converted.files)
    assert converted.notes.count("is left out") == len(refused)


def test_white_text_stays_hidden_unless_it_had_a_background():
    hidden, on_red = (Converted(f'It is <span style="color:white{more}">42</span>') for more in ("", ";background:red"))
    assert [span.text for span in hidden.soup.select(".lesson-spoiler")] == ["42"]
    assert "42" in on_red.soup.text and not on_red.soup.select(".lesson-spoiler")

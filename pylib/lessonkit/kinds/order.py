"""A Parsons problem: arrange and indent shuffled lines, some of them decoys. Any order that works passes."""

import hashlib
import re
from collections import Counter
from functools import partial
from textwrap import indent
from typing import TYPE_CHECKING, Any, NamedTuple

from lessonkit.authoring import highlight
from lessonkit.authoring.elements import unsearchable
from lessonkit.authoring.frame import Frame, Parts
from lessonkit.authoring.grader import Grader
from lessonkit.authoring.model import Code, Item
from lessonkit.authoring.pieces import Block
from lessonkit.authoring.problems import Problems, nearest
from lessonkit.authoring.statements import statements
from lessonkit.authoring.words import Words
from lessonkit.kinds.base import Fences
from lessonkit.kinds.exercise import choice_list
from lessonkit.kinds.program import Program
from lessonkit.runner.protocol import node

if TYPE_CHECKING:
    from lessonkit.checking.trials import Trial

MAX_LINES = 40
MAX_LEVEL = 8
SHUFFLES = 12  # how many are tried, to find one that is not already an answer
_DECOY = re.compile(r"\s*+#\s*+decoy\s*+(?::(?P<says>.*))?$", re.IGNORECASE)
_MARK = re.compile(r"#\s*+(?P<word>\w++)\s*+(?P<alone>:|$)?")


class Tile(NamedTuple):
    """A line to arrange. A statement that runs over several lines is one tile."""

    line: int  # in the page
    text: str  # without its indentation
    level: int
    key: str  # what it is saved as: it follows the original's text, wherever the author moves the line
    decoy: bool
    says: str


class Order(Program):
    name = "order"
    tools = ()
    editable = "nothing"

    def read(self, item: Item, block: Block, fences: Fences, problems: Problems) -> None:
        tiles = item.found["tiles"] = _tiles(item.code, problems)
        # A decoy leaves a blank line, so that errors are reported on the author's own lines.
        lines = item.code.text.split("\n")
        for decoy in (tile for tile in tiles if tile.decoy):
            first, count = decoy.line - item.code.line - 1, decoy.text.count("\n") + 1
            lines[first : first + count] = [""] * count
        item.code = item.solution = item.code._replace(text="\n".join(lines).rstrip())
        super().read(item, block, fences, problems)
        if len(tiles) > MAX_LINES:
            return problems.add(item.code.line, f"an `order` has at most {MAX_LINES} lines. Move some into a cell.")
        if len(_real(tiles)) < 2:
            problems.add(item.code.line, "an `order` needs two lines or more, decoys aside. Add one.")
        if tiles and tiles[0].decoy:
            problems.add(tiles[0].line, "a decoy stands for the line above it. Move it below that line.")
        if deep := next((tile for tile in tiles if tile.level > MAX_LEVEL), None):
            problems.add(deep.line, f"this is indented by more than {MAX_LEVEL} levels. Nest it less.")
        counts = Counter(tile.text for tile in tiles)
        if twin := next((tile for tile in reversed(tiles) if tile.decoy and counts[tile.text] > 1), None):
            problems.add(twin.line, "this decoy is the same as another line. Change or remove it.")

    def fingerprint(self, item: Item) -> str:
        return repr([(tile.key, tile.level, tile.decoy) for tile in item.found["tiles"]])

    def translate(self, item: Item, words: Words) -> None:
        super().translate(item, words)
        item.found["tiles"] = [
            tile._replace(text=words.in_code(Code(0, tile.text)).text, says=tile.says and words.message(tile.says))
            for tile in item.found.get("tiles", [])
        ]

    def starter(self, item: Item) -> str:
        return _program(item.found["tiles"])

    def written_lines(self, item: Item) -> list[int]:
        return [number for number, line in enumerate(item.code.text.split("\n")) if line.strip()]

    def verify_start(self, item: Item, grader: Grader) -> None:
        tiles, refuse = item.found["tiles"], partial(grader.verifier.refuse, item)

        def passes(arranged: list[Tile]) -> bool:
            return grader.grade(_program(arranged)).get("verdict") == "correct"

        if not passes(_real(tiles)):
            fix = "Indent by four spaces, and keep each string on one line."
            return refuse(item.code.line, f"this program fails once it is cut into lines and put together. {fix}")
        for shuffled in (_shuffled(tiles, f"{item.id} {number}") for number in range(SHUFFLES)):
            if not passes(_real(shuffled)) and not passes([tile._replace(level=0) for tile in shuffled]):
                item.found["shuffled"] = shuffled
                break
        else:
            fix = "Write lines that depend on each other, or make the `check` stricter."
            return refuse(item.code.line, f"the shuffled lines pass as correct, in each of {SHUFFLES} orders. {fix}")
        for decoy in (tile for tile in tiles if tile.decoy):
            grader.must_fail(Code(decoy.line, _program(_with_decoy(tiles, decoy))), "this decoy, in its line's place,")
        for mistake in item.mistakes:
            if _arrangement(mistake.text, tiles) is None:
                refuse(mistake.line, "no learner can make this mistake. Use only the exercise's lines, each once.")

    def shown_solution(self, item: Item) -> str:
        return _program(_real(item.found["tiles"]))

    def controls(self, item: Item) -> dict[str, Any]:
        return {"lines": [{"key": tile.key, "text": tile.text} for tile in item.found["shuffled"]]}

    def render(self, frame: Frame) -> Parts:
        tiles = frame.item.found["shuffled"]
        frame.spec["code"] = ""
        frame.secret["says"] = [tile.says for tile in tiles]
        labels = [
            (number, node("span", "lesson-tile-code", highlight.whole(tile.text), data_key=tile.key))
            for number, tile in enumerate(tiles)
        ]
        legend = "order_choose_some" if any(tile.decoy for tile in tiles) else "order_choose"
        offered = choice_list(frame, legend, True, list(labels), "lesson-offered highlight")
        rows = node("div", data_invitation=frame.say("order_empty"))
        arranged = node("fieldset", "lesson-arranged highlight", node("legend", "", frame.say("order_program")), rows)
        return [*frame.around(node("div", "lesson-order", offered, unsearchable(arranged))), self.below_code(frame)]

    def try_out(self, trial: "Trial") -> None:
        tiles, shuffled = trial.item.found["tiles"], trial.item.found["shuffled"]
        trial.check("an empty program", None)
        enter = partial(_arrange, trial)
        for decoy in (tile for tile in tiles if tile.decoy):
            enter(_program(_with_decoy(tiles, decoy)))
            trial.check(f"the decoy `{decoy.text}`", "wrong", decoy.says)
        self.try_programs(trial, enter, _program([tile._replace(level=0) for tile in shuffled]), "the shuffled order")

    def notebook_code(self, item: Item, blank: str) -> str:
        return "\n".join(indent(tile.text, "# ") for tile in item.found["shuffled"])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _tiles(code: Code, problems: Problems) -> list[Tile]:
    tiles: list[Tile] = []
    margins: list[int] = []  # of the blocks that are open
    for number, text, comment in statements(code.text, _DECOY.search):
        line, mark = code.line + 1 + number, _DECOY.search(comment)
        if mark and not text:
            problems.add(line, "this `# decoy` stands alone. Put it at the end of the wrong line.")
            continue
        if not mark and _is_garbled_mark(comment):
            problems.add(line, "cannot read this mark. End the line with `# decoy` or `# decoy: what to say`.")
        whole = text + (comment[: mark.start()] if mark else comment)
        margin = len(whole) - len(whole.lstrip(" "))
        if mark:
            level = tiles[-1].level if tiles else 0
        else:
            outer = [other for other in margins if other < margin]
            level, margins = len(outer), [*outer, margin] if text else margins  # a comment opens no block
        whole = re.sub(rf"(?m)^ {{0,{margin}}}", "", whole)
        tiles.append(Tile(line, whole, level, _digest(whole), bool(mark), (mark["says"] or "").strip() if mark else ""))
    return tiles


def _is_garbled_mark(comment: str) -> bool:
    return any(
        word == "decoy"
        or (mark["alone"] is not None and word != "decay" and nearest(word, ["decoy", "distractor"], 0.8))
        for mark in _MARK.finditer(comment)
        for word in [mark["word"].lower()]
    )


def _real(tiles: list[Tile]) -> list[Tile]:
    return [tile for tile in tiles if not tile.decoy]


def _with_decoy(tiles: list[Tile], decoy: Tile) -> list[Tile]:
    replaced = _real(tiles[: tiles.index(decoy)])[-1]
    return [decoy if tile is replaced else tile for tile in _real(tiles)]


def _program(tiles: list[Tile]) -> str:
    return "\n".join(indent(tile.text, "    " * tile.level) for tile in tiles)


def _shuffled(tiles: list[Tile], seed: str) -> list[Tile]:
    """The same in every language, and on every version of Python."""
    return [tile for _, tile in sorted((_digest(f"{seed} {n} {tile.key}"), tile) for n, tile in enumerate(tiles))]


def _arrangement(program: str, offered: list[Tile]) -> list[tuple[int, int]] | None:
    """Which of the offered lines make this program, each with its level, if that is possible."""
    unused, found = dict(enumerate(offered)), []
    for wanted in _tiles(Code(0, program), Problems()):
        number = next((number for number, tile in unused.items() if tile.text == wanted.text), None)
        if number is None:
            return None
        del unused[number]
        found.append((number, wanted.level))
    return found


def _arrange(trial: "Trial", program: str) -> None:
    widget, level = trial.widget, 0
    widget.pick()
    for number, wanted in _arrangement(program, trial.item.found["shuffled"]) or []:
        widget.root.locator(".lesson-offered input").nth(number).check()  # it arrives at the level of the line above
        for _ in range(abs(wanted - level)):
            widget.button("indent" if wanted > level else "outdent").click()
        level = wanted

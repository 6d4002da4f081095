"""Find the bug: pick the faulty line, then repair the program."""

import re
from typing import TYPE_CHECKING, Any

from lessonkit.authoring import elements, highlight
from lessonkit.authoring.elements import unsearchable
from lessonkit.authoring.frame import Frame, Parts
from lessonkit.authoring.grader import Grader
from lessonkit.authoring.model import GRADING_SEED, Code, Item
from lessonkit.authoring.pieces import Block
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.words import Words
from lessonkit.kinds.base import Fences
from lessonkit.kinds.exercise import choice_list
from lessonkit.kinds.program import Program
from lessonkit.runner.protocol import node

if TYPE_CHECKING:
    from lessonkit.checking.trials import Trial


MAX_OTHER_REPAIRS = 10
_FIX = re.compile(r"#\s*+(?P<other>or\s++)?fix:", re.IGNORECASE)


class Bug(Program):
    name = "bug"

    def read(self, item: Item, block: Block, fences: Fences, problems: Problems) -> None:
        super().read(item, block, fences, problems)
        buggy = item.code.text.split("\n")
        repairs: dict[int, str] = {}
        others: dict[int, str] = {}
        for number, text in enumerate(buggy):
            if not (mark := _FIX.search(text)):
                continue
            buggy[number] = faulty = text[: mark.start()].rstrip()
            if _FIX.search(text, mark.end()):
                problems.add(item.code.line + number + 1, "a line has one repair. `# or fix:` is for another line.")
            if not faulty:
                problems.add(
                    item.code.line + number + 1, "this `# fix:` stands alone. Put it at the faulty line's end."
                )
            (others if mark["other"] else repairs)[number] = (
                faulty.removesuffix(faulty.lstrip()) + text[mark.end() :].strip()
            )
        if not repairs:
            problems.add(item.code.line, "no line is marked as faulty. End it with `# fix: the right line`.")

        if len(others) > MAX_OTHER_REPAIRS:
            return problems.add(
                item.code.line, f"at most {MAX_OTHER_REPAIRS} lines can have an `# or fix:`. Keep fewer."
            )

        def program(changes: dict[int, str]) -> Code:
            return item.code._replace(text="\n".join(changes.get(number, text) for number, text in enumerate(buggy)))

        item.faulty_lines = [number + 1 for number in [*repairs, *others]]
        item.other_repairs = [program({number: repair}) for number, repair in others.items()]
        item.code, item.solution = program({}), program(repairs)

    def translate(self, item: Item, words: Words) -> None:
        super().translate(item, words)
        item.other_repairs = [words.in_code(repair) for repair in item.other_repairs]

    def verify_start(self, item: Item, grader: Grader) -> None:
        if "behaviour" in grader.must_fail(item.code, "the buggy program"):
            # The learner starts from its symptoms, unless it never ends.
            item.output = grader.verifier.ask("run", item, item.code.text, grader.seconds, seed=GRADING_SEED)[:-1]
        for repair in item.other_repairs:
            if grader.grade(repair.text).get("verdict") != "correct":
                message = "an `# or fix:` does not repair this program on its own. Fix or remove it."
                grader.verifier.refuse(item, repair.line, message)

    def choices(self, item: Item) -> list[str]:
        return ["", *(line.strip() for line in item.code.text.split("\n"))]  # lines are counted from 1

    def controls(self, item: Item) -> dict[str, Any]:
        return {"code": item.code.text, "right": item.faulty_lines}

    def render(self, frame: Frame) -> Parts:
        code = frame.spec["code"] = frame.item.code.text
        frame.secret["right"] = frame.item.faulty_lines
        lines = [
            (n, node("span", "", line, translate="no"))
            for n, line in enumerate(highlight.lines(code), 1)
            if line.strip()
        ]
        picker = choice_list(frame, "pick_line", False, list(lines), "lesson-picker highlight")
        return [
            *frame.around(node("div", "", picker, unsearchable(elements.editor(code, hidden="")))),
            self.below_code(frame),
        ]

    def try_out(self, trial: "Trial") -> None:
        faulty, lines = trial.item.faulty_lines, enumerate(trial.item.code.text.split("\n"), 1)
        if innocent := next((number for number, text in lines if text.strip() and number not in faulty), None):
            trial.widget.pick(innocent)
            trial.check(f"picking line {innocent}", "wrong")
        trial.widget.pick(faulty[0])
        trial.check("picking the faulty line", None)
        trial.check("the unrepaired program", "wrong")
        self.try_programs(trial, trial.widget.write, "pass", "a program that does nothing")

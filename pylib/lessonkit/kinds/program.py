"""Exercises whose answer is a program. It is graded by behaviour: the solution passes, and no mistake does."""

from collections.abc import Callable, Mapping
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, ClassVar, Literal

from lessonkit.authoring import elements, highlight, short_form
from lessonkit.authoring.frame import Frame
from lessonkit.authoring.grader import Grader, verify_grading
from lessonkit.authoring.model import GRADING_SEED, Code, Item
from lessonkit.authoring.pieces import Block
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.verifier import Verifier
from lessonkit.authoring.words import Words
from lessonkit.kinds.base import Fences, Role
from lessonkit.kinds.exercise import Exercise, below_question
from lessonkit.runner.grading.key import Source, Span
from lessonkit.runner.protocol import Node

if TYPE_CHECKING:
    from lessonkit.checking.trials import Trial

CASES = 40


def line_spans(code: str) -> list[Span]:
    starts = [0, *accumulate(len(line) + 1 for line in code.split("\n"))]
    return [(start, end - 1) for start, end in pairwise(starts)]


class Program(Exercise):
    """Its `read` must leave the right program in `item.solution`."""

    fences: ClassVar[Mapping[str, Role]] = {
        "check": Role(),
        "inputs": Role(options=("cases", "tolerance")),
        "mistake": Role(options=("says", "replaces"), repeats=True),
        "equivalent": Role(options=("because", "replaces"), repeats=True),
    }
    tools: ClassVar[tuple[str, ...]] = ("step",)  # buttons besides those of every exercise
    # What a learner can change, and so which mutants `lessonkit check` tries.
    editable: ClassVar[Literal["all", "blanks", "nothing"]] = "all"

    def read(self, item: Item, block: Block, fences: Fences, problems: Problems) -> None:
        item.check, item.oracle = (next(iter(fences.get(role, [])), None) for role in ("check", "inputs"))
        item.mistakes, item.equivalents = fences.get("mistake", []), fences.get("equivalent", [])
        for empty in (fence for fence in (item.check, item.oracle) if fence and not fence.text.strip()):
            problems.add(empty.line, "this fence is empty, so it asserts nothing. Fill it, or remove it.")
        for unexplained in (fence for fence in item.equivalents if not fence.option("because")):
            problems.add(unexplained.line, 'say why this is right too. Add because="..." to the fence.')

    def translate(self, item: Item, words: Words) -> None:
        def translated(fence: Code) -> Code:
            options = ((name, words.in_code(Code(0, value)).text) for name, value in fence.options)
            return words.in_code(fence)._replace(options=tuple(options))

        super().translate(item, words)
        item.mistakes, item.equivalents = ([*map(translated, fences)] for fences in (item.mistakes, item.equivalents))
        item.solution, item.check, item.oracle = (
            code and words.in_code(code) for code in (item.solution, item.check, item.oracle)
        )

    def starter(self, item: Item) -> str:
        """The lines that the learner is given. What they print is never taken for a stray `print`."""
        return item.code.text

    def written_lines(self, item: Item) -> list[int]:
        """Those of the solution that are not in the starter, counted from 0."""
        assert item.solution
        given, whole = (
            [line.partition("  #")[0].rstrip() for line in code.text.split("\n")] for code in (item.code, item.solution)
        )
        changes = SequenceMatcher(None, given, whole, autojunk=False).get_opcodes()
        numbers = {n for change, _, _, start, end in changes if change != "equal" for n in range(start, end)}
        for change, first, _, start, _ in changes:  # to take a line out of a block is to write in that block
            if change == "delete" and given[first].startswith(" ") and not given[first].lstrip().startswith("#"):
                numbers.add(max(start - 1, 0))
        return sorted(number for number in numbers if whole[number].strip())

    def written(self, item: Item) -> list[Span]:
        assert item.solution
        spans = line_spans(item.solution.text)
        return [spans[number] for number in self.written_lines(item)]

    def source(self, item: Item) -> Source:
        assert item.solution
        inputs = item.oracle or Code(0, "")
        return {
            "solution": item.solution.text,
            "starter": self.starter(item),
            "written": self.written(item),
            "check": item.check.text if item.check else "",
            "inputs": inputs.text,
            "cases": int(inputs.option("cases") or CASES),
            "tolerance": float(inputs.option("tolerance")) if inputs.option("tolerance") else None,
        }

    def whole(self, item: Item, fence: Code) -> str:
        """The program that a `mistake` or an `equivalent` stands for. Raises `short_form.Unclear`."""
        assert item.solution
        fences = "\n".join(code.text for code in (item.check, item.oracle) if code)
        needed = "\n".join(link.cell["code"] for link in item.chain)
        replaces, written = fence.option("replaces"), self.written_lines(item)
        return short_form.whole_program(fence.text, item.solution.text, replaces, written, fences, needed)

    def verify_start(self, item: Item, grader: Grader) -> None:
        """Once the solution has passed: prove that what the learner starts from does not."""

    def verify(self, item: Item, verifier: Verifier) -> None:
        for fences in (item.mistakes, item.equivalents):
            for number, fence in enumerate(fences):
                try:
                    fences[number] = fence._replace(text=self.whole(item, fence))
                except short_form.Unclear as unclear:
                    verifier.refuse(item, fence.line, str(unclear))
        if not item.broken:
            verify_grading(item, verifier, self.source(item), self.verify_start)

    def shown_solution(self, item: Item) -> str:
        assert item.solution
        return item.solution.text

    def below_code(self, frame: Frame) -> Node:
        item = frame.item
        assert item.solution
        frame.secret |= {"key": item.found["key"], "inputs": item.inputs, "seed": GRADING_SEED}
        if item.is_needed:
            frame.secret["program"] = item.solution.text
        solution = elements.listing(highlight.whole(self.shown_solution(item)))
        return below_question(frame, ["check", "run", "stop"], solution, self.tools)

    def try_programs(
        self, trial: "Trial", enter: Callable[[str], None], nonsense: str, what: str, right: str = ""
    ) -> None:
        """`enter` puts a program into the controls. `nonsense`, called `what`, must be refused."""
        assert trial.item.solution
        for number, mistake in enumerate(trial.item.mistakes, 1):
            enter(mistake.text)
            trial.check(f"mistake {number}", "wrong", mistake.says)
        enter(nonsense)
        fix = "Make the `check` stricter, or see that no cell it needs already holds the answer."
        trial.check(what, "wrong", fix=fix)
        enter(right or trial.item.solution.text)
        trial.solve("the solution")

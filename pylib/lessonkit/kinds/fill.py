"""Fill in the `___blanks___` of a program."""

from itertools import accumulate
from typing import TYPE_CHECKING, Any

from lessonkit.authoring import blanks, elements, highlight, short_form
from lessonkit.authoring.elements import AS_TYPED
from lessonkit.authoring.frame import Frame, Parts
from lessonkit.authoring.model import Code, Item
from lessonkit.authoring.pieces import Block
from lessonkit.authoring.problems import Problems
from lessonkit.kinds.base import Fences
from lessonkit.kinds.exercise import NO_ANSWER
from lessonkit.kinds.program import Program
from lessonkit.runner.grading.key import Span
from lessonkit.runner.markup import Html, to_html
from lessonkit.runner.protocol import node

if TYPE_CHECKING:
    from lessonkit.checking.trials import Trial


class Fill(Program):
    name = "fill"
    tools = ()
    editable = "blanks"

    def read(self, item: Item, block: Block, fences: Fences, problems: Problems) -> None:
        super().read(item, block, fences, problems)
        answers = blanks.split(item.code.text)[1]
        if not answers or not all(answers):
            problems.add(item.code.line, "a blank needs its answer inside. Write each one as ___answer___.")
            return
        item.solution = item.code._replace(text=blanks.filled(item.code.text))

    def starter(self, item: Item) -> str:
        return blanks.filled(item.code.text)

    def written(self, item: Item) -> list[Span]:
        around, answers = blanks.split(item.code.text)
        ends = accumulate(len(before) + len(answer) for before, answer in zip(around, answers, strict=False))
        return [(end - len(answer), end) for end, answer in zip(ends, answers, strict=True)]

    def whole(self, item: Item, fence: Code) -> str:
        text = super().whole(item, fence) if fence.option("replaces") else fence.text
        if (program := short_form.whole_template(text, item.code.text)) is None:
            fix = "Give the lines that differ, changed only in their blanks, or all the blanks as ___answer___."
            raise short_form.Unclear(f"no learner can make this mistake. {fix}")
        return blanks.filled(program)

    def controls(self, item: Item) -> dict[str, Any]:
        return {"around": blanks.split(item.code.text)[0]}

    def render(self, frame: Frame) -> Parts:
        around, answers = blanks.split(frame.item.code.text)
        frame.spec["around"] = around
        mark = f"blank{frame.item.version}"  # a name, so that the code around it is coloured as usual
        pieces = highlight.whole(mark.join(around)).split(mark)
        labels = (frame.say("blank", number=number + 1, count=len(answers)) for number in range(len(answers)))
        boxes = [to_html(node("input", "lesson-blank", type="text", aria_label=label, **AS_TYPED)) for label in labels]
        code = Html("".join(piece + box for piece, box in zip(pieces, [*boxes, ""], strict=True)))
        return [*frame.around(elements.listing(code)), self.below_code(frame)]

    def try_out(self, trial: "Trial") -> None:
        template = trial.item.code.text
        trial.check("an empty blank", None)
        self.try_programs(
            trial,
            lambda program: trial.widget.fill(blanks.answers_in(program, template) or []),
            blanks.BLANK.sub(f"___{NO_ANSWER}___", template),
            f"`{NO_ANSWER}` in every blank",
            right=template,
        )

    def notebook_code(self, item: Item, blank: str) -> str:
        return blank.join(blanks.split(item.code.text)[0])

"""A question with options to tick."""

import re
from typing import TYPE_CHECKING, Any

from lessonkit.authoring.elements import unsearchable
from lessonkit.authoring.frame import Frame, Parts
from lessonkit.authoring.model import Item, Option
from lessonkit.authoring.pieces import Block, Fence, Line
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.verifier import Verifier
from lessonkit.kinds.base import Fences
from lessonkit.kinds.exercise import Exercise, below_question, choice_list
from lessonkit.runner.protocol import node

if TYPE_CHECKING:
    from lessonkit.checking.trials import Trial


_BULLET = r"(?:[-*+]|\d++[.)])"
_ANSWER = re.compile(rf"{_BULLET}\s*+\[\s*+([xX]?)\s*+\](?![(\[])\s*+(.+)")
# Another mark, another bullet or none, round brackets, or no text.
_GARBLED_ANSWER = re.compile(rf"(?:{_BULLET}|[–—•])?\s*+(?:\[\s*+[^\d\s\]]?\s*+\](?![(\[:])|\([ xX]\)\s|[☐☑☒])")
_NO_OPTION = "cannot read this option. Write `- [ ] text`, or `- [x] text` if it is right."
_QUOTE_IT = "Begin each line of feedback with `>`."
LONG_LINE = 60


class Quiz(Exercise):
    name = "quiz"
    options = ("id", "needs", "solution")
    program = "none"
    has_code = runs_in_browser = False
    in_notebook = "prose"

    def read(self, item: Item, block: Block, fences: Fences, problems: Problems) -> None:
        known = len(problems.found)
        _read_answers(item, block, problems)
        if len(problems.found) > known:
            return
        texts = [answer.text.text for answer in item.answers]
        if len(texts) < 2:
            problems.add(item.line, "a quiz needs two options or more. Write each as `- [ ] text`.")
        elif not any(answer.right for answer in item.answers):
            problems.add(item.line, "this quiz has no right option. Tick one: `- [x]`.")
        elif len(set(texts)) < len(texts):
            problems.add(item.line, "two options of this quiz are the same. Change one.")

    def verify(self, item: Item, verifier: Verifier) -> None:
        """There is nothing to run."""

    def controls(self, item: Item) -> dict[str, Any]:
        return {"right": [number for number, answer in enumerate(item.answers) if answer.right]}

    def render(self, frame: Frame) -> Parts:
        answers = frame.item.answers
        right = frame.secret["right"] = self.controls(frame.item)["right"]
        labels = [(number, frame.phrase(answer.text, "lesson-option")) for number, answer in enumerate(answers)]
        choices = choice_list(frame, "pick_several" if len(right) > 1 else "pick_one", len(right) > 1, labels)
        replies = [node("div", "lesson-reply", frame.prose(answer.feedback), hidden="") for answer in answers]
        return [*frame.around(choices), unsearchable(*replies), below_question(frame, ["check"], node("div"))]

    def try_out(self, trial: "Trial") -> None:
        right = [number for number, answer in enumerate(trial.item.answers) if answer.right]
        replies = trial.widget.root.locator(".lesson-reply").all_text_contents()
        for number, reply in enumerate(replies):
            if [number] != right:
                trial.widget.pick(number)
                trial.check(f"option {number + 1} alone", "wrong", reply)
        trial.widget.pick(*right)
        trial.solve("the right answer")


def _read_answers(quiz: Item, block: Block, problems: Problems) -> None:
    """Moves the options, and the feedback quoted under them, out of the prompt."""
    listings = [piece for piece in block.content if isinstance(piece, Fence) and piece.lines]
    listed = {line.number for listing in listings for line in listing.lines}
    comments = {line.number for fence in listings if "<!--" in fence.lines[0].text for line in fence.lines}
    lines, quiz.prompt = quiz.prompt, []
    above = Line(-1, "")
    for line in lines:
        text, last = line.text.strip(), quiz.answers[-1] if quiz.answers and not quiz.after_code else None
        is_prose, follows = line.number not in listed, above.number == line.number - 1 and bool(above.text.strip())
        if last and (line.number in comments or re.fullmatch("<!--.*-->", text)):
            continue
        if is_prose and (answer := _ANSWER.fullmatch(text)):
            if quiz.after_code:
                problems.add(quiz.after_code[0].number, f"this stands between two options. {_QUOTE_IT}")
                quiz.after_code = []
            elif not quiz.answers and follows and re.match(rf"{_BULLET}\s", above.text):
                problems.add(above.number, _NO_OPTION)
            quiz.answers.append(Option(Line(line.number, answer[2]), bool(answer[1])))
        elif is_prose and (_GARBLED_ANSWER.match(text) or (last and re.match(rf"{_BULLET}\s", line.text))):
            return problems.add(line.number, _NO_OPTION)
        elif last is None:
            (quiz.after_code if quiz.answers else quiz.prompt).append(line)
        elif text.startswith(">"):
            last.feedback.append(Line(line.number, text[1:].removeprefix(" ")))
        elif text and is_prose and follows and last.feedback:  # a quote, wrapped
            last.feedback.append(Line(line.number, text))
        elif text and is_prose and follows and _goes_on(last.text.text, text):
            last.text = Line(last.text.number, f"{last.text.text} {text}")
        elif text and ((is_prose and follows) or line.text.startswith(" ")):
            fix = "If it is part of the option, put it on the option's line."
            return problems.add(line.number, f"is this the option's feedback? {_QUOTE_IT} {fix}")
        elif text:
            quiz.after_code.append(line)
        above = line


def _goes_on(option: str, below: str) -> bool:
    """Whether a long option is wrapped in the middle of a sentence. Anything else may be feedback without its `>`."""
    if option.endswith((".", "!", "?")) or below[0].isupper():
        return False
    return len(option) >= LONG_LINE or (below[0].islower() and len(option.split()) >= 3)

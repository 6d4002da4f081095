"""Predict the output: typed, or picked if the author wrote distractors."""

import zlib
from typing import TYPE_CHECKING, Any, ClassVar

from lessonkit.authoring import elements, highlight
from lessonkit.authoring.elements import AS_TYPED, unsearchable
from lessonkit.authoring.frame import Frame, Parts
from lessonkit.authoring.model import Item
from lessonkit.authoring.pieces import Block
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.verifier import Verifier, printed, trimmed
from lessonkit.authoring.words import Words
from lessonkit.kinds.base import Fences, Role
from lessonkit.kinds.exercise import NO_ANSWER, Exercise, below_question, choice_list
from lessonkit.runner.grading.predict import same
from lessonkit.runner.protocol import Event, Key, node

if TYPE_CHECKING:
    from lessonkit.checking.trials import Trial


class Predict(Exercise):
    name = "predict"
    options = (*Exercise.options, "typed")
    fences: ClassVar = {"wrong": Role("text", ("says",), repeats=True)}

    def read(self, item: Item, block: Block, fences: Fences, problems: Problems) -> None:
        item.mistakes = fences.get("wrong", [])

    def translate(self, item: Item, words: Words) -> None:
        super().translate(item, words)
        item.mistakes = [words.in_output(distractor) for distractor in item.mistakes]

    def verify(self, item: Item, verifier: Verifier) -> None:
        *events, done = verifier.ask("run", item, item.code.text)
        text = printed(events)
        if not verifier.ended_well(item, item.code, done, "this program") or not verifier.is_steady(item, text):
            return
        if not text.strip():
            verifier.refuse(item, item.code.line, "this program prints nothing to predict. Add a `print`.")
        for number, wrong in enumerate(item.mistakes):
            if same(wrong.text, text):
                verifier.refuse(item, wrong.line, "this distractor equals the real output. Change or remove it.", text)
            elif any(same(wrong.text, earlier.text) for earlier in item.mistakes[:number]):
                verifier.refuse(item, wrong.line, "this distractor is there twice. Remove one.")
        item.found["expected"] = trimmed(text)

    def choices(self, item: Item) -> list[str]:
        return _outputs_to_pick(item)[0] if _is_picked(item) else []

    def controls(self, item: Item) -> dict[str, Any]:
        return {"right": [_outputs_to_pick(item)[1]]} if _is_picked(item) else {"typed": True}

    def grade(self, item: Item, verifier: Verifier, answer: str) -> Event:
        return verifier.ask("predict", item, "", answer=answer, key=_key(item))[-1]

    def render(self, frame: Frame) -> Parts:
        item = frame.item
        expected = item.found["expected"]
        if _is_picked(item):
            texts, right = _outputs_to_pick(item)
            says = [mistake.says for mistake in item.mistakes]
            frame.secret |= {"right": [right], "says": [*says[:right], "", *says[right:]]}
            answer = choice_list(
                frame, "pick_one", False, [(n, node("samp", "", text, translate="no")) for n, text in enumerate(texts)]
            )
        else:
            frame.secret["key"] = _key(item)
            box = node("textarea", rows=2 if "\n" in expected else 1, **AS_TYPED)
            answer = node("label", "lesson-prediction", node("span", "", frame.say("prediction")), box)
        rest = below_question(frame, ["check", "stop"], node("pre", "lesson-out", expected, translate="no"))
        return [*frame.around(elements.listing(highlight.whole(item.code.text))), unsearchable(answer), rest]

    def try_out(self, trial: "Trial") -> None:
        item, expected = trial.item, trial.item.found["expected"]
        if _is_picked(item):
            texts, right = _outputs_to_pick(item)
            for mistake in item.mistakes:
                trial.widget.pick(texts.index(mistake.text))
                trial.check(f"the distractor `{mistake.text}`", "wrong", mistake.says)
            trial.widget.pick(right)
        else:
            for text, says in [(NO_ANSWER, ""), *((mistake.text, mistake.says) for mistake in item.mistakes)]:
                trial.widget.fill([text])
                trial.check("a wrong prediction", "wrong", says)
            trial.widget.fill([expected])
        trial.solve("the real output")


def _key(item: Item) -> Key:
    return {"expected": item.found["expected"], "foreseen": {wrong.text: wrong.says for wrong in item.mistakes}}


def _is_picked(item: Item) -> bool:
    return bool(item.mistakes) and "typed" not in item.options


def _outputs_to_pick(item: Item) -> tuple[list[str], int]:
    """The distractors in source order with the real output among them, and its place."""
    texts = [mistake.text for mistake in item.mistakes]
    right = zlib.crc32(item.id.encode()) % (len(texts) + 1)
    return [*texts[:right], item.found["expected"], *texts[right:]], right

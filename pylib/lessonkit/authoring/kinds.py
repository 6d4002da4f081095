"""What each kind of block must hold, and what is special in it: blanks, fixes, a quiz's options."""

import re
from collections.abc import Callable, Collection

from lessonkit import shelf
from lessonkit.authoring import blanks
from lessonkit.authoring.model import Code, Item, Option, names
from lessonkit.authoring.problems import Problems
from lessonkit.authoring.syntax import Line

MAX_OTHER_REPAIRS = 10
_FIX = re.compile(r"#\s*+(?P<other>or\s++)?fix:", re.IGNORECASE)
_ANSWER = re.compile(r"[-*+]\s++\[(\s?|[xX])\]\s++(.*)")


def _code(item: Item, problems: Problems) -> None:
    if item.solution is None:
        problems.add(item.line, "this exercise has no solution. Add a `python solution` fence.")
    if not item.code.line:
        problems.add(item.line, "this exercise has no starter. Add a `python starter` fence.")


def _fill(item: Item, problems: Problems) -> None:
    answers = blanks.split(item.code.text)[1]
    if not answers or not all(answers):
        problems.add(item.code.line, "a blank needs its answer inside. Write each one as ___answer___.")
        return
    item.solution = item.code._replace(text=blanks.filled(item.code.text))
    for mistake in item.mistakes:
        if blanks.answers_in(mistake.text, item.code.text) is None:
            problems.add(mistake.line, "no learner can make this mistake. Change only what is in the blanks.")


def _bug(item: Item, problems: Problems) -> None:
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
            problems.add(item.code.line + number + 1, "this `# fix:` stands alone. Put it at the faulty line's end.")
        (others if mark["other"] else repairs)[number] = (
            faulty.removesuffix(faulty.lstrip()) + text[mark.end() :].strip()
        )
    if not repairs:
        problems.add(item.code.line, "no line is marked as faulty. End it with `# fix: the right line`.")

    if len(others) > MAX_OTHER_REPAIRS:
        return problems.add(item.code.line, f"at most {MAX_OTHER_REPAIRS} lines can have an `# or fix:`. Keep fewer.")

    def program(changes: dict[int, str]) -> Code:
        return item.code._replace(text="\n".join(changes.get(number, text) for number, text in enumerate(buggy)))

    item.faulty_lines = [number + 1 for number in [*repairs, *others]]
    item.other_repairs = [program({number: repair}) for number, repair in others.items()]
    item.code, item.solution = program({}), program(repairs)


def read_answers(quiz: Item, in_listings: Collection[int]) -> None:
    """Moves the options, and the feedback quoted under them, out of the prompt."""
    lines, quiz.prompt = quiz.prompt, []
    for line in lines:
        text, last = line.text.strip(), quiz.answers[-1] if quiz.answers and not quiz.after_code else None
        if line.number not in in_listings and (answer := _ANSWER.fullmatch(text)):
            quiz.answers.append(Option(Line(line.number, answer[2]), answer[1].lower() == "x"))
        elif last is None or line.number in in_listings:
            (quiz.after_code if quiz.answers else quiz.prompt).append(line)
        elif text.startswith(">"):
            last.feedback.append(Line(line.number, text[1:].removeprefix(" ")))
        elif text and last.feedback and last.feedback[-1].number == line.number - 1:  # a quote, wrapped
            last.feedback.append(Line(line.number, text))
        elif text and line.text.startswith(" "):  # a long answer, wrapped
            last.text = Line(last.text.number, f"{last.text.text} {text}")
        elif text:
            quiz.after_code.append(line)


def _quiz(item: Item, problems: Problems) -> None:
    texts = [answer.text.text for answer in item.answers]
    if len(texts) < 2:
        problems.add(item.line, "a quiz needs two options or more. Write each as `- [ ] text`.")
    elif not any(answer.right for answer in item.answers):
        problems.add(item.line, "this quiz has no right option. Tick one: `- [x]`.")
    elif len(set(texts)) < len(texts):
        problems.add(item.line, "two options of this quiz are the same. Change one.")


def _walk(item: Item, problems: Problems) -> None:
    if not item.steps:
        problems.add(item.line, "this walk has no steps. Add a `//// step` block.")


def _pad(item: Item, problems: Problems) -> None:
    if "grid" in item.options and item.options.keys() & {"size", "upload"}:
        problems.add(item.line, "a pad with `grid` takes neither `size` nor `upload`. Remove one.")
    elif "start" in item.options and "grid" not in item.options:
        problems.add(item.line, "only a pad with `grid` takes `start`. Remove it.")


def _shelf(item: Item, problems: Problems) -> None:
    if not names(item.options.get("files", "")):
        problems.add(item.line, "this shelf lists no files. Add `files: a.npz, b.csv`.")
    for name in names(item.options.get("files", "")):
        try:
            shelf._path(name)
        except ValueError as error:
            problems.add(item.line, f"{error}.")


FINISH: dict[str, Callable[[Item, Problems], None]] = {
    "code": _code,
    "fill": _fill,
    "bug": _bug,
    "quiz": _quiz,
    "walk": _walk,
    "pad": _pad,
    "shelf": _shelf,
}

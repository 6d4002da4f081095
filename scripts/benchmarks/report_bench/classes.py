"""A class's export files. No real class has been observed: the shares below are assumptions."""

import random
from pathlib import Path
from typing import Any

from lessonkit.authoring import blanks
from lessonkit.reporting.exercises import Exercise
from scripts.benchmarks.report_bench.programs import restyled, rewritten, slipped
from scripts.support.exports import export

FINISHERS = 0.5  # the others stop at some exercise, any as likely as another
SKIPPED = 0.1
WRONG = 0.12  # of the last answers. Half are expected mistakes, and half random slips.
COMMON_WAYS = [8, 4, 2, 1, 1]  # how often each of an exercise's usual right programs is written
STUDENTS_PER_LOOP = 60
TERM_START_MS = 1_790_000_000_000


class Class:
    def __init__(self, course: str, exercises: list[Exercise], own: float) -> None:
        """`own` is the share of written programs that have a syntax tree of their own."""
        self._course, self._exercises, self._own = course, exercises, own
        self._rng = random.Random(1)
        self.programs = self.loops = 0
        self.texts: set[str] = set()

    def write(self, folder: Path, count: int) -> None:
        rng = self._rng
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(count):
            end = len(self._exercises) if rng.random() < FINISHERS else 1 + rng.randrange(len(self._exercises))
            work = {each.key: self._entry(each) for each in self._exercises[:end] if rng.random() > SKIPPED}
            written = [key for key, entry in work.items() if "code" in entry]
            if written and number % STUDENTS_PER_LOOP == 0:
                loop = f"\ncount = {number}\nwhile count >= 0:\n    count += 1"
                work[rng.choice(written)] |= {"code": loop, "solved": False}
                self.loops += 1
            text = export(work, f"Student {number + 1:04}", self._course)
            (folder / f"student-{number + 1:04}.json").write_text(text, "utf-8")

    def _entry(self, exercise: Exercise) -> dict[str, Any]:
        rng, is_right = self._rng, self._rng.random() > WRONG
        answer = self._answer(exercise, is_right)
        if exercise.is_program:
            self.programs += 1
            self.texts.add(f"{exercise.key} {answer}")
        return answer | {
            "at": TERM_START_MS + rng.randrange(10**10),
            "base": exercise.item.version,
            "tried": True,
            "solved": is_right,
            "hints": rng.choice([0, 0, 0, 1, 2]),
            "solutionShown": rng.random() < 0.08,
        }

    def _answer(self, exercise: Exercise, is_right: bool) -> dict[str, Any]:
        rng, item, controls = self._rng, exercise.item, exercise.kind.controls(exercise.item)
        if "code" in controls:
            return {"code": restyled(self._program(exercise, is_right), item.code.text, rng), "lineFound": True}
        if "around" in controls:
            forms = ["{}", "{}", "({})", " {}"]
            right = [rng.choice(forms).format(text) for text in blanks.split(item.code.text)[1]]
            return {"blanks": right if is_right else [slipped(right[0], rng), *right[1:]]}
        if "lines" in controls:
            lines = [f"{tile.key}:{tile.level}" for tile in item.found["tiles"] if not tile.decoy]
            return {"lines": lines if is_right else rng.sample(lines, len(lines))}
        if "typed" in controls:
            return {"prediction": exercise.right_answer if is_right else slipped(exercise.right_answer, rng)}
        picked = controls["right"] if is_right else [rng.randrange(len(exercise.options))]
        return {"picked": picked, "options": exercise.options}

    def _program(self, exercise: Exercise, is_right: bool) -> str:
        rng, item, solution = self._rng, exercise.item, exercise.right_answer
        if not is_right:
            return rng.choice([*item.mistakes, item.code]).text if rng.random() < 0.5 else slipped(solution, rng)
        if rng.random() < self._own:
            return rewritten(solution, rng.randrange(10**9))
        [way] = rng.choices(range(len(COMMON_WAYS)), COMMON_WAYS)
        return rewritten(solution, way) if way else solution

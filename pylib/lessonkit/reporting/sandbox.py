"""Grades answers one after another in one Python under Deno. Nothing is cached, so no answer is left on the disk."""

import json
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from lessonkit.authoring.grader import plain_text
from lessonkit.reporting.exercises import Exercise
from lessonkit.runner.protocol import Event, clipped
from lessonkit.toolchain import cache
from lessonkit.toolchain.host import Host, Launch

# The time limit of an answer that no page has accepted: some seconds, and a multiple of the solution's time.
BASE_SECONDS, LOOP_SECONDS, SLOWDOWN = 3.0, 1.0, 10
BATCH_SECONDS, BATCH_SOLUTIONS = 4.0, 20  # a batch takes so long that the self-test after it costs little
SOLUTION_PATIENCE = 3  # times its limit, since the first run also loads libraries and data
MAX_FEEDBACK = 1_000
_ALWAYS_WRONG = "raise SystemExit(1)"
_ENDINGS = {"timeout": "It did not end within the time limit.", "crashed": "It crashed Python."}


class Verdict(NamedTuple):
    passed: bool
    feedback: str = ""
    behaviour: Hashable = None  # equal for wrong programs that fail in the same way
    review: str = ""  # why a person should look at it


@dataclass(eq=False)
class Job:
    """Stands for all answers to an exercise that must get the same verdict."""

    attempts: list[tuple[int, str]]  # each with the number of the exercise's version
    accepted: bool = False  # a file says that the page has accepted it
    review: str = ""  # why a pass would not be taken at its word
    verdict: Verdict | None = None

    @property
    def may_loop(self) -> bool:
        return not self.accepted and "while" in self.attempts[0][1]


_TAMPERS = Verdict(False, review="It changes how other answers are graded.")


def _verdict(done: Event) -> Verdict:
    if done["status"] not in ("ok", "error", "input"):
        return Verdict(False, _ENDINGS.get(done["status"], _ENDINGS["crashed"]), done["status"])
    if done.get("verdict") == "correct":
        return Verdict(True)
    error = done["error"]["text"].rpartition("\n")[2] if "error" in done else ""
    feedback = clipped((plain_text(done.get("feedback", "")) + error).strip(), MAX_FEEDBACK)
    return Verdict(False, feedback, json.dumps(done["behaviour"]) if "behaviour" in done else None)


class Sandbox:
    def __init__(self, launch: Launch) -> None:
        self._host = Host(launch)
        self._host.spawn()
        self._warm: set[Exercise] = set()
        self._solution_seconds: dict[Exercise, float] = {}
        self._timed: set[Exercise] = set()
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True
        self._host.close()

    def grade_batch(self, exercise: Exercise, next_job: Callable[[], Job | None]) -> None:
        """The runner undoes what a run did to modules, but not inside their classes. So each batch is tested after."""
        self._warm_up(exercise)
        end = time.monotonic() + max(BATCH_SECONDS, BATCH_SOLUTIONS * self._solution_seconds[exercise])
        jobs: list[Job] = []
        while job := next_job():
            job.verdict = self._grade(exercise, job)
            jobs.append(job)
            if not self._host.ready or time.monotonic() > end:
                break
        self._confirm(exercise, jobs)

    def _confirm(self, exercise: Exercise, jobs: list[Job]) -> None:
        """The jobs have just been graded. If one of them may have spoilt Python for the next, find it."""
        if not jobs:
            return
        if not self._host.ready:  # the last has ended Python, and with it the evidence against the others
            *others, last = jobs
            self._regrade(exercise, others)
            if any(job.verdict is _TAMPERS for job in others):
                self._regrade(exercise, [last])
        elif not self._grades_truly(exercise):
            self._host.close()
            if len(jobs) == 1:
                jobs[0].verdict = _TAMPERS
            else:
                self._regrade(exercise, jobs[: len(jobs) // 2])
                self._regrade(exercise, jobs[len(jobs) // 2 :])

    def _regrade(self, exercise: Exercise, jobs: list[Job]) -> None:
        waiting = jobs[::-1]
        while waiting:
            self.grade_batch(exercise, lambda: waiting.pop() if waiting else None)

    def _warm_up(self, exercise: Exercise) -> None:
        if not self._host.ready:
            self._warm.clear()
        if exercise in self._warm:
            return
        if not self._solution_passes(exercise):
            self._host.close()
            self._warm.clear()
            if not self._solution_passes(exercise):
                raise cache.ToolchainError(f"The solution of {exercise.key} does not pass here. Is memory short?")
        self._warm.add(exercise)

    def _solution_passes(self, exercise: Exercise) -> bool:
        self._start()
        started = time.monotonic()
        passed = self._attempt(exercise, exercise.right_answer, lambda seconds: SOLUTION_PATIENCE * seconds).passed
        seconds = time.monotonic() - started
        self._solution_seconds[exercise] = min(seconds, self._solution_seconds.get(exercise, seconds))
        return passed

    def _grades_truly(self, exercise: Exercise) -> bool:
        if not exercise.is_program:  # then no answer has been run
            return True
        mistake = next((mistake.text for mistake in exercise.item.mistakes), _ALWAYS_WRONG)
        verdict = self._attempt(exercise, mistake)
        is_rejected = not (verdict.passed or verdict.review or verdict.behaviour in _ENDINGS)
        return is_rejected and self._solution_passes(exercise)

    def _grade(self, exercise: Exercise, job: Job) -> Verdict:
        """Most endless loops were stopped by hand, and are not worth the page's whole time limit each."""
        (_, as_written), *others = job.attempts
        if job.may_loop and exercise.is_program and self._loops(exercise, as_written):
            return _verdict({"status": "timeout"})
        limit = partial(min, BASE_SECONDS + SLOWDOWN * self._solution_seconds[exercise])
        verdict = self._attempt(exercise, as_written, float if job.accepted else limit)
        for version, answer in others:
            if not verdict.passed and self._host.ready and self._attempt(exercise, answer, version=version).passed:
                return Verdict(True)
        return verdict

    def _loops(self, exercise: Exercise, program: str) -> bool:
        """The runner can end a loop itself, which spares Python a restart."""
        if exercise not in self._timed:  # the warm-up took longer than an answer will
            self._timed.add(exercise)
            self._solution_passes(exercise)
        seconds, started = LOOP_SECONDS + SLOWDOWN * self._solution_seconds[exercise], time.monotonic()
        verdict = self._attempt(exercise, program, partial(min, seconds + BASE_SECONDS), loop_seconds=seconds)
        return verdict.behaviour == "timeout" or (not verdict.passed and time.monotonic() > started + seconds)

    def _attempt(self, exercise: Exercise, answer: str, limit: Callable[[float], float] = float, **how: Any) -> Verdict:
        """`limit` turns the page's time limit into ours."""
        try:
            return _verdict(exercise.grade(answer, lambda request, seconds: self._ask(request, limit(seconds)), **how))
        except (LookupError, TypeError, ValueError, RecursionError):  # the answer has sent events of its own making
            self._host.close()
            return _TAMPERS

    def _start(self) -> None:
        if self._stopped:
            raise cache.ToolchainError("The report was stopped.")
        self._host.start()

    def _ask(self, request: Mapping[str, Any], seconds: float) -> list[Event]:
        self._start()
        # The host extends its limit for each needed cell that reports its end, and an answer could forge such reports.
        watchdog = threading.Timer((1 + len(request["needs"])) * seconds + 1, self._host.close)
        watchdog.start()
        try:
            return self._host.ask(request, seconds)
        finally:
            watchdog.cancel()

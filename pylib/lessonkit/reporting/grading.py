"""Grades a class's answers: equal ones once, an exercise's together, and on all cores."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import chain
from math import ceil

from lessonkit.reporting.exercises import Exercise
from lessonkit.reporting.sandbox import Job, Sandbox, Verdict
from lessonkit.reporting.screening import UNREADABLE, reason_for_review
from lessonkit.reporting.submissions import Answer
from lessonkit.toolchain.host import Launch
from lessonkit.toolchain.results import MAX_HOSTS

TEXTS_FOR_A_SANDBOX = 100  # fewer would not repay its start

Attempts = tuple[tuple[int, str], ...]
OnProgress = Callable[[float], None]  # is given the share that is done


class Queue:
    """Jobs of one exercise. Several threads may take from it."""

    def __init__(self, exercise: Exercise, jobs: Iterable[Job]) -> None:
        self.exercise = exercise
        # What may end Python goes first, since the answers before it in its batch are then graded again.
        self.jobs = deque(sorted(jobs, key=lambda job: job.accepted))

    def take(self) -> Job | None:
        try:
            return self.jobs.popleft()
        except IndexError:
            return None


class Answers:
    """All written answers to one exercise."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self._accepted: dict[Attempts, bool] = {}
        self._jobs: dict[Attempts, Job] = {}

    def __len__(self) -> int:
        return len(self._accepted)

    @property
    def job_count(self) -> int:
        return len(set(self._jobs.values()))

    def add(self, answer: Answer, accepted: bool) -> None:
        if attempts := _attempts(answer):
            self._accepted[attempts] = accepted or self._accepted.get(attempts, False)

    def queues(self) -> tuple[Queue, Queue]:
        """Once all are added: the ordinary jobs, and those that may reach for the grader."""
        exercise, jobs = self.exercise, dict[Hashable, Job]()
        form = exercise.normal_form if exercise.is_program else str.strip
        for attempts, accepted in self._accepted.items():
            forms = {text: form(text) for text in {text for _, text in attempts}}
            job = jobs.setdefault(tuple((number, forms[text]) for number, text in attempts), Job(list(attempts)))
            job.accepted |= accepted
            self._jobs[attempts] = job
        for job in jobs.values() if exercise.is_program else ():
            job.review = reason_for_review(job.attempts[0][1], exercise.authors_words)
        ordinary = [job for job in jobs.values() if job.review in ("", UNREADABLE)]
        return Queue(exercise, ordinary), Queue(
            exercise, (job for job in jobs.values() if job.review not in ("", UNREADABLE))
        )

    def verdict(self, answer: Answer) -> Verdict:
        job = self._jobs[_attempts(answer)]
        assert job.verdict
        return Verdict(False, review=job.review) if job.verdict.passed and job.review else job.verdict


def _attempts(answer: Answer) -> Attempts:
    return tuple((number, text) for number, text in answer.get("attempts", []))


def grade_all(everything: list[Answers], launch: Launch, on_progress: OnProgress) -> None:
    texts = sum(map(len, everything))
    sandboxes = [Sandbox(launch) for _ in range(min(MAX_HOSTS, ceil(texts / TEXTS_FOR_A_SANDBOX)))]
    threads = ThreadPoolExecutor(MAX_HOSTS)
    try:
        pairs = [answers.queues() for answers in everything]  # while the sandboxes start
        ordinary, suspect = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        unbegun = iter(ordinary), iter(suspect)

        def waiting() -> int:
            return sum(len(queue.jobs) for queue in ordinary + suspect)

        total = waiting()

        def work(sandbox: Sandbox) -> None:
            """It helps with what the others have begun. No ordinary answer runs in a Python after a suspect one."""
            for queue in chain(unbegun[0], ordinary, unbegun[1], suspect):
                while queue.jobs:
                    sandbox.grade_batch(queue.exercise, queue.take)
                    on_progress(1 - waiting() / total)

        for future in as_completed([threads.submit(work, sandbox) for sandbox in sandboxes]):
            future.result()
    finally:
        for sandbox in sandboxes:
            sandbox.stop()
        threads.shutdown()
        for sandbox in sandboxes:  # one may have been restarting just then
            sandbox.stop()

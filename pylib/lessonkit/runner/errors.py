"""A real traceback, reduced to the lesson's own lines, with advice under it."""

import itertools
import traceback
from typing import Any

from lessonkit.runner.advice import about_error
from lessonkit.runner.protocol import MODULES, Node, clipped, node

MAX_FRAMES = 30
MAX_LINE = 1_000


def _in_lesson(name: str | None) -> bool:
    return (name or "").startswith(("<cell", "<check"))


def _text(whole: traceback.TracebackException) -> str:
    link: traceback.TracebackException | None = whole
    while link:
        frames = [frame for frame in link.stack if _in_lesson(frame.filename)]
        # A check's asserts run inside a lambda, which would show each of their lines twice.
        lambdas = {frame.lineno for frame in frames if (frame.filename, frame.name) == ("<check>", "<lambda>")}
        frames = [f for f in frames if f.filename != "<check>" or f.name == "<lambda>" or f.lineno not in lambdas]
        if len(frames) > MAX_FRAMES and len({frame.lineno for frame in frames[3:]}) > 1:  # plain repeats fold anyway
            frames = frames[:3] + frames[3 - MAX_FRAMES :]
        link.stack = traceback.StackSummary.from_list(frames)
        link = link.__cause__ or link.__context__
    lines = "".join(whole.format()).rstrip().split("\n")[-5 * MAX_FRAMES :]
    return "\n".join(clipped(line, MAX_LINE) for line in lines).encode(errors="replace").decode()


def report(error: BaseException) -> tuple[Node, dict[str, Any]]:
    """What the learner sees, and the facts: the error's type and text, and the line it reached in each cell."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1))
    # Looking up a package's lines would download its sources.
    whole = traceback.TracebackException.from_exception(error, limit=-1_100, lookup_lines=False, compact=True)
    text, advice = _text(whole), about_error(error, clipped(str(whole), MAX_LINE))
    facts = {
        "types": [kind.__name__ for kind in type(error).__mro__],
        "text": text,
        "lines": {name[len("<cell ") : -1]: line for name, line in places if name.startswith("<cell ")},
    }
    # The learner is spared the course's modules, but their author needs the place.
    if inside := [f"{name[len(MODULES) + 1 :]}, line {line}" for name, line in places if name.startswith(MODULES)]:
        facts["module"] = inside[-1]
    # Quoted code keeps its columns, for the marks under it. The messages between wrap.
    runs = itertools.groupby(text.splitlines(keepends=True), lambda line: line.startswith((" ", "Traceback")))
    parts = (node("span", "" if quoted else "lesson-message", "".join(lines)) for quoted, lines in runs)
    return node("div", "lesson-error", node("pre", "lesson-traceback", *parts), advice), facts

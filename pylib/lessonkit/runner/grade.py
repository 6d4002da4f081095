"""Does the learner's program behave like the author's solution, or like one of the expected mistakes?"""

import zlib

from lessonkit.runner import differences
from lessonkit.runner.checks import Check
from lessonkit.runner.prose import labelled, sentence
from lessonkit.runner.protocol import Behaviour, Mistake, Node, Result, clipped, node
from lessonkit.runner.run import Run
from lessonkit.runner.words import say


def grade(run: Run) -> Result:
    """Without a `solution` in the request, the program is the solution and only its own check can fail it."""
    check, check_code = Check(), run.request.get("check")
    run.program()
    run.output.flush()
    if check_code:
        run.output.muted = True
        run.attempt(lambda: check.run(check_code, run.namespace))
    behaviour: Behaviour = {
        "text": "".join(run.output.printed),
        "pictures": [str(zlib.crc32(ascii(picture).encode())) for picture in run.output.pictures.values()],
        "error": clipped(ascii(run.error), 200) if run.error else None,
        "checks": check.observations,
    }
    if run.error:
        faults = [sentence(say("check.raised")), *check.failure]
    elif check_code:
        faults = check.failure
    else:
        faults = _output_faults(behaviour, run.request.get("solution", behaviour))
    if faults and (says := _known_mistake(behaviour, run.request.get("mistakes", []), bool(check_code))):
        faults = [sentence(says, "lesson-says"), *faults[-1:]]
    verdict = "wrong" if faults else "correct"
    return run.finish(verdict=verdict, feedback=node("div", "", *faults), behaviour=behaviour)


def _output_faults(ours: Behaviour, theirs: Behaviour) -> list[Node]:
    if line := differences.first_difference(ours["text"], theirs["text"]):
        number, got, expected = line
        how = differences.between_texts(ours["text"], theirs["text"], line) or ""
        nothing = say("check.nothing")
        rows = (
            (say("check.expected"), clipped(expected, 400) or nothing),
            (say("check.got"), clipped(got, 400) or nothing),
        )
        one_line = "\n" not in ours["text"].rstrip() + theirs["text"].rstrip()
        where = "" if one_line and how else say("differs.line", line=number)
        return [sentence(f"{where} {how}".strip()), labelled(*rows)]
    return [sentence(say("differs.picture"))] if ours["pictures"] != theirs["pictures"] else []


def _known_mistake(ours: Behaviour, mistakes: list[Mistake], checked: bool) -> str | None:
    alike = [
        m for m in mistakes if (m["behaviour"]["error"], m["behaviour"]["checks"]) == (ours["error"], ours["checks"])
    ]
    same_output = [mistake for mistake in alike if not _output_faults(ours, mistake["behaviour"])]
    # Under a check, what the learner prints along the way is their own business.
    matches = same_output or (alike if checked else [])
    return matches[0]["says"] if matches else None

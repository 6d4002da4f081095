"""Tells an error that belongs to the lesson from one that the move to a page has caused."""

import re

from lessonkit.importing.model import Program
from lessonkit.runner.protocol import Event, clipped

# A browser's limits: no other packages or files, less memory, a shallow stack, 32-bit integers, and no threads.
_OF_THE_PAGE = {"ImportError", "OSError", "MemoryError", "RecursionError", "OverflowError", "EOFError"}
_OF_THE_PAGE_IN_TEXT = re.compile(r"thread|ipython|CapturedIO|int32|^\s*[%!?]|\?$", re.MULTILINE)
_IPYTHONS_OWN = re.compile(r"name '(In|Out|___?|_i+\d*|_\d+|get_ipython)' is not defined")


def _message(error: Event) -> str:
    lines = str(error["text"]).split("\n")
    named = (line for line in reversed(lines) if re.match(rf"[\w.]*{re.escape(error['types'][0])}\b", line))
    return clipped(next(named, lines[-1]), 200)


def _is_stored(program: Program, types: list[str], message: str) -> bool:
    """A missing module, file or name must be the very one that the notebook lacked."""
    stored = " ".join(str(output.get("evalue", "")) for output in program.cell.outputs)
    lacking = re.findall(r"'([^']+)'", message)[:1] if {"ImportError", "OSError", "NameError"} & set(types) else []
    return program.cell.stored_error in types[:-2] and all(name in stored for name in lacking)


def _cause(error: Event, missing: dict[str, str]) -> str:
    message = _message(error)
    if module := re.search(r"No module named '(\w+)", message):
        name = module[1]
        return f"there is no module `{name}`: {missing[name]}" if name in missing else f"a page has no module `{name}`"
    if "Network is unreachable" in error["text"]:
        return "it uses the network, which a page cannot. Put the file beside the notebook, and open that"
    if history := _IPYTHONS_OWN.search(message):
        return f"a page has no `{history[1]}`, which is IPython's own"
    return f"on a page it raises `{message}`" if _OF_THE_PAGE & set(error["types"]) else ""


def judge(program: Program, done: Event, missing: dict[str, str], unfinished: bool, is_intact: bool) -> str:
    """Why the page cannot hold it as a cell. An error that is the lesson's own gets `raises`.

    `unfinished` code uses an answer that the learner has yet to write. `is_intact` if no code above was left out.
    """
    if done["status"] == "timeout":
        return "it did not end in time. If it ends at all, make it a `slow` cell"
    if done["status"] != "error":
        return "" if done["status"] == "ok" else "it crashed Python, perhaps for lack of memory"
    error, cell = done["error"], program.cell
    types, message, cause = error["types"], _message(error), _cause(error, missing)
    is_tagged = "raises-exception" in cell.tags and not cell.stored_error
    if not _is_stored(program, types, message) and (cause or not (unfinished or is_tagged)):
        is_doubtful = _OF_THE_PAGE_IN_TEXT.search(error["text"]) or ("NameError" in types and not is_intact)
        if cause or cell.was_run or is_doubtful:
            return cause or f"it raises `{message}`, which the notebook does not show"
        cell.note(f"It is marked as raising `{message}`. The notebook has no output for it, so see that this is meant.")
    program.options["raises"] = types[0]
    return ""

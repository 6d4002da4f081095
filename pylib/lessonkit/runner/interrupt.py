"""Ends lesson code early, even inside `while True: try ... except:`, which is how beginners wrap input()."""

import sys
from types import CodeType
from typing import Any, NoReturn

_TOOL = 4  # an id that Python reserves for nothing


class Interrupted(BaseException):
    """Not an error of the learner's."""


def _monitoring() -> Any:
    return vars(sys)["monitoring"]  # newer than the oldest Python that type-checks this file


def _on_line(code: CodeType, line: int) -> None:
    if code.co_filename.startswith("<cell"):
        raise Interrupted


def interrupt() -> NoReturn:
    """From now until `resume`, every line of lesson code raises, so no handler can carry on."""
    monitoring = _monitoring()
    if monitoring.get_tool(_TOOL) is None:
        monitoring.use_tool_id(_TOOL, "lessonkit")
    monitoring.register_callback(_TOOL, monitoring.events.LINE, _on_line)
    monitoring.set_events(_TOOL, monitoring.events.LINE)
    raise Interrupted


def resume() -> None:
    if _monitoring().get_tool(_TOOL):
        _monitoring().set_events(_TOOL, 0)

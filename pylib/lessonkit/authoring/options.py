"""What the values of options look like. Each kind says which ones it takes."""

import re
from collections.abc import Collection

from lessonkit.authoring.problems import Problems, suggestion

_FORMS = {
    "id": (r"\w[\w.-]{0,99}", "up to 100 letters, digits, - and _"),
    "timeout": (r"[1-9]\d{0,3}(\.\d+)?|0\.0{0,2}[1-9]\d*", "a number of seconds, below 10000"),
    "size": (r"([1-9]\d{1,2}|1000) *x *([1-9]\d{1,2}|1000)", "width x height, such as 280x280, each at most 1000"),
    "grid": (r"([1-9]|[12]\d|3[0-2]) *x *([1-9]|[12]\d|3[0-2])", "columns x rows, such as 5x5, each at most 32"),
    "cases": (r"[1-9]\d{0,2}", "a number from 1 to 999"),
    "tolerance": (r"0?\.\d+|\d(\.\d+)?[eE]-\d{1,2}|0", "a share of the value, such as 1e-4"),
    "upload": (r"true|false|only", "true, false or only"),
    "megapixels": (r"[1-7](\.\d+)?|8|0\.[1-9]\d*", "a number from 0.1 to 8"),
    "solution": (r"hidden|shown", "hidden or shown"),
    "typed": (r"true", "true, or leave it out"),
    "line": (r"[1-9]\d{0,5}(#[1-9]\d{0,5})?", "a line number, or 3#2 for the second visit to line 3"),
    **dict.fromkeys(("slow", "varies", "folded", "hidden"), (r"(true)?", "the word alone")),
}


def check(
    kind: str,
    known: Collection[str],
    options: dict[str, str],
    line: int,
    problems: Problems,
    lines: dict[str, int] | None = None,
) -> None:
    """Reports and removes the options that are wrong. A block's options have `lines` of their own."""
    for name, value in list(options.items()):
        at, (form, fix) = (lines or {}).get(name, line), _FORMS.get(name, (".*", ""))
        if name not in known:
            problems.add(at, f"unknown option `{name}` for `{kind}`. {suggestion(name, known)}")
            del options[name]
        elif not re.fullmatch(form, value):
            problems.add(at, f"`{name}` cannot be `{value}`. Write {fix}.")
            del options[name]

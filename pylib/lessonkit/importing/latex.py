"""Rewrites the LaTeX that Jupyter's MathJax reads as LaTeX that the build can typeset."""

import re
from typing import NamedTuple

from lessonkit.authoring.mathml import MAX_FORMULA, FormulaError

MAX_EXPANSIONS = 500
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_DEFINITION = re.compile(
    r"\\(?P<by>(?:re)?newcommand|providecommand|DeclareMathOperator|def)\*?\s*(?:\{\s*(?P<braced>\\[A-Za-z]+)\s*\}"
    r"|(?P<bare>\\[A-Za-z]+))\s*(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\])?|(?P<marks>(?:#\d)*))"
)
_TEXT_WITH_FORMULA = re.compile(r"(\\(?:text\w*|mbox)\s*\{)([^{}$]*)\$([^$]+)\$")
# Each pattern, and what takes its place.
_REWRITES = [
    (r"\\(?:label|require)\s*\{[^{}]*\}|\\(?:nonumber|notag)(?![A-Za-z])", ""),
    (r"\\\\\s*\[[-\d.]+ *[a-z]{2}\]", r"\\\\"),
    (r"\\(?:begin|end)\{(?:equation|displaymath|math)\*?\}", ""),
    (r"\\begin\{eqnarray\*?\}", r"\\begin{array}{rcl}"),
    (r"\\begin\{(?:gather|gathered|multline)\*?\}", r"\\begin{array}{c}"),
    (r"\\end\{(?:eqnarray|gather|gathered|multline)\*?\}", r"\\end{array}"),
    (r"\\(begin|end)\{(?:alignat|alignedat|flalign)\*?\}(?:\{\d+\})?", r"\\\1{aligned}"),
    (r"\\arg(?![A-Za-z])", r"\\operatorname{arg}"),
    (r"(?<!\\qquad)\\tag\*?(?![A-Za-z])", r"\\qquad\\tag"),
    (r"`", "‘"),
]


class _Macro(NamedTuple):
    body: str
    arguments: int = 0
    default: str | None = None  # of the first argument, if that is optional


def _argument(tex: str, at: int) -> tuple[str, int]:
    """The group or token that begins there, and where it ends."""
    at = len(tex) - len(tex[at:].lstrip())
    depth = 0
    for token in re.compile(rf"{_COMMAND.pattern}|.", re.DOTALL).finditer(tex, at):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return tex[at + 1 : token.start()] if token[0] == "}" else token[0], token.end()
    raise FormulaError("a macro lacks an argument, or its braces do not match")


class Macros:
    """As in Jupyter, a definition holds for all later formulas."""

    def __init__(self) -> None:
        self._known: dict[str, _Macro] = {}

    def applied(self, tex: str) -> str:
        """The formula without its definitions, and with all macros expanded."""
        while found := _DEFINITION.search(tex):
            body, end = _argument(tex, found.end())
            body = rf"\operatorname{{{body}}}" if found["by"] == "DeclareMathOperator" else body
            count = int(found["count"] or (found["marks"] or "").count("#"))
            self._known[found["braced"] or found["bare"]] = _Macro(body, count, found["default"])
            tex = tex[: found.start()] + tex[end:]
        for _ in range(MAX_EXPANSIONS):
            if not (use := next((use for use in _COMMAND.finditer(tex) if use[0] in self._known), None)):
                return tex
            if len(tex := self._expanded(tex, use)) > MAX_FORMULA:
                break
        raise FormulaError("its macros expand without end")

    def _expanded(self, tex: str, use: re.Match[str]) -> str:
        macro, end, arguments = self._known[use[0]], use.end(), []
        if macro.default is not None:
            optional = re.compile(r"\[([^\]]*)\]").match(tex, end)
            arguments.append(optional[1] if optional else macro.default)
            end = optional.end() if optional else end
        while len(arguments) < macro.arguments:
            argument, end = _argument(tex, end)
            arguments.append(argument)
        pieces = re.split(r"#([1-9])", macro.body)
        pieces[1::2] = ["".join(arguments[int(number) - 1 : int(number)]) for number in pieces[1::2]]
        whole = tex[: use.start()]
        for piece in [*pieces, tex[end:]]:  # a letter must not lengthen the command before it
            whole += " " * bool(piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", whole[-40:])) + piece
        return whole


def _has_bare_rows(tex: str) -> bool:
    depth = 0
    for token in re.findall(rf"{_COMMAND.pattern}|[{{}}]", tex):
        depth += {"{": 1, r"\begin": 1, "}": -1, r"\end": -1}.get(token, 0)
        if token == r"\\" and depth == 0:
            return True
    return False


def rewritten(tex: str, macros: Macros) -> str:
    """Empty if the formula only defines macros. Raises FormulaError."""
    tex = macros.applied(re.sub(r"(\\.)|%.*", lambda found: found[1] or "", tex))
    for pattern, replacement in _REWRITES:
        tex = re.sub(pattern, replacement, tex)
    while found := _TEXT_WITH_FORMULA.search(tex):
        tex = f"{tex[: found.start()]}{found[1]}{found[2]}}}{found[3]}{found[1]}{tex[found.end() :]}"
    tex = "\n".join(line.strip() for line in tex.split("\n") if line.strip())
    tex = re.sub(r"\\\\\s*(?=\\end\{|\Z)", " ", tex).strip()  # no empty last row
    tex = re.sub(r"(?<!\\)\\(?=\n|\Z)", "", tex)  # what is left of a `\ ` at a line's end
    if _has_bare_rows(tex):  # MathML Core has no line breaks
        opening, name = ("{aligned}", "{aligned}") if "&" in tex and r"\begin" not in tex else ("{array}{c}", "{array}")
        tex = f"\\begin{opening}\n{tex}\n\\end{name}"
    return tex.strip()

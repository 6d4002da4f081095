"""Takes the formulas out of a Markdown cell before it is parsed, as Jupyter does, and writes them back afterwards."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lessonkit.authoring import maths
from lessonkit.authoring.mathml import FormulaError, typeset
from lessonkit.importing.latex import Macros, rewritten
from lessonkit.runner.protocol import clipped

_INSIDE = r"(?:\\.|[^\\\n]|\n(?![ \t]*\n))"  # a blank line ends any formula
_PLAIN = r"(?:\\.|[^\\\n$`{}]|\n(?![ \t]*\n))"
_GROUP = rf"\{{(?:{_PLAIN}|\$)*+\}}"  # where a dollar sign may stand, as in \text{if $x$}
_TOKEN = re.compile(
    r"(?m:^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ \t>]*+(?P=fence)[`~]*[ \t]*$|\Z))"
    r"|(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"
    r"|<!--.{0,5000}?-->|<(?P<tag>code|pre|script|style)\b.{0,20000}?</(?P=tag)>|https?://[^\s<>)]++"
    r"|\$\$(?P<display>(?:\\.|[^\\`]){1,5000}?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.{0,5000}?\\end\{(?P=name)\})"
    rf"|\\\\\[(?P<bracketed>{_INSIDE}{{1,5000}}?)\\\\\]|\\\\\((?P<bracketed_inline>{_INSIDE}{{1,5000}}?)\\\\\)"
    rf"|\$(?P<inline>(?:{_GROUP}|{_PLAIN}|[{{}}]){{1,2000}}+)\$"
    r"|\\.",
    re.DOTALL,
)
_WORDS = re.compile(r"[^\W\d_]{2,}[.,;:]?\s")


class Formula(NamedTuple):
    written: str
    tex: str
    display: bool


def _is_money_or_shell(tex: str, after: str) -> bool:
    """Jupyter would typeset what lies between two prices, which nobody wants."""
    if re.search(r"[\\^]", tex):
        return False
    if after.isalnum() and tex[-1] in " \n-–/:(" and (after.isdigit() or not tex[0].isspace()):
        return True
    return bool(re.match(r"\d[\d.,]*[kKM]?[,;:.]?\s+\(?[^\W\d_]{2,}\b", tex) and _WORDS.search(tex)) or (
        tex[0] in " ,.;)" and tex[-1].isdigit() and bool(_WORDS.search(tex)) and "=" not in tex
    )


class Formulas:
    """Those of one cell. In `text`, each has become a word that Markdown leaves alone."""

    def __init__(self, source: str) -> None:
        self._word = "formula"
        while self._word in source.lower():
            self._word += "q"
        self.placeholder = re.compile(rf"{self._word}(\d+)z")
        self.found: list[Formula] = []
        parts, copied, at = [], 0, 0
        while token := _TOKEN.search(source, at):
            at = token.end()
            if token["inline"] and _is_money_or_shell(token["inline"], source[at : at + 1]):
                at = token.start() + 1
            elif tex := token["inline"] or token["bracketed_inline"] or self._displayed(token):
                if source[source.rfind("\n", 0, token.start()) + 1 : token.start()].lstrip().startswith(">"):
                    tex = re.sub(r"\n[ \t]*>[ \t>]*", "\n", tex)
                parts += [source[copied : token.start()], f"{self._word}{len(self.found)}z"]
                self.found.append(Formula(token[0], tex, bool(self._displayed(token))))
                copied = at
        self.text = "".join([*parts, source[copied:]])

    @staticmethod
    def _displayed(token: re.Match[str]) -> str | None:
        return token["display"] or token["environment"] or token["bracketed"]

    def restored(self, text: str) -> str:
        """For code and attributes, where nothing is typeset."""
        return self.placeholder.sub(lambda found: self.found[int(found[1])].written, text)


def prepared(formula: Formula, macros: Macros, note: Callable[[str], None]) -> Formula | None:
    """With LaTeX that the build will find and typeset, or None if there is none."""
    try:
        tex = rewritten(formula.tex, macros)
        if not tex:
            return formula._replace(tex="")
        if not maths.is_one_formula(f"${' '.join(tex.split())}$"):
            tex = f"{{{tex}}}"
        if not maths.is_one_formula(f"${' '.join(tex.split())}$"):
            raise FormulaError("it has a dollar sign inside")
        typeset(tex, formula.display)
    except FormulaError as error:
        shown = clipped(" ".join(formula.written.split()), 60)
        note(f"The formula `{shown}` is shown as code. It cannot be typeset: {error}.")
        return None
    return formula._replace(tex=tex)

"""Code as HTML, with the Pygments classes that Material colours."""

from functools import cache, lru_cache
from html import escape

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES

from lessonkit.runner.markup import Html

_PLAIN = ("", "n", "w")  # names and spaces take the text's colour


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False, ensurenl=False, filters=["tokenmerge"])


@lru_cache(maxsize=4096)
def lines(code: str, language: str = "python") -> tuple[Html, ...]:
    done = [""]
    for token, text in _lexer(language).get_tokens(code):
        style = STANDARD_TYPES.get(token, "")
        for number, part in enumerate(escape(text, quote=False).split("\n")):
            if number:
                done.append("")
            done[-1] += part if style in _PLAIN or not part else f'<span class="{style}">{part}</span>'
    return tuple(map(Html, done))


def whole(code: str, language: str = "python") -> Html:
    return Html("\n".join(lines(code, language)))

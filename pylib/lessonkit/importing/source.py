"""Python source as lines: which of them begin a statement, and which lie inside a string."""

import ast
import re
import warnings
from typing import NamedTuple

_TOKEN = re.compile(r"""\\.?|#.*|'''|\"\"\"|['"()\[\]{}]""")


class Position(NamedTuple):
    """Where the reading stands between two lines."""

    quote: str = ""
    depth: int = 0
    continued: bool = False

    @property
    def begins_statement(self) -> bool:
        return not (self.quote or self.depth or self.continued)

    def after(self, line: str) -> "Position":
        """Python's own tokenizer would give up at the first magic."""
        quote, depth, continued, at = self.quote, self.depth, False, 0
        while found := _TOKEN.search(line, at):
            token, at = found[0], found.end()
            if token == "\\":
                continued = True
            elif quote and token.startswith(quote):
                quote, at = "", found.start() + len(quote)
            elif quote:
                at = at if token[0] == "\\" else found.start() + 1
            elif token[0] in "'\"":
                quote = token
            elif token in "([{)]}":
                depth = max(0, depth + (1 if token in "([{" else -1))
        return Position(quote if len(quote) == 3 or continued else "", depth, continued)


def parsed(code: str) -> ast.Module | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def indented(code: str, prefix: str = "    ") -> str:
    lines, position = [], Position()
    for line in code.split("\n"):
        lines.append(line if position.quote or not line else prefix + line)
        position = position.after(line)
    return "\n".join(lines)


def replaced(code: str, node: ast.expr | ast.stmt, text: str) -> str:
    lines = code.encode().split(b"\n")  # ast counts columns in bytes
    last = (node.end_lineno or node.lineno) - 1
    middle = lines[node.lineno - 1][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
    return b"\n".join([*lines[: node.lineno - 1], middle, *lines[last + 1 :]]).decode()


def literal(text: str) -> str:
    """A string that keeps its lines, and that a page leaves as it is."""
    if "\n" not in text:
        return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'
    lines = ("".join(repr(character)[1:-1] for character in line) for line in text.split("\n"))
    body = re.sub(r" (?=\n)", r"\\x20", "\n".join(lines))
    return '"""\\\n' + re.sub(r'"(?=""|"?\Z)', r'\\"', body) + '"""'


def _spaced(code: str) -> str:
    lines = (
        re.sub(r"^[ >\t\xa0]*", lambda start: start[0].expandtabs(4).replace("\xa0", " "), line)
        for line in code.split("\n")
    )
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def as_on_a_page(code: str) -> str:
    """A fence loses its trailing spaces and its leading tabs, so a string that has some gets them as escapes."""
    if _spaced(code) == code.strip("\n") or not (tree := parsed(code)):
        return _spaced(code)
    parts = list(ast.walk(tree))
    skipped = {id(part.value) for part in parts if isinstance(part, ast.Expr)}  # docstrings
    skipped |= {id(inner) for part in parts if isinstance(part, ast.JoinedStr) for inner in ast.walk(part)}
    strings = [p for p in parts if isinstance(p, ast.Constant) and p.end_lineno != p.lineno and id(p) not in skipped]
    for string in sorted(strings, key=lambda string: -string.lineno):
        written = ast.get_source_segment(code, string) or ""
        if isinstance(string.value, str) and _spaced(written) != written:
            code = replaced(code, string, literal(string.value))
    return _spaced(code)

"""Turns IPython's syntax into Python: magics, shell lines, `name?` and imports from IPython."""

import ast
import re
import shlex
import textwrap
from getopt import GetoptError, getopt
from typing import NamedTuple

from lessonkit.importing.source import Position, as_on_a_page, indented, literal, parsed, replaced
from lessonkit.runner.protocol import clipped

IMPORT = "from lessonkit import ipython"
_ESCAPE = re.compile(r"(?P<indent>\s*)(?:(?P<target>[\w.,\[\] ]+?)\s*=\s*(?=[%!]))?(?P<line>[%!]\s*[^\s=].*)")
_HELP = re.compile(r"(?P<indent>\s*)(?P<before>\?{0,2})\s*(?P<name>[%\w.*]+(?:\[-?\d+\])?)(?P<after>\?{0,2})\s*")
_CALL = re.compile(r"""(\s*)get_ipython\(\)\.(?:run_line_magic|magic|system)\(.*\)\s*""")
_PROMPT = re.compile(r"^(?:>>>|In \[\d*\]:| *\.\.\.:?)(?: |$)", re.MULTILINE)
# These set up Jupyter's own display, and mean nothing to a page.
_SETTINGS = {"matplotlib", "config", "autoreload", "aimport", "xmode", "autosave", "colors", "pdb", "gui", "automagic"}
_SETTINGS |= {"load_ext", "reload_ext"}
_INSTALL = re.compile(r"(?:\S+ -m )?(?:uv )?(?:pip3?|conda|mamba) +(?:-\S+ +)*install\b(.*)")
_WITHOUT_PERCENT = re.compile(r"(?:pwd|ls|cd|cat|who|whos|pip|run|time|timeit|matplotlib)(?: +[^\s=(,.].*)?")
_PROSE = {"html": "html", "HTML": "html", "svg": "html", "SVG": "html", "markdown": "markdown", "latex": "markdown"}
_LANGUAGES = {"sh": "bash", "js": "javascript", "system": "bash", "!": "bash", "cython": "cython", "R": "r"}
_STAND_INS = ("display", "clear_output", "HTML", "Markdown", "Latex", "Math")
_DISPLAY_MODULES = ("IPython.display", "IPython.core.display")
_PYLAB = "import numpy as np\nimport matplotlib.pyplot as plt\nfrom matplotlib.pylab import *"


class Translated(NamedTuple):
    code: str
    notes: list[str]
    installs: list[str]  # the names that it gives to pip
    language: str = "python"  # of a cell that cannot be run: "html" and "markdown" are prose, the rest listings
    failure: str = ""  # why it cannot be run


class _Unsupported(Exception):
    pass


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text, comments=True)
    except ValueError as error:
        raise _Unsupported from error


def _call(function: str, *texts: str, **options: object) -> str:
    named = (f"{name}={literal(v) if isinstance(v, str) else v}" for name, v in options.items() if v)
    return f"ipython.{function}({', '.join([*map(literal, texts), *named])})"


def _within(header: str, code: str, shows_value: bool) -> str:
    """The code in a `with` block. Its last value is shown only if it stands below that."""
    code = re.sub(r"(?m)^from __future__ import .*\n?", "", code)  # which cannot stand in a block, and is not needed
    tree = parsed(code)
    if shows_value and tree and tree.body and isinstance(last := tree.body[-1], ast.Expr) and code.rstrip()[-1] != ";":
        written = ast.get_source_segment(code, last) or ""
        if not written.startswith("print("):
            return f"{header}\n{indented(replaced(code, last, f'_value = {written}'))}\n_value"
    return f"{header}\n{indented(code if not tree or tree.body else f'{code}{chr(10)}pass'.strip())}"


def _timeit(line: str, body: str = "") -> str:
    flags = re.match(r"(?:-(?:[nrp] *\d+|[tcqo]+)(?: +|$))*", line)
    assert flags
    options, statement = dict(getopt(flags[0].split(), "n:r:p:tcqo")[0]), line[flags.end() :]
    counts = {"number": int(options.get("-n", 0)), "repeat": int(options.get("-r", 0))}
    wanted = {"quiet": "-q" in options, "result": "-o" in options}
    return _call("timeit", body or statement, setup=body and statement, **counts, **wanted)


def _shell(command: str) -> str:
    if re.search(r"[|<>;&`$]|\{.*\}", command):
        raise _Unsupported
    name, *words = _words(command) or [""]
    names = [word for word in words if not word.startswith("-")]
    match name:
        case "ls":
            return _call("ls", *names)
        case "cat" if names:
            return _call("cat", *words)
        case "head" | "tail" if found := re.fullmatch(r"(?:-n? ?(\d+) )?([^-].*)", " ".join(words)):
            return _call("cat", words[-1], **{name: int(found[1] or 10)})
        case "echo" if words == names:
            return f"print({literal(' '.join(words))})"
        case "pwd":
            return "import os\nprint(os.getcwd())"
        case "mkdir" if len(names) == 1:
            return f"import os\nos.makedirs({literal(names[0])}, exist_ok=True)"
        case "rm" if len(words) == len(names) == 1 and "*" not in command:
            return f"import os\nos.remove({literal(names[0])})"
    raise _Unsupported


class _Translator:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.installs: list[str] = []
        self.skipped: list[str] = []

    def cell(self, source: str) -> str:
        """Raises _Unsupported for a cell magic that has no stand-in."""
        header, _, body = source.partition("\n")
        if not (magic := re.fullmatch(r"%%(\S+)\s*(.*?)\s*", header)):
            return self._lines(source)
        name, rest = magic[1], magic[2]
        if name in ("writefile", "file") and (names := [word for word in _words(rest) if word[:1] != "-"]):
            return _call(
                "writefile", names[0], body.removesuffix("\n") + "\n", append="-a" in rest.split() or "--append" in rest
            )
        body = body.strip("\n")
        if name == "time":
            return _within("with ipython.time():", self.cell(body), shows_value=True)
        if name == "timeit":
            return _timeit(rest, as_on_a_page(self.cell(body)))
        if name == "capture":
            words = _words(rest)
            kept = ", ".join(f"{stream}=False" for stream in ("stdout", "stderr") if f"--no-{stream}" in words)
            target = "".join(f" as {word}" for word in words if word.isidentifier())
            return _within(f"with ipython.capture({kept}){target}:", code, False) if (code := self.cell(body)) else ""
        if name in ("prun", "memit"):
            self.notes.append(f"`%%{name}` is left out, and the cell runs without it.")
            return self.cell(body)
        raise _Unsupported

    def _lines(self, source: str) -> str:
        lines, written, position = source.split("\n"), [], Position()
        while lines:
            line = lines.pop(0)
            if position.begins_statement and self._is_ipython(line):
                while line.endswith("\\") and lines:
                    line = f"{line[:-1]} {lines.pop(0).strip()}"
                is_last = not any(rest.strip() and rest.strip()[0] != "#" for rest in lines)
                written += self._statement(line, is_last)
            else:
                written.append(line)
                position = position.after(line)
        return "\n".join(written).strip("\n")

    @staticmethod
    def _is_ipython(line: str) -> bool:
        asked = _HELP.fullmatch(line)
        return bool(_ESCAPE.fullmatch(line) or _CALL.fullmatch(line) or (asked and (asked["before"] or asked["after"])))

    def _statement(self, line: str, is_last: bool) -> list[str]:
        indent = line[: len(line) - len(line.lstrip())]
        try:
            code = self._python_for(line.strip(), is_last and not indent)
        except (_Unsupported, GetoptError):
            self.skipped.append(line.strip())
            code = f"{'pass  ' * bool(indent)}# {line.strip()}"
        return [indented(code or "pass", indent)] if code or indent else []

    def _python_for(self, line: str, is_last: bool) -> str:
        if _CALL.fullmatch(line):  # as nbconvert writes a magic
            match parsed(line):
                case ast.Module([ast.Expr(ast.Call(ast.Attribute(attr=how), arguments))]):
                    texts = [str(given.value) for given in arguments if isinstance(given, ast.Constant)]
                    return self._python_for(("!" if how == "system" else "%") + " ".join(texts), is_last)
            raise _Unsupported
        if (asked := _HELP.fullmatch(line)) and (marks := asked["before"] + asked["after"]):
            if not parsed(asked["name"]) or "*" in asked["name"]:
                raise _Unsupported
            return f"ipython.info({asked['name']}{', source=True' * (len(marks) > 1)})"
        if not (escape := _ESCAPE.fullmatch(line)):
            raise _Unsupported
        command, target = escape["line"][1:].strip(), f"{escape['target']} = " if escape["target"] else ""
        if install := _INSTALL.fullmatch(command):
            self.installs += [
                name[0] for word in _words(install[1]) if (name := re.match(r"\w[\w.-]*(?![:/\w.-])", word))
            ]
            return ""
        if escape["line"][0] == "%":
            magic, _, rest = command.partition(" ")
            return self._magic(magic, rest.strip(), target, is_last)
        if target:
            raise _Unsupported
        return _shell(command)

    def _magic(self, name: str, rest: str, target: str, is_last: bool) -> str:
        match name:
            case "time":
                return _within("with ipython.time():", target + rest, is_last)
            case "timeit":
                return target + _timeit(rest)
            case _ if target:
                raise _Unsupported
            case _ if name in _SETTINGS:
                return ""
            case "pylab":
                return _PYLAB
            case "who" | "whos":
                return _call(name, *_words(rest))
            case "pinfo" | "pinfo2" | "pdoc" | "psource":
                return self._python_for(rest + "?" * (1 + (name in ("pinfo2", "psource"))), is_last)
            case "run" if (words := [word for word in _words(rest) if word != "-i"]) and words[0][0] != "-":
                if words[0].endswith(".ipynb"):
                    raise _Unsupported
                return _call("run", words[0].removesuffix(".py") + ".py", *words[1:])
            case "env" if setting := re.fullmatch(r"(\w+)[= ]([^${]*)", rest):
                variable, value = literal(setting[1]), literal(setting[2])
                return (
                    f"import os\nos.environ[{variable}] = {value}\nprint({literal(f'env: {setting[1]}={setting[2]}')})"
                )
            case "pwd":
                return "import os\nos.getcwd()"
            case "prun" | "memit" if parsed(rest):
                self.notes.append(f"`%{name}` is left out, and the statement runs without it.")
                return f"{rest};"
            case "ls" | "cat" | "mkdir" | "rm":
                return _shell(f"{name} {rest}")
        raise _Unsupported


def _with_stand_ins(code: str) -> str:
    """What has no stand-in is not imported, so only the cells that use it are lost."""
    tree = parsed(code) if "IPython" in code else None
    imports = [part for part in ast.walk(tree) if isinstance(part, ast.Import | ast.ImportFrom)] if tree else []
    for statement in sorted(imports, key=lambda part: (-part.lineno, -part.col_offset)):
        match statement:
            case ast.ImportFrom(module, aliases) if module in _DISPLAY_MODULES:
                names = [ast.alias(name) for name in _STAND_INS] if aliases[0].name == "*" else aliases
                kept = ", ".join(ast.unparse(alias) for alias in names if alias.name in _STAND_INS)
                empty = "pass" if statement.col_offset else ""
                code = replaced(code, statement, f"from lessonkit.ipython import {kept}" if kept else empty)
            case ast.ImportFrom("IPython", [ast.alias("display", asname)]) | ast.Import(
                [ast.alias("IPython.display", str(asname))]
            ):
                code = replaced(code, statement, f"{IMPORT} as {asname or 'display'}")
    return code


def translate(source: str) -> Translated:
    source = re.sub(r"\A\s*\n", "", source)
    if source[:1] in " \t":  # IPython forgives this
        source = textwrap.dedent(source)
    if source.startswith((">>>", "In [")):
        source = _PROMPT.sub("", source)
    if _WITHOUT_PERCENT.fullmatch(source.strip()) and (not parsed(source) or source.strip() in ("pwd", "ls", "whos")):
        source = f"%{source.strip()}"
    header, _, body = source.partition("\n")
    magic = header.removeprefix("%%").partition(" ")[0].strip() if header.startswith("%%") else ""
    if magic in _PROSE:
        return Translated(body, [], [], _PROSE[magic])
    translator = _Translator()
    try:
        code = translator.cell(source)
    except (_Unsupported, GetoptError):
        return Translated(source, [], [], _LANGUAGES.get(magic, magic), f"a page cannot run `{clipped(header, 60)}`")
    notes, tree = translator.notes, parsed(code)
    if translator.skipped and tree and not tree.body:
        failure = f"a page cannot run `{clipped(translator.skipped[0], 60)}`"
        return Translated(source, notes, translator.installs, "text", failure)
    notes += [f"A page cannot run `{clipped(line, 60)}`, so it has become a comment." for line in translator.skipped]
    code = _with_stand_ins(code)
    if "clear_output(" in code:
        notes.append("`clear_output` does nothing: a page keeps what a cell has printed.")
    if re.search(r"\b(?:HTML|Markdown|Latex|Math)\((?![rR]?[\"'])", code):
        notes.append("Output never becomes markup, so computed HTML, Markdown and LaTeX are shown as text.")
    if len(re.findall(r"\bipython\.\w+\(", code)) > len(re.findall(r"\bipython\.\w+\(", source)):
        code = f"{IMPORT}\n{code}"
    return Translated(as_on_a_page(code), notes, translator.installs)

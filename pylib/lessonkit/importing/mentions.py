"""What a notebook's code imports, and which of the files beside the notebook it reads."""

import ast
import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from lessonkit.importing.notebook import Notebook
from lessonkit.importing.source import parsed

_WRITERS = re.compile(r"save\w*|to_\w+|tofile|write\w*|imsave|imwrite|urlretrieve|remove|unlink|makedirs|mkdir")
_LISTERS = ("listdir", "scandir", "iterdir", "walk", "ls")
_OF_PATHS = ("open", "read_text", "read_bytes", "write_text", "write_bytes")
_UNKNOWN = "\0"  # a computed part of a path


def imports(code: str) -> Iterator[str]:
    """The top-level names."""
    for part in ast.walk(parsed(code) or ast.Pass()):
        if isinstance(part, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in part.names)
        elif isinstance(part, ast.ImportFrom) and part.module and not part.level:
            yield part.module.partition(".")[0]


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


class _Paths:
    """Works out the paths in code, as far as its strings and the variables that hold them tell."""

    def __init__(self) -> None:
        self._variables: dict[str, str] = {}
        self.read: list[str] = []
        self.written: list[str] = []

    def text(self, node: ast.AST) -> str:
        match node:
            case ast.Constant(str(value)):
                return value
            case ast.Name(name):
                return self._variables.get(name, _UNKNOWN)
            case ast.JoinedStr(values):
                return "".join(map(self.text, values))
            case ast.FormattedValue(inner):
                return self.text(inner)
            case ast.BinOp(left, ast.Add() | ast.Div() as operator, right):
                return ("/" if isinstance(operator, ast.Div) else "").join([self.text(left), self.text(right)])
            case ast.BinOp(left, ast.Mod()) | ast.Call(ast.Attribute(left, "format")):
                return re.sub(r"%\d*[sd]|\{[^}]*\}", _UNKNOWN, self.text(left))
            case ast.Call(ast.Attribute(owner, "glob" | "iterdir"), given) if _UNKNOWN not in self.text(owner):
                return "/".join([self.text(owner), *map(self.text, given)])
            case ast.Call(args=given) if given and _called(node) in ("join", "Path", "str"):
                return "/".join(map(self.text, given))
        return _UNKNOWN

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.Assign([ast.Name(name)], value):
                self.visit(value)
                self._variables[name] = self.text(value)[:500]
                return
            case ast.Call(args=given, keywords=keywords):
                texts = [self.text(value) for value in [*given, *(keyword.value for keyword in keywords)]]
                if _called(node) in _OF_PATHS and (owner := self.text(getattr(node.func, "value", node))) != _UNKNOWN:
                    texts.insert(0, owner)
                opens_to_write = _called(node) == "open" and any(re.fullmatch("[wx][bt+]*", text) for text in texts)
                if opens_to_write or _WRITERS.fullmatch(_called(node)):
                    self.written += [text for text in texts[:1] if text not in self.read]
                elif _called(node) in _LISTERS:
                    self.read += [f"{text}/*" for text in texts or [self.text(node)] if text.strip("./")]
                else:
                    is_pattern = "glob" in _called(node) or _called(node) == "cat"
                    self.read += [text if is_pattern else glob.escape(text) for text in texts]
                    self.read += [self.text(node)] if is_pattern else []
            case ast.List(entries) | ast.Tuple(entries):
                self.read += [glob.escape(self.text(entry)) for entry in entries[:200]]
        for child in ast.iter_child_nodes(node):
            self.visit(child)


def _matches(notebook: Notebook, written: str) -> Iterator[tuple[str, Path]]:
    path = PurePosixPath(written)
    # f"{name}.csv" could be any file in the folder, and a course publishes its data.
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0][0] == _UNKNOWN or len(written) > 255:
        return
    for name in sorted(glob.glob(str(path).replace(_UNKNOWN, "*"), root_dir=notebook.path.parent)):
        if (file := notebook.file(name)) and file.suffix != ".ipynb":
            yield Path(name).as_posix(), file


def _paths_in(programs: Iterable[str]) -> _Paths:
    paths = _Paths()
    for tree in filter(None, map(parsed, programs)):
        paths.visit(tree)
    return paths


def output_folders(notebook: Notebook, programs: list[str]) -> list[str]:
    """The folders beside the notebook that its code writes into, and so takes for granted."""
    written = (PurePosixPath(path) for path in _paths_in(programs).written if len(path) < 255)
    folders = {
        path.parent for path in written if not path.is_absolute() and ".." not in path.parts and path.parent.parts
    }
    made = "".join(line for code in programs for line in code.split("\n") if re.search("mkdir|makedirs", line))
    return sorted(str(f) for f in folders if f.name not in made and os.path.isdir(notebook.path.parent / f))


def data_files(notebook: Notebook, programs: Iterable[str]) -> dict[str, Path]:
    """By the names under which the code opens them. A file that the code writes first is none of them."""
    paths = _paths_in(programs)
    endings = ("", ".npy", ".npz")  # numpy adds them
    written = {
        name for path in paths.written for end in endings for name, _ in _matches(notebook, glob.escape(path) + end)
    }
    found = (pair for path in dict.fromkeys(paths.read) if "\n" not in path for pair in _matches(notebook, path))
    return {name: file for name, file in found if name not in written}


def module_files(notebook: Notebook, name: str) -> dict[str, Path]:
    if file := notebook.file(f"{name}.py"):
        return {f"{name}.py": file}
    inside = sorted(glob.glob(f"{name}/**/*.py", root_dir=notebook.path.parent, recursive=True))
    return {Path(found).as_posix(): file for found in inside if (file := notebook.file(found))}

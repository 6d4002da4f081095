"""lessonkit's settings. What is wrong in them is reported and left out, so that a server can go on."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lessonkit import catalogues
from lessonkit.authoring.problems import Problem, suggestion
from lessonkit.toolchain import packages
from lessonkit.toolchain.course import Course
from lessonkit.toolchain.packages import lock
from lessonkit.toolchain.packages.distribution import Distribution
from lessonkit.toolchain.packages.lock import PackageError, Pin

MAX_SECONDS = 3600
DEFAULTS: dict[str, Any] = {
    "modules": [],
    "data": [],
    "packages": [],
    "pyodide_index": "",
    "wheels": [],
    "languages": {},
    "maths": True,
    "solutions": True,
    "glossary": "",
    "timeout": 30,
}
_EXPECTED: dict[object, str] = {
    "packages": "a list of names, such as [sympy, matplotlib]",
    "pyodide_index": "an address or a folder",
    list: "a list of paths, such as [a.py, b.py]",
    dict: "languages with their files, such as {fr: fr.json}",
    bool: "true or false",
    str: "one path",
    int: "a number",
}


def _fits(value: object, default: object) -> bool:
    if type(value) is not type(default):
        return type(value) is float and type(default) is int
    texts = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
    return all(isinstance(text, str) for text in texts)


class Settings:
    def __init__(self, given: Mapping[str, Any], config_file: str | Path | None) -> None:
        """Paths start from the folder of `config_file`, and problems are located in it."""
        self.file = Path(os.path.abspath(config_file or "mkdocs.yml"))
        self.root = self.file.parent
        self.problems: list[Problem] = []
        values = dict(DEFAULTS)
        for name, value in given.items():
            if name not in DEFAULTS:
                self.refuse(name, f"lessonkit has no setting `{name}`. {suggestion(str(name), DEFAULTS)}")
            elif _fits(value, DEFAULTS[name]):
                values[name] = value
            elif value is not None:
                self.refuse(name, f"`{name}` must be {_EXPECTED.get(name) or _EXPECTED[type(DEFAULTS[name])]}.")
        self.maths: bool = values["maths"]
        self.solutions: bool = values["solutions"]
        self.glossary: str = values["glossary"]
        self.seconds = float(values["timeout"])
        if not 0 < self.seconds <= MAX_SECONDS:
            self.refuse("timeout", f"`timeout` cannot be {self.seconds:g}. Write 1 to {MAX_SECONDS} seconds.")
            self.seconds = DEFAULTS["timeout"]

        self.paths: dict[Path, str] = {}  # each as the author wrote it
        self._modules, self._data, self._wheels = (
            [self._path(entry) for entry in values[name]] for name in ("modules", "data", "wheels")
        )
        self._packages: list[str] = values["packages"]
        self._distribution = Distribution(values["pyodide_index"], self.root)
        self._languages = {lang: self._path(entry) for lang, entry in values["languages"].items()}

    def load(self) -> None:
        """Read the files that the settings name."""
        self.catalogues = catalogues.built_in()
        for lang, path in self._languages.items():
            try:
                self.catalogues[lang] = catalogues.added(lang, path, self.catalogues)
            except catalogues.CatalogueError as error:
                self._report(self.paths[path], f"`{self.paths[path]}` is no catalogue: {error}")
                self.catalogues.setdefault(lang, self.catalogues["en"])
        self.course = Course(self._modules, self._data, self._wheels, self.catalogues, self._pinned())
        for path, fault in self.course.faults:
            self._report(self.paths.get(path, "packages:"), f"`{self.paths.get(path, path.name)}` {fault}")

    def _pinned(self) -> dict[Path, Pin]:
        try:
            pins = packages.pinned(self._packages, self.root / lock.NAME, self._distribution, self._wheels)
            return packages.archives(pins, self._distribution)
        except PackageError as error:
            self._report(next((e for e in self._packages if error.entry and error.entry in e), "packages:"), str(error))
            return {}

    def refuse(self, setting: str, message: str) -> None:
        self._report(f"{setting}:", message)

    def _path(self, entry: str) -> Path:
        path = Path(os.path.abspath(self.root / entry))
        self.paths[path] = entry
        return path

    def _report(self, written: str, message: str) -> None:
        lines = self.file.read_bytes().decode(errors="replace").split("\n") if self.file.is_file() else []
        start = next((number for number, line in enumerate(lines) if "lessonkit:" in line), 0)
        places = (number for number, line in enumerate(lines) if number >= start and written in line.partition("#")[0])
        self.problems.append(Problem(self.file.name, next(places, start) + 1, message))

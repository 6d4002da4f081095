"""Gives a course the packages, modules and data that a notebook needs."""

import codecs
import re
import sys
from collections import defaultdict
from pathlib import Path

from packaging.utils import canonicalize_name

from lessonkit.importing import files, mentions
from lessonkit.importing.config import Config
from lessonkit.importing.config_edit import with_entry
from lessonkit.importing.notebook import Notebook
from lessonkit.toolchain.course import MAX_DATA_BYTES, MAX_FILES, MAX_MODULE_BYTES
from lessonkit.toolchain.packages.distribution import Distribution
from lessonkit.toolchain.packages.lock import PackageError

FOLDER = "notebook_files"  # beside the configuration
_LIMITS = {"data": MAX_DATA_BYTES, "modules": MAX_MODULE_BYTES}
# Besides those of Pyodide's distribution. Any other name could be a module that the lecturer has elsewhere, and a
# stranger's package on PyPI.
_WELL_KNOWN = ("autograd", "pint", "seaborn", "tabulate")


def _canonical(requirement: str) -> str:
    return canonicalize_name(re.split(r"[^\w.-]", requirement)[0])


class Requirements:
    """`changes` says what was added, and `missing` why a module is not there.

    `clashes` are the names of files and folders under which the course has something else than the notebook means.
    """

    def __init__(self, config: Config, unavailable: dict[str, str]) -> None:
        """`unavailable` remembers, from one notebook to the next, the packages that could not be fetched."""
        self._config, self._unavailable = config, unavailable
        self._distribution = Distribution(config.given.get("pyodide_index") or "", config.root)
        self.changes: list[str] = []
        self.missing: dict[str, str] = {}
        self.clashes: list[str] = []

    def provide(self, notebook: Notebook, programs: list[str], installs: list[str]) -> None:
        written = re.findall(r"""writefile\(["'](\w+)\.py""", "\n".join(programs))
        names = list(dict.fromkeys(name for code in programs for name in mentions.imports(code)))
        scripts = [path for path in mentions.data_files(notebook, programs).values() if path.suffix == ".py"]
        sources = [path.read_text("utf-8", "replace") for path in scripts]
        names += {name for source in sources for name in mentions.imports(source)} - set(names)
        own = {Path(entry).stem for entry in self._config.listed("modules")}
        for name in names:  # grows on the way
            if name in (*sys.stdlib_module_names, "numpy", "lessonkit", "IPython", *written):
                continue
            if module := mentions.module_files(notebook, name):
                self._copy("modules", module)
                sources += (texts := [path.read_text("utf-8", "replace") for path in module.values()])
                names += sorted({inner for text in texts for inner in mentions.imports(text)} - set(names))
            elif name not in own:
                self._package(name, installs)
        entries: dict[str, dict[str, Path]] = defaultdict(dict)
        for name, path in mentions.data_files(notebook, [*programs, *sources]).items():
            entries[name.partition("/")[0]][name] = path
        for entry in entries.values():
            self._copy("data", entry)

    def _package(self, module: str, installs: list[str]) -> None:
        named = (name for name in (*installs, *_WELL_KNOWN) if _canonical(name) == _canonical(module))
        try:
            package = self._distribution.provider_of(_canonical(module)) or next(named, None)
        except PackageError as error:
            self.missing[module] = str(error).rstrip(".")
            return
        wheels = [Path(wheel).name.partition("-")[0] for wheel in self._config.listed("wheels")]
        if not package:
            self.missing[module] = "put it beside the notebook, or list its package under `packages`"
        elif _canonical(package) not in map(_canonical, [*self._config.listed("packages"), *wheels]):
            if package not in self._unavailable and (problems := self._config.settings(packages=[package]).problems):
                self._unavailable[package] = " ".join(problems[0].message.split())
            if package in self._unavailable:
                self.missing[module] = f"`{package}` could not be added to `packages`"
                self._say(f"Not added to `packages`: {package}. {self._unavailable[package]}")
            elif not self._list("packages", package):
                self.missing[module] = f"list `{package}` under `packages`"

    def _copy(self, setting: str, found: dict[str, Path]) -> None:
        """`found` are the files of one entry, by their names from that entry on."""
        top = next(iter(found)).partition("/")[0]
        listed = next((entry for entry in self._config.listed(setting) if Path(entry).name == top), None)
        entry = listed or f"{FOLDER}/{top}"
        folder = (self._config.root / entry).parent
        if len(found) > MAX_FILES or any(path.stat().st_size > _LIMITS[setting] for path in found.values()):
            return self._say(f"Not added to `{setting}`: {top}. It is too large.")
        differing = [name for name, path in found.items() if not _is_free_or_same(folder / name, path)]
        new = [name for name in found if not (folder / name).exists()]
        if differing or (new and entry != f"{FOLDER}/{top}"):
            self.clashes.append(top)
            fix = (
                f"The course has another `{top}`. If {entry} is an older copy, overwrite it, and otherwise rename the"
                " notebook's. Then delete the page, and import again."
            )
            return self._say(f"Not added to `{setting}`: {(differing or new)[0]}. {fix}")
        for name in new:
            files.create(folder / name, found[name].read_bytes())
        if new:
            self._say(f"Copied to {FOLDER}/, and so published even if only hidden tests use it: {', '.join(new)}")
        if not listed:
            self._list(setting, entry)
        return None

    def _list(self, setting: str, entry: str) -> bool:
        file = self._config.file
        saved = file.read_bytes()
        changed = with_entry(saved.decode("utf-8-sig"), file.suffix == ".toml", setting, entry)
        if changed is None:
            self._say(
                f"Add `{entry}` to lessonkit's `{setting}` yourself, and import again: {file.name} cannot be edited."
            )
            return False
        files.rewrite(file, codecs.BOM_UTF8 * saved.startswith(codecs.BOM_UTF8) + changed.encode())
        self._config.reload()
        self._say(f"Added to `{setting}` in {file.name}: {entry}")
        return True

    def _say(self, change: str) -> None:
        self.changes += [change] * (change not in self.changes)


def _is_free_or_same(target: Path, source: Path) -> bool:
    return not target.exists() or (target.is_file() and target.read_bytes() == source.read_bytes())

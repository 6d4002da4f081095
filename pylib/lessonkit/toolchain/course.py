"""A course's Python: the runtime plus the course's own modules, data, packages and catalogues."""

import codecs
import json
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.util import decode_source
from itertools import islice
from pathlib import Path
from typing import TypeVar

from lessonkit.runner.protocol import DATA, MODULES
from lessonkit.toolchain import cache, library, packs
from lessonkit.toolchain.host import Launch
from lessonkit.toolchain.packages.lock import PackageError, Pin
from lessonkit.toolchain.packages.packing import Package, package
from lessonkit.toolchain.runtime import MESSAGES, runtime

MAX_DATA_BYTES = 200_000_000  # for each file, since it is held in the learner's memory
MAX_MODULE_BYTES = 20_000_000  # for each entry of `modules`, since every visitor downloads it
MAX_FILES = 5_000  # for each entry
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".json")
Made = TypeVar("Made")


class _Unusable(Exception):
    """Its message goes on from the path's name."""


def _files_in(folder: Path) -> Iterator[Path]:
    """Hidden files and Python's caches are left out."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def _walk(root: Path, under: str) -> dict[str, Path]:
    """By their place in Python's file system, where the root keeps its name."""
    paths = list(islice(_files_in(root), MAX_FILES + 1)) if root.is_dir() else [root]
    if len(paths) > MAX_FILES:
        raise _Unusable(f"holds more than {MAX_FILES:,} files. Put small ones into a zip file.")
    return {"/".join([under, *path.relative_to(root.parent).parts]): path for path in sorted(paths) if path.is_file()}


def _module_files(root: Path) -> dict[str, tuple[Path, bytes]]:
    name = root.name.removesuffix(".py")
    if not name.isidentifier() or not (root.is_dir() or root.suffix == ".py"):
        raise _Unusable("cannot be imported. Name a .py file or a package's folder, with letters, digits and _ only.")
    if name in {*sys.stdlib_module_names, "numpy", "lessonkit"}:
        raise _Unusable(f"could never be imported, since Python has a `{name}` already. Rename it.")
    paths = _walk(root, MODULES)
    if sum(path.stat().st_size for path in paths.values()) > MAX_MODULE_BYTES:
        raise _Unusable(f"is over {MAX_MODULE_BYTES:,} bytes. List its large files under `data`, which loads on use.")
    return {target: (path, path.read_bytes()) for target, path in paths.items()}


def _stamp(path: Path) -> tuple[object, ...]:
    status = path.stat()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino, cache.root()


def data_bytes(path: Path) -> bytes:
    """Excel and Notepad start a text with a BOM, which `open` would make part of its first word."""
    return path.read_bytes().removeprefix(codecs.BOM_UTF8 if path.suffix.lower() in TEXT_SUFFIXES else b"")


@lru_cache(maxsize=4 * MAX_FILES)
def _data_pack(target: str, path: Path, stamp: object) -> packs.Pack:
    if path.stat().st_size > MAX_DATA_BYTES:
        raise _Unusable(f"is too much for a learner's tab: {path.name} is over {MAX_DATA_BYTES:,} bytes. Split it.")
    return packs.pack({target: data_bytes(path)})


def _data_files(root: Path) -> dict[str, tuple[Path, packs.Pack]]:
    return {target: (path, _data_pack(target, path, _stamp(path))) for target, path in _walk(root, DATA).items()}


@lru_cache(maxsize=1024)
def _package(archive: Path, stamp: object) -> Package:
    try:
        return package(archive)
    except PackageError as error:
        raise _Unusable(str(error)) from error


def _wheel(wheel: Path) -> Package:
    if not wheel.name.endswith(("-none-any.whl", f"{library.PLATFORM}.whl")):
        raise _Unusable(f"is not for the browser. Its name must end in -none-any.whl or -{library.PLATFORM}.whl.")
    return _package(wheel, _stamp(wheel))


def _listings(targets: Iterable[str]) -> dict[str, str]:
    """A digest of the names in each folder."""
    names: dict[str, set[str]] = defaultdict(set)
    for target in targets:
        while target not in (MODULES, DATA):
            target, _, name = target.rpartition("/")
            names[target].add(name)
    return {folder: cache.digest(*sorted(names[folder])) for folder in [MODULES, DATA, *names]}


class Course:
    """An entry that cannot be used is left out, and listed in `faults` with what is wrong and the fix."""

    def __init__(
        self,
        modules: list[Path],
        data: list[Path],
        wheels: list[Path],
        catalogues: Mapping[str, Mapping[str, str]],
        pinned: Mapping[Path, Pin] | None = None,
    ) -> None:
        """`pinned` are the files of its `packages`."""
        self.faults: list[tuple[Path, str]] = []
        sources = {target: found for files in self._each(modules, _module_files) for target, found in files.items()}
        stored = {target: found for files in self._each(data, _data_files) for target, found in files.items()}
        self._wheels, pins = self._each(wheels, _wheel), pinned or {}
        self._pinned = dict(self._each([*pins], lambda path: (pins[path], _package(path, _stamp(path)))))
        self.packages = [*self._wheels, *self._pinned.values()]
        needed = {name for pin in self._pinned for name in pin.depends}
        self.requirements = ["==".join(wheel.name.split("-")[:2]) for wheel in wheels]  # for pip, on a desktop
        self.requirements += [f"{pin.name}=={pin.version}" for pin in self._pinned if pin.name not in needed]
        self.modules = {target: path for target, (path, _) in sources.items()}
        self.data = {target: path for target, (path, _) in stored.items()}
        self._code = code = {target: content for target, (_, content) in sources.items()}
        data_packs = {target: pack for target, (_, pack) in stored.items()}
        base = runtime()
        # The page gets its own text with its HTML.
        spoken = {
            lang: json.dumps({key: text for key, text in catalogue.items() if not key.startswith("page.")}).encode()
            for lang, catalogue in catalogues.items()
        }
        own = packs.pack(code | {f"{MESSAGES}/{lang}.json": text for lang, text in spoken.items()}, "first")
        self.code_packs = [*base.packs, own]
        self.packs = [*self.code_packs, *data_packs.values()]
        manifest = json.loads((packs.assets() / base.launch["manifest"]).read_bytes())
        listed = [{"modules": one.modules, "folders": one.folders, "listing": one.listing} for one in self.packages]
        loose = [pack for one in self.packages for pack in one.loose]
        manifest |= {"packs": [*self.packs, *loose], "packages": listed}
        self.launch: Launch = {**base.launch, "manifest": packs.store_json(manifest)}

        # A result depends on the course files and folders that its run touched, and on the version.
        self.digests = {target: cache.digest(content) for target, content in code.items()}
        self.digests |= {target: cache.digest(str(pack["chunks"])) for target, pack in data_packs.items()}
        self.digests |= _listings(list(self.digests))
        # The working folder lists the data entries, and that leaves no trace.
        common = cache.digest(base.version, json.dumps([listed, loose]), self.digests[DATA])
        self.versions = {lang: cache.digest(common, text) for lang, text in spoken.items()}

    def _each(self, roots: list[Path], make: Callable[[Path], Made]) -> list[Made]:
        made: dict[str, Made] = {}
        for root in roots:
            try:
                if not root.exists():
                    raise _Unusable("does not exist. Paths start from the folder of mkdocs.yml.")
                if root.name in made:
                    raise _Unusable("has the same name as an earlier entry. Rename one.")
                made[root.name] = make(root)
            except _Unusable as fault:
                self.faults.append((root, str(fault)))
            except OSError as error:
                self.faults.append((root, f"cannot be read: {error}. Fix it, or take it off the list."))
        return list(made.values())

    def assets(self, with_data: bool = True) -> list[str]:
        """Without data, it is what any page may need. That leaves out the `packages`, too."""
        chunks = [name for pack in (self.packs if with_data else self.code_packs) for name, _ in pack["chunks"]]
        chunks += [name for one in (self.packages if with_data else self._wheels) for name in one.assets]
        return list(dict.fromkeys([self.launch["wasm"], self.launch["glue"], self.launch["manifest"], *chunks]))

    def package_assets(self, words: set[str]) -> list[str]:
        """What code with these words may download of the `packages`."""
        used = [pin for pin, one in self._pinned.items() if words.intersection(one.modules)]
        for pin in used:  # grows on the way
            used += [other for other in self._pinned if other.name in pin.depends and other not in used]
        return [name for pin in used for name in self._pinned[pin].to_import]

    def module_source(self, name: str) -> str | None:
        stem = f"{MODULES}/{name.replace('.', '/')}"
        source = self._code.get(f"{stem}.py", self._code.get(f"{stem}/__init__.py"))
        return None if source is None else decode_source(source)

"""The course's lock file. It holds names, versions and hashes, and no address."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from lessonkit.toolchain import cache, library

NAME = "lessonkit.lock"
FORMAT = 1


class PackageError(Exception):
    """`entry` is the one of the setting that it is about, if that is known."""

    def __init__(self, message: str, entry: str = "") -> None:
        super().__init__(message)
        self.entry = entry


class Pin(NamedTuple):
    name: str
    version: str
    source: str  # pypi or pyodide
    file: str
    sha256: str
    depends: tuple[str, ...] = ()

    @property
    def is_sound(self) -> bool:
        """Its parts go into paths and into pip's arguments."""
        words = all(re.fullmatch(r"\w[\w.+!-]*", text) for text in (self.name, self.version, self.file, *self.depends))
        return words and self.source in ("pypi", "pyodide") and bool(re.fullmatch("[0-9a-f]{64}", self.sha256))

    def cached(self, download: Callable[[Path], object]) -> Path:
        """Its file. `download` is given a folder to put it into, unless the cache has it."""
        name = f"wheel-{cache.digest(self.sha256, self.file)}"
        return cache.folder(name, download, f"Fetching {self.name} {self.version}.") / self.file


def inputs(wanted: list[str], provided: Mapping[str, str]) -> dict[str, Any]:
    """All that the choice of versions depends on."""
    runtime = {"pyodide": library.pyodide_version(), "numpy": library.NUMPY_VERSION}
    return {"packages": sorted(set(wanted)), "wheels": dict(provided), "runtime": runtime}


def read(path: Path) -> tuple[dict[str, Any], list[Pin]]:
    if not path.exists():
        return {}, []
    try:
        locked = json.loads(path.read_bytes())
        if locked["format"] > FORMAT:
            raise PackageError(f"{path.name} was written by a newer lessonkit. Upgrade yours.")
        pins = [Pin(**pin | {"depends": tuple(pin["depends"])}) for pin in locked["pins"]]
        if unsound := next((pin for pin in pins if not pin.is_sound), None):
            raise ValueError(f"the entry of {unsound.name} is not valid")
        return dict(locked["for"]), pins
    except (OSError, ValueError, LookupError, TypeError) as error:
        fix = "Restore it, or delete it to have versions chosen anew."
        raise PackageError(f"{path.name} is damaged ({type(error).__name__}: {error}). {fix}") from error


def write(path: Path, made_for: dict[str, Any], pins: list[Pin]) -> None:
    text = json.dumps({"format": FORMAT, "for": made_for, "pins": [pin._asdict() for pin in pins]}, indent=2)
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_bytes(f"{text}\n".encode())
        draft.replace(path)
    except OSError as error:
        raise PackageError(f"cannot write {path.name}: {error}. Build once in a folder that allows it.") from error

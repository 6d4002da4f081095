"""Pyodide's own distribution of packages, or a mirror of it, or a folder."""

import hashlib
import json
import re
from functools import cached_property
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from packaging.utils import canonicalize_name

from lessonkit.toolchain import library, web
from lessonkit.toolchain.packages.lock import PackageError, Pin

LOCK = "pyodide-lock.json"
MAX_BYTES = 200_000_000
SILENCE_SECONDS = 30
_FIX = "Check the network connection, or name a mirror or a folder as `pyodide_index`."


def official_address() -> str:
    """Where this release's own loader would look."""
    loader = (web.node_modules() / "pyodide" / "pyodide.mjs").read_text("utf-8")
    ((before, after),) = set(re.findall(r"`(https://[^`$]+/v)\$\{\w+\}(/full/)`", loader))
    return f"{before}{library.pyodide_version()}{after}"


class MissingFiles(PackageError):
    def __init__(self, pins: list[Pin]) -> None:
        files = ", ".join(pin.file for pin in pins)
        super().__init__(f"`pyodide_index` lacks {files}. Copy what it lacks from {official_address()}.", pins[0].name)


class Distribution:
    def __init__(self, index: str = "", root: Path = Path()) -> None:
        """`index` is an address, or a folder's path from `root`. Nothing is read until a package is asked for."""
        is_address = re.match(r"(https?|file)://", index) or not index
        self._index = index if is_address else (root / index).resolve().as_uri()

    def read(self, name: str, package: str = "") -> bytes | None:
        """None if the index has no such file."""
        address = f"{(self._index or official_address()).rstrip('/')}/{quote(name)}"
        try:
            with urlopen(address, timeout=SILENCE_SECONDS) as response:
                return bytes(response.read(MAX_BYTES))
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, FileNotFoundError) or (isinstance(error, HTTPError) and error.code == 404):
                return None
            raise PackageError(
                f"could not get {address} from Pyodide's distribution: {cause}. {_FIX}", package
            ) from error

    @cached_property
    def own_lock(self) -> bytes | None:
        """An index without one is taken to hold some of the official files."""
        return self.read(LOCK) if self._index else None

    @cached_property
    def _packages(self) -> dict[str, Any]:
        try:
            locked = json.loads(self.own_lock or (web.node_modules() / "pyodide" / LOCK).read_bytes())
            abi, packages = locked["info"]["abi_version"], locked["packages"].items()
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise PackageError(f"the {LOCK} of `pyodide_index` cannot be read: {error!r}.") from error
        if f"_{abi}_" not in library.PLATFORM:
            fix = f"Point it at the files of Pyodide {library.pyodide_version()}."
            raise PackageError(f"`pyodide_index` holds packages for another Pyodide (ABI {abi}). {fix}")
        return {canonicalize_name(name): package for name, package in packages}

    def find(self, name: str) -> Pin | None:
        if (package := self._packages.get(name)) is None:
            return None
        depends = tuple(sorted(map(canonicalize_name, package.get("depends", []))))
        version, file, sha256 = (str(package.get(key, "")) for key in ("version", "file_name", "sha256"))
        if not (pin := Pin(name, version, "pyodide", file, sha256, depends)).is_sound:
            raise PackageError(f"in {LOCK}, `{name}` needs a version, a plain `file_name` and a `sha256`.", name)
        return pin

    def provider_of(self, module: str) -> str | None:
        """The package that is imported under this name."""
        imports = (
            (name, [*map(canonicalize_name, entry.get("imports", []))]) for name, entry in self._packages.items()
        )
        return next((name for name, modules in imports if module in modules), None)

    def fetch(self, pin: Pin) -> Path:
        def download(folder: Path) -> None:
            if (data := self.read(pin.file, pin.name)) is None:
                raise MissingFiles([pin])
            if hashlib.sha256(data).hexdigest() != pin.sha256:
                fix = "It is damaged, or another build: get it again, or use another `pyodide_index`."
                raise PackageError(f"{pin.file} does not have the SHA-256 of its lock file. {fix}", pin.name)
            (folder / pin.file).write_bytes(data)

        return pin.cached(download)

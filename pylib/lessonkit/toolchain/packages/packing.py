"""Turns a wheel into packs. Even the list of its files is a pack, so that a page which imports none pays nothing."""

import json
import re
import zipfile
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from lessonkit.runner.protocol import PACKAGES
from lessonkit.toolchain import cache, library, packs
from lessonkit.toolchain.packages.lock import PackageError

MAX_BYTES = 200_000_000  # unpacked, since it is held in the learner's memory
MAX_FILES = 20_000
_INSTALLED_ON_TOP = re.compile(r"^[^/]+\.data/(?:purelib|platlib)/")
_NEVER_RUN = re.compile(r"(^|/)tests/|\.(pyi|pxd|pyx|a|h|hpp|c|cpp)$|^[^/]+\.data/")
_LICENCE = re.compile(r"-info/(licenses/.+|(LICEN[CS]E|COPYING|NOTICE)[^/]*)$")
_SELDOM = ("sources", "unused")


class Package(NamedTuple):
    modules: list[str]
    folders: list[str]  # at the top
    listing: packs.Pack  # one file, which holds `packs` as JSON
    packs: list[packs.Pack]  # of the files in its folders
    loose: list[packs.Pack]  # of the others, such as six.py
    to_import: list[str]  # the assets that using it can need
    licences: dict[str, str]

    @property
    def assets(self) -> list[str]:
        return [name for pack in [self.listing, *self.packs, *self.loose] for name, _ in pack["chunks"]]


def _unpacked(archive: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(archive) as opened:
            members = opened.infolist()
            if sum(member.file_size for member in members) > MAX_BYTES or len(members) > MAX_FILES:
                limits = f"over {MAX_BYTES:,} bytes or {MAX_FILES:,} files"
                raise PackageError(f"unpacks to {limits}, too much for a learner's tab. Remove it.")
        files = library.unzipped(archive, "")
    except (zipfile.BadZipFile, zlib.error) as error:
        raise PackageError(f"is damaged: {error}. Get it again with `pip download`.") from error
    kept = {path[1:]: data for path, data in files.items() if not {"..", "__pycache__"} & set(path.split("/"))}
    return {_INSTALLED_ON_TOP.sub("", path): data for path, data in kept.items()}


def _bytecode(files: dict[str, bytes]) -> dict[str, bytes]:
    """By the path of the source. Not for a lone module, whose __pycache__ would be that of all packages."""
    paths = [path for path in files if path.endswith(".py") and "/" in path and not _NEVER_RUN.search(path)]
    compiled = library.compiled({f"{PACKAGES}/{path}": files[path] for path in paths}) if paths else {}
    return {path: compiled[f"{PACKAGES}/{path}c"] for path in paths if f"{PACKAGES}/{path}c" in compiled}


def _grouped(files: dict[str, bytes]) -> dict[str, dict[str, bytes]]:
    """Files that are opened together. A large subpackage, such as scipy/stats, is a group of its own."""
    groups: dict[str, dict[str, bytes]] = defaultdict(dict)
    bytecode, tag = _bytecode(files), f"cpython-{library.PYTHON.replace('.', '')}"
    for path, data in files.items():
        folder, _, name = path.rpartition("/")
        if not folder:
            groups["loose"][path] = data
        elif ".dist-info/" in path:  # importlib.metadata reads that of every package
            groups["metadata"][path] = data
        elif _NEVER_RUN.search(path):
            groups["unused"][path] = data
        else:
            subpackage = "/".join(folder.split("/")[:2]) + "/"
            if path in bytecode:
                groups["sources"][path] = data
                path, data = f"{folder}/__pycache__/{name.removesuffix('.py')}.{tag}.pyc", bytecode[path]
            groups[subpackage][path] = data
    for small in [
        name for name in groups if name.endswith("/") and sum(map(len, groups[name].values())) < packs.MIN_CHUNK
    ]:
        groups["code"] |= groups.pop(small)
    return groups


def _make(archive: Path) -> Package:
    files = _unpacked(archive)
    made = {
        name: packs.pack({f"{PACKAGES}/{path}": data for path, data in group.items()})
        for name, group in _grouped(files).items()
    }
    folders = sorted({path.partition("/")[0] for path in files if "/" in path})
    modules = sorted(filter(str.isidentifier, {re.split("[/.]", path)[0] for path in files}))
    loose = [made.pop("loose")] if "loose" in made else []
    listing = packs.pack(
        {f"{PACKAGES}/{archive.name}": json.dumps(list(made.values()), separators=(",", ":")).encode()}
    )
    used = [listing, *loose, *(pack for name, pack in made.items() if name not in _SELDOM)]
    to_import = [name for pack in used for name, _ in pack["chunks"]]
    licences = {path: data.decode(errors="replace") for path, data in files.items() if _LICENCE.search(path)}
    return Package(modules, folders, listing, [*made.values()], loose, to_import, licences)


def package(archive: Path) -> Package:
    """Raises PackageError, whose message goes on from the file's name."""
    version = cache.digest(
        archive.name,
        archive.read_bytes(),
        library.version(),
        cache.digest_files([Path(__file__), Path(packs.__file__)]),
    )

    def make(folder: Path) -> None:
        (folder / "package.json").write_text(json.dumps(_make(archive)), encoding="utf-8")

    folder = cache.folder(f"package-{version}", make, f"Packing {archive.name} for the browser.")
    found = Package(*json.loads((folder / "package.json").read_bytes()))
    for name in found.assets:
        cache.mark_used(packs.assets() / name)
    return found

"""The lines at the top of a download that give it lessonkit, the course's modules and its data.

The modules travel inside the download, so that it outlives the site. Only data, which may be large, is fetched.
"""

import base64
import gzip
import hashlib
import io
import json
import tarfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from lessonkit.export.standalone import STYLES
from lessonkit.export.standalone.data import DataFile
from lessonkit.runner.protocol import DATA, MODULES
from lessonkit.toolchain.course import MAX_FILES, Course, data_bytes
from lessonkit.toolchain.runtime import PACKAGE, browser_sources

SITE = "https://course.invalid/"  # the page puts its own address here, which the build cannot know

_UNPACK = """{about}
import base64, io, sys, tarfile, tempfile
_modules = tempfile.TemporaryDirectory()
_archive = tarfile.open(fileobj=io.BytesIO(base64.b64decode("{archive}")))
_archive.extraction_filter = getattr(tarfile, "data_filter", None)
_archive.extractall(_modules.name)
sys.path.insert(0, _modules.name)
from lessonkit.export import standalone"""


@lru_cache(maxsize=MAX_FILES)
def _sha256(path: Path, *changes: object) -> str:
    return hashlib.sha256(data_bytes(path)).hexdigest()


def _data_files(course: Course, assets: str) -> dict[str, DataFile]:
    found: dict[str, DataFile] = {}
    for pack in course.packs:
        for target, size in pack["files"]:
            if target in course.data:  # each has a pack to itself
                parts = [f"{assets}/{name}" for name, _ in pack["chunks"]]
                digest = _sha256(course.data[target], *parts)
                found[target.removeprefix(f"{DATA}/")] = {"size": size, "sha256": digest, "parts": parts}
    return found


@lru_cache(maxsize=8)
def _archive(*files: tuple[str, bytes]) -> str:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files:
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return base64.b64encode(gzip.compress(packed.getvalue(), mtime=0)).decode()


def _top_name(path: str) -> str:
    return path.partition("/")[0].removesuffix(".py")


def comment(text: str) -> str:
    return "\n".join(f"# {line}" for line in text.splitlines())


def preamble(course: Course, assets: str, lang: str, catalogue: Mapping[str, str]) -> dict[str, object]:
    """What web/export/script.ts needs to write a download."""
    here = Path(__file__).parent
    standalone = [here / "__init__.py", *sorted(here.glob("standalone/*.py"))]
    ours = [*browser_sources(), *standalone, *(PACKAGE / name for name in STYLES)]
    paths = {path.relative_to(PACKAGE.parent).as_posix(): path for path in ours}
    paths |= {target.removeprefix(f"{MODULES}/"): path for target, path in course.modules.items()}
    data = _data_files(course, assets)
    messages = {key: text for key, text in catalogue.items() if not key.startswith("page.")}
    sources = {name: path.read_bytes() for name, path in paths.items()}
    archive = _archive(
        *sources.items(),
        (f"lessonkit/messages/{lang}.json", json.dumps(messages).encode()),
        ("lessonkit/export/standalone/data.json", json.dumps(data).encode()),
    )
    packages = ["numpy", *course.requirements]
    use_shelf = {_top_name(name) for name, source in sources.items() if b"shelf" in source} - {"lessonkit"}
    return {
        "site": SITE,
        "lang": lang,
        "blank": catalogue["export.blank"],
        "requirements": comment(catalogue["export.needs"].format(packages=" ".join(packages))),
        "unpack": _UNPACK.format(about=comment(catalogue["export.preamble"]), archive=archive),
        "run": f"{comment(catalogue['export.script'])}\nstandalone.run_cells(__file__)",
        "names": sorted({"numpy", *map(_top_name, [*paths, *data])}),
        "shelfNames": sorted({"shelf", *use_shelf}),
    }

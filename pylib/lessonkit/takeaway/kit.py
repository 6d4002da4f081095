"""The kit: the lines at the top of a download that give it lessonkit, the course's modules and its data.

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

from lessonkit.runner.protocol import DATA, MODULES
from lessonkit.takeaway.away import DataFile
from lessonkit.toolchain.course import MAX_FILES, Course, data_bytes
from lessonkit.toolchain.runtime import PACKAGE, browser_sources

SITE = "https://course.invalid/"  # the page puts its own address here, which the build cannot know
BLANK = "___"

_PREAMBLE = """{about}
import base64, io, sys, tarfile, tempfile
_kit = tempfile.TemporaryDirectory()
_archive = tarfile.open(fileobj=io.BytesIO(base64.b64decode("{archive}")))
_archive.extraction_filter = getattr(tarfile, "data_filter", None)
_archive.extractall(_kit.name)
sys.path.insert(0, _kit.name)
from lessonkit.takeaway import away
away.start("{site}", "{lang}")"""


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


def comment(text: str) -> str:
    return "\n".join(f"# {line}" for line in text.splitlines())


def kit(course: Course, wheels: list[Path], assets: str, lang: str, catalogue: Mapping[str, str]) -> dict[str, object]:
    """What web/takeaway/downloads.ts needs to write a download."""
    here = Path(__file__).parent
    ours = [*browser_sources(), here / "__init__.py", here / "away.py", PACKAGE / "web/styles/pictures.css"]
    paths = {path.relative_to(PACKAGE.parent).as_posix(): path for path in ours}
    paths |= {target.removeprefix(f"{MODULES}/"): path for target, path in course.modules.items()}
    data = _data_files(course, assets)
    spoken = {key: text for key, text in catalogue.items() if key.startswith(("picture.", "away."))}
    archive = _archive(
        *((name, path.read_bytes()) for name, path in paths.items()),
        (f"lessonkit/messages/{lang}.json", json.dumps(spoken).encode()),
        ("lessonkit/takeaway/data.json", json.dumps(data).encode()),
    )
    packages = ["numpy", *("==".join(wheel.name.split("-")[:2]) for wheel in wheels)]
    return {
        "site": SITE,
        "blank": BLANK,
        "needs": comment(catalogue["away.needs"].format(packages=" ".join(packages))),
        "preamble": _PREAMBLE.format(about=comment(catalogue["away.kit"]), archive=archive, site=SITE, lang=lang),
        # Code that mentions none of these can do without the preamble.
        "names": sorted({name.partition("/")[0].removesuffix(".py") for name in [*paths, *data]}),
        # What goes around a cell's last expression, which a script would not show.
        "display": ["import sys\nsys.displayhook((", "))"],
    }

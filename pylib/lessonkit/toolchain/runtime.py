"""Sorts the library and the runner into packs by watching which files each kind of work really opens."""

import json
from pathlib import Path
from typing import NamedTuple

from lessonkit.runner.protocol import Request
from lessonkit.toolchain import cache, library, native, packs
from lessonkit.toolchain.host import Host, Launch

PACKAGE = Path(__file__).parent.parent
SERVER = "lessonkit.runner.worker"
INSTALL_LOOPS = "from lessonkit.runner.native.install import install; install()"
NATIVE = f"{library.PACKAGES}/lessonkit/runner/native"
MESSAGES = f"{library.PACKAGES}/lessonkit/messages"
STAGE_SECONDS = 120

# Each stage's pack holds what its code opens and no earlier stage did. Only the first is downloaded ahead.
_STAGES = [
    """
import collections, dataclasses, functools, itertools, math, time, typing
import numpy as np, numpy.typing
from lessonkit import controls, show
print(np.arange(6.0).reshape(2, 3).mean(axis=0))
show.pixels(np.eye(2))
""",
    """
import gzip, io, csv, random, zipfile, _colorize, encodings.ascii, encodings.cp437, encodings.latin_1
import numpy as np
from lessonkit import shelf
from lessonkit.runner import complete, errors, pretty, trace, widgets
from lessonkit.runner.grading import grade, predict
saved = io.BytesIO()
np.savez_compressed(saved, a=np.unique([1, 1]))
np.load(io.BytesIO(saved.getvalue()))["a"]
np.maen(1)
""",
    "from lessonkit import show; show.histogram([1]); show.field([[0, 1]]); show.graph({0: ('', (), 0, 0)})",
    "import numpy as np; np.random.default_rng(0).normal()",
    "import numpy as np; np.linalg.inv(np.eye(2))",
    "import decimal, fractions, heapq, pprint, statistics, string, timeit; help(len)\nfrom lessonkit import ipython",
]


class Runtime(NamedTuple):
    version: str
    launch: Launch
    packs: list[packs.Pack]


def browser_sources() -> list[Path]:
    """The part of lessonkit that lesson code can import."""
    public = [PACKAGE / f"{name}.py" for name in ("__init__", "controls", "ipython", "shelf", "show")]
    return [*public, *sorted((PACKAGE / "runner").rglob("*.py"))]


def _module_name(path: str) -> str:
    return path.removeprefix(f"{library.STANDARD}/").removesuffix(".pyc").removesuffix("/__init__").replace("/", ".")


def _sorted_into_packs(files: dict[str, bytes]) -> tuple[Launch, list[packs.Pack]]:
    english = {f"{MESSAGES}/en.json": (PACKAGE / "messages" / "en.json").read_bytes()}
    libraries = {path: data for path, data in files.items() if "/lessonkit/" not in path}
    ours = {path: data for path, data in files.items() if path not in libraries}
    host = Host(library.launch([packs.pack(libraries), packs.pack(ours | english)], SERVER, setup=INSTALL_LOOPS))
    host.start()
    opened, left, groups = host.opened_at_start, dict(files), []
    # The standard library's share of start-up comes first, so that Python can begin before numpy has arrived.
    early = [path for path in opened if path in left and not path.startswith(library.PACKAGES)]
    groups.append({path: left.pop(path) for path in sorted(early)})
    groups.append({path: left.pop(path) for path in sorted(opened) if path in left})
    for code in _STAGES:
        request: Request = {"op": "run", "needs": [], "cell": {"id": "stage", "code": code}}
        *_, done = host.ask(request, STAGE_SECONDS)
        if "touched" not in done:
            raise cache.ToolchainError(f"The runtime failed while being packed: {done}")
        groups.append({path: left.pop(path) for path in sorted(done["touched"]) if path in left})
    host.close()
    groups.append({path: left.pop(path) for path in list(left) if path.startswith(library.PACKAGES)})
    ahead: dict[int, packs.When] = {0: "start", 1: "start", 2: "first"}
    sorted_packs = [packs.pack(group, ahead.get(n, "later")) for n, group in enumerate([*groups, left]) if group]
    return library.launch(sorted_packs, SERVER, map(_module_name, early), INSTALL_LOOPS), sorted_packs


def runtime() -> Runtime:
    sources = browser_sources()
    inputs = [*sources, *native.sources(), Path(__file__), Path(packs.__file__)]
    version = cache.digest(library.version(), cache.digest_files(inputs))

    def make(folder: Path) -> None:
        ours = {f"{library.PACKAGES}/{p.relative_to(PACKAGE.parent).as_posix()}": p.read_bytes() for p in sources}
        ours |= {f"{NATIVE}/{name}": data for name, data in native.libraries().items()}
        described = _sorted_into_packs(library.files() | library.compiled(ours))
        (folder / "runtime.json").write_text(json.dumps(described), encoding="utf-8")

    described = (cache.folder(f"runtime-{version}", make) / "runtime.json").read_text(encoding="utf-8")
    found = Runtime(version, *json.loads(described))
    chunks = [name for pack in found.packs for name, _ in pack["chunks"]]
    for name in [found.launch["wasm"], found.launch["glue"], found.launch["manifest"], *chunks]:
        cache.mark_used(packs.assets() / name)
    return found

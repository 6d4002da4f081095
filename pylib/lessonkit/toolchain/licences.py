"""The licences of what a built site hands on to its visitors."""

import re
from pathlib import Path

from lessonkit.toolchain import cache, library, web

# Pyodide's npm package holds no licence files.
_RUNTIME = """Pyodide
Copyright the Pyodide contributors and Mozilla. Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source, and the licences of the libraries compiled into it: https://github.com/pyodide/pyodide

Python
Copyright the Python Software Foundation. PSF License Version 2: https://docs.python.org/3/license.html
Its standard library is served compiled, without its tests."""
_LICENCE = re.compile(r"(LICEN[CS]E|COPYING)[^/]*$")
_NOT_SERVED = ("ws", "@types", ".deno", "pyodide")


def _write(folder: Path) -> None:
    packages = web.node_modules()
    found = {
        path.parent.relative_to(packages).as_posix(): path.read_bytes()
        for path in sorted([*packages.glob("*/LICEN*"), *packages.glob("@*/*/LICEN*")])
        if path.relative_to(packages).parts[0] not in _NOT_SERVED
    }
    numpy = library.unzipped(library.numpy_wheel(), "")
    found |= {name[1:]: text for name, text in numpy.items() if "dist-info" in name and _LICENCE.search(name)}
    sections = [_RUNTIME.encode(), *(name.encode() + b"\n\n" + text for name, text in found.items())]
    (folder / "licences.txt").write_bytes((b"\n\n" + b"=" * 80 + b"\n").join(sections))


def file() -> Path:
    version = cache.digest(library.version(), Path(__file__).read_bytes())
    return cache.folder(f"licences-{version}", _write) / "licences.txt"

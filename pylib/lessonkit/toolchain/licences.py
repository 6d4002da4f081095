"""The licences of what a built site hands on to its visitors."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, distribution
from importlib.util import find_spec
from pathlib import Path

from lessonkit.toolchain import cache, library, web

# Pyodide's npm package holds no licence files.
_RUNTIME = """Pyodide
Copyright the Pyodide contributors and Mozilla. Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source, and the licences of the libraries compiled into it: https://github.com/pyodide/pyodide

Python
Copyright the Python Software Foundation. PSF License Version 2: https://docs.python.org/3/license.html
Its standard library is served compiled, without its tests."""
# The texts that these name are in licence_texts/.
_OTHERS = """lessonkit
Copyright (c) 2027 The Digit Lab contributors. MIT License.

In the scripts of Material for MkDocs:
lunr. Copyright (C) 2020 Oliver Nightingale. MIT License.
lunr-languages. Copyright 2014, Mihai Valentin. Mozilla Public License, as each of its files states.
clipboard.js (Zeno Rocha) and escape-html (TJ Holowaychuk, Andreas Lubbe, Tiancheng Gu). MIT License.
RxJS. Apache License 2.0.
focus-visible. W3C Software and Document License: https://www.w3.org/copyright/software-license/

Zensical lists those of its scripts in assets/javascripts/LICENSE."""
_TEXTS = Path(__file__).with_name("licence_texts")
_THEMES = ("mkdocs-material", "zensical-ui")
_LICENCE = re.compile(r"(LICEN[CS]E|COPYING)[^/]*$")
_NOT_SERVED = ("ws", "@types", ".deno", "pyodide")


def _of_themes() -> dict[str, bytes]:
    """Each installed theme's own licence, and those of its icons."""
    found: dict[str, bytes] = {}
    for theme in _THEMES:
        with suppress(PackageNotFoundError):
            files = (file for file in distribution(theme).files or [] if _LICENCE.match(file.name))
            found |= {f"{theme}: {file}": file.read_binary() for file in files if "javascripts" not in file.parts}
    return found


def _write(of_packages: Mapping[str, str], folder: Path) -> None:
    packages = web.node_modules()
    found = {
        path.parent.relative_to(packages).as_posix(): path.read_bytes()
        for path in sorted([*packages.glob("*/LICEN*"), *packages.glob("@*/*/LICEN*")])
        if path.relative_to(packages).parts[0] not in _NOT_SERVED
    }
    numpy = library.unzipped(library.numpy_wheel(), "")
    found |= {name[1:]: text for name, text in numpy.items() if "dist-info" in name and _LICENCE.search(name)}
    found |= {name: text.encode() for name, text in of_packages.items()}
    found |= _of_themes() | {path.stem: path.read_bytes() for path in sorted(_TEXTS.iterdir())}
    sections = [_RUNTIME.encode(), _OTHERS.encode(), *(name.encode() + b"\n\n" + text for name, text in found.items())]
    (folder / "licences.txt").write_bytes((b"\n\n" + b"=" * 80 + b"\n").join(sections))


def file(of_packages: Mapping[str, str]) -> Path:
    installed = str([bool(find_spec(name)) for name in ("material", "zensical_ui")])
    version = cache.digest(library.version(), Path(__file__).read_bytes(), installed, str(of_packages))
    return cache.folder(f"licences-{version}", partial(_write, of_packages)) / "licences.txt"

"""Python's standard library and numpy for the browser: fetched by hash, trimmed and compiled."""

import base64
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from lessonkit.toolchain import cache, npm, packs, web
from lessonkit.toolchain.host import Host, Launch

# Pyodide's own version and hash stand in web/deno.json and web/deno.lock. These must match it.
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
NUMPY_VERSION = "2.6.0"
NUMPY = f"numpy=={NUMPY_VERSION} --hash=sha256:25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"

STANDARD = f"/lib/python{PYTHON}"
PACKAGES = f"{STANDARD}/site-packages"
COMPILE_SECONDS = 600
_COMPILER = Path(__file__).with_name("compiler.py")
_LATE_LINALG = Path(__file__).with_name("late_linalg.py")
# Pyodide's bridge to JavaScript is left out too: the runner does not use it, and loading it is a third of start-up.
_UNUSED = re.compile(
    r"(^|/)(tests|f2py|include|_pyinstaller|_examples|_?pyodide)/|dist-info/(?!METADATA$)"
    r"|_tests\.cpython|\.(pyi|pxd|a|ini|pc|h|c)$"
)


def pyodide_version() -> str:
    return str(json.loads((web.node_modules() / "pyodide" / "package.json").read_bytes())["version"])


def download_wheel(requirement: str, folder: Path) -> str:
    """Gives pip's complaint, if it failed. A requirement with a hash is checked against it."""
    (folder / "wanted.txt").write_text(requirement, encoding="utf-8")
    target = ["--only-binary=:all:", f"--platform={PLATFORM}", f"--python-version={PYTHON}"]
    done = subprocess.run(
        [sys.executable, "-m", "pip", "download", "--no-deps", "--requirement=wanted.txt", *target],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    return (done.stderr.strip() or "pip failed.") if done.returncode else ""


def _download_numpy(folder: Path) -> None:
    if complaint := download_wheel(NUMPY, folder):
        raise cache.ToolchainError(f"{complaint}\nCould not download numpy. {npm.DOWNLOAD_ADVICE}")


def numpy_wheel() -> Path:
    return next(cache.folder(f"numpy-{cache.digest(NUMPY, PLATFORM)}", _download_numpy).glob("*.whl"))


def unzipped(archive: Path, under: str) -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as opened:
        return {f"{under}/{name}": opened.read(name) for name in sorted(opened.namelist()) if not name.endswith("/")}


def launch(manifest_packs: list[packs.Pack], module: str, early: Iterable[str] = (), setup: str = "") -> Launch:
    """How to start a Python that has these packs and hands each request to `module`.serve().

    The `early` modules are in the first pack, and are imported while the rest of the start downloads.
    The statements in `setup` run before `module` is imported.
    """
    manifest = {
        "packs": manifest_packs,
        "prelude": "\n".join(f"import {name}" for name in early),
        "start": f"{setup}\nimport {module} as server",
        "serve": "server.serve()",
    }
    interpreter = web.node_modules() / "pyodide"
    wasm, size = packs.chunk((interpreter / "pyodide.asm.wasm").read_bytes(), dense=True, suffix=".wasm.bin")
    return {
        "wasm": wasm,
        "glue": packs.store((interpreter / "pyodide.asm.mjs").read_bytes(), ".js"),  # not all hosts know .mjs
        "manifest": packs.store_json(manifest | {"path": f"{STANDARD}:{PACKAGES}", "wasmBytes": size}),
    }


def _standard_library() -> dict[str, bytes]:
    return unzipped(web.node_modules() / "pyodide" / "python_stdlib.zip", STANDARD)


def compiled(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The same files, with each .py replaced by its .pyc. One that Python cannot read stays as it is."""
    compiler = {f"{STANDARD}/compiler.py": _COMPILER.read_bytes()}
    host = Host(launch([packs.pack(_standard_library()), packs.pack(compiler)], "compiler"))
    sources = {path: base64.b64encode(data).decode() for path, data in files.items() if path.endswith(".py")}
    *_, done = host.ask({"sources": sources}, COMPILE_SECONDS)
    host.close()
    if done["status"] != "ok":
        raise cache.ToolchainError(f"Could not compile the runtime ({done['status']}): {done.get('detail', '')}")
    others = {path: data for path, data in files.items() if f"{path}c" not in done["compiled"]}
    return others | {path: base64.b64decode(data) for path, data in done["compiled"].items()}


def _numpy() -> dict[str, bytes]:
    found = unzipped(numpy_wheel(), PACKAGES)
    linalg = f"{PACKAGES}/numpy/linalg"
    (binary,) = (path for path in found if path.startswith(f"{linalg}/_umath_linalg.") and path.endswith(".so"))
    found[binary.replace(linalg, f"{linalg}/_compiled")] = found.pop(binary)
    found[f"{PACKAGES}/numpy/f2py.py"] = b'"""Left out: it needs a Fortran compiler."""'  # `import *` asks for it
    return found | {f"{linalg}/_umath_linalg.py": _LATE_LINALG.read_bytes()}


def version() -> str:
    return cache.digest_files([Path(__file__), _COMPILER, _LATE_LINALG, web.SOURCE / "deno.lock"])


def files() -> dict[str, bytes]:
    def make(folder: Path) -> None:
        everything = _standard_library() | _numpy()
        with zipfile.ZipFile(folder / "library.zip", "w") as archive:
            for path, data in compiled({p: data for p, data in everything.items() if not _UNUSED.search(p)}).items():
                archive.writestr(path.lstrip("/"), data)

    return unzipped(cache.folder(f"library-{version()}", make) / "library.zip", "")

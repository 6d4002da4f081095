"""Small wheels, and indexes on loopback that serve them as PyPI and Pyodide's distribution would."""

import hashlib
import json
import zipfile

from lessonkit.toolchain import library
from lessonkit.toolchain.packages import pypi
from lessonkit.toolchain.packages.lock import Pin

CONTOURPY = Pin(
    "contourpy",
    "1.4.0",
    "pypi",
    f"contourpy-1.4.0-cp314-cp314-{library.PLATFORM}.whl",
    "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
)
# A contour of the identity matrix, computed by contourpy's C++.
CONTOUR = """\
import contourpy, numpy as np
generator = contourpy.contour_generator(z=np.eye(2))
print(generator.lines(0.25)[0].tolist())"""
CONTOURED = "[[0.75, 0.0], [1.0, 0.25]]\n"
CPP_EXCEPTION = """\
import contourpy, numpy as np
try:
    contourpy.contour_generator(z=np.eye(2)).filled(1, 0)
except ValueError as error:
    print(type(error).__name__)"""


def write_wheel(folder, name, version="1.0", requires=(), files=None, tag="py3-none-any"):
    folder.mkdir(parents=True, exist_ok=True)
    path, info = folder / f"{name}-{version}-{tag}.whl", f"{name}-{version}.dist-info"
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    contents = (files or {f"{name}/__init__.py": f"VERSION = {version!r}"}) | {
        f"{info}/METADATA": "\n".join(metadata),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}",
        f"{info}/licenses/LICENSE": f"The licence of {name}",
    }
    with zipfile.ZipFile(path, "w") as wheel:
        for member, content in contents.items():
            wheel.writestr(zipfile.ZipInfo(member), content)  # with no date, so that its hash is the same each time
    return path


def real_wheel(folder, pin=CONTOURPY):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / pin.file).write_bytes(pypi.fetch(pin).read_bytes())
    return folder / pin.file


def write_pyodide_lock(folder, depends=None, abi="2026_0"):
    """For the wheels and zip files in `folder`."""
    packages = {}
    for path in [*folder.glob("*.whl"), *folder.glob("*.zip")]:
        name, version = path.stem.split("-")[:2]
        sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
        packages[name] = {"name": name, "version": version, "file_name": path.name, "sha256": sha256}
        packages[name] |= {"depends": (depends or {}).get(name, []), "imports": [f"{name}_module"]}
    (folder / "pyodide-lock.json").write_text(json.dumps({"info": {"abi_version": abi}, "packages": packages}))

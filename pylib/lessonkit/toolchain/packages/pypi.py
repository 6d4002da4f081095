"""Wheels for the browser from PyPI. pip fetches them, so its settings for mirrors and proxies hold."""

import hashlib
import re
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import parse_wheel_filename

from lessonkit.toolchain import library, npm
from lessonkit.toolchain.packages.lock import PackageError, Pin


def newest(requirement: str) -> Pin | None:
    """None if no wheel for the browser meets it."""
    with TemporaryDirectory() as folder:
        complaint = library.download_wheel(requirement, Path(folder))
        if re.search("No matching distribution|ResolutionImpossible", complaint) and "Retrying" not in complaint:
            return None
        if complaint:
            raise PackageError(f"could not ask PyPI for `{requirement}`. {npm.DOWNLOAD_ADVICE}\n{_end(complaint)}")
        (wheel,) = Path(folder).glob("*.whl")
        name, version, _, _ = parse_wheel_filename(wheel.name)
        pin = Pin(name, str(version), "pypi", wheel.name, hashlib.sha256(wheel.read_bytes()).hexdigest())
        pin.cached(partial(shutil.copy, wheel))
    return pin


def fetch(pin: Pin) -> Path:
    def download(folder: Path) -> None:
        complaint = library.download_wheel(f"{pin.name}=={pin.version} --hash=sha256:{pin.sha256}", folder)
        if complaint or not (folder / pin.file).exists():
            raise PackageError(f"could not download {pin.file} with its pinned hash.\n{_end(complaint)}", pin.name)

    return pin.cached(download)


def _end(complaint: str) -> str:
    return "\n".join(f"    {line}" for line in complaint.splitlines()[-6:])

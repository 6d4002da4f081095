"""Writes files whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def _beside(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".import-{os.getpid()}")
    try:
        temporary.write_bytes(content)
    except OSError:
        temporary.unlink(missing_ok=True)
        raise
    return temporary


def create(path: Path, content: bytes) -> None:
    """Raises FileExistsError if something else has that name."""
    with suppress(OSError):
        if path.read_bytes() == content:
            return
    temporary = _beside(path, content)
    try:
        try:
            os.link(temporary, path)  # unlike a rename, this never replaces a file
        except FileExistsError:
            raise
        except OSError:  # a file system without links
            path.open("xb").close()
            temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def rewrite(path: Path, content: bytes) -> None:
    path = path.resolve()
    temporary = _beside(path, content)
    shutil.copymode(path, temporary)
    temporary.replace(path)

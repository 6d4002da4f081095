"""The cache that all of a user's courses share. An entry is either whole or absent."""

import hashlib
import logging
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs
from filelock import FileLock

log = logging.getLogger("mkdocs.plugins.lessonkit.toolchain")  # under this name MkDocs shows it

DAY = 24 * 60 * 60
MAX_IDLE_DAYS = 30
MAX_BYTES = 2_000_000_000
_ENTRY = re.compile(r"([a-z]+-)?[0-9a-f]{16}(\.\w+)*")  # LESSONKIT_CACHE may name a folder that holds other things


class ToolchainError(Exception):
    """Something could not be fetched or made. The message says what to do about it."""


@cache
def _resolved(chosen: str | None) -> Path:
    return Path(chosen or platformdirs.user_cache_dir("lessonkit")).resolve()


def root() -> Path:
    return _resolved(os.environ.get("LESSONKIT_CACHE"))


@contextmanager
def writing() -> Iterator[None]:
    """Around a write that the build cannot do without."""
    try:
        yield
    except OSError as error:
        raise ToolchainError(
            f"Could not write to the build's cache, {root()}: {error}\n"
            "Make room there or allow writing, or set LESSONKIT_CACHE to another folder."
        ) from error


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        hashed.update(b"%d:" % len(data))
        hashed.update(data)
    return hashed.hexdigest()[:16]


def digest_files(paths: Iterable[Path]) -> str:
    return digest(*(part for path in sorted(paths) for part in (path.name, path.read_bytes())))


def mark_used(entry: Path) -> bool:
    """Keep it from being pruned. False if it is not there."""
    with suppress(OSError):  # also in a read-only cache
        os.utime(entry)
    return os.path.exists(entry)


def folder(name: str, make: Callable[[Path], object], doing: str = "") -> Path:
    """The cached folder `name`, which `make` fills the first time. The log then says what it is `doing`."""
    target = root() / name
    if mark_used(target):
        return target
    with writing():
        root().mkdir(parents=True, exist_ok=True)
    with writing(), FileLock(root() / f"{name}.lock"):
        if not target.exists():  # another build may have made it while we waited
            log.info(doing or f"Preparing {target}. This happens once, and the first build can take a minute.")
            draft = root() / f"{name}.draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                make(draft)
                draft.rename(target)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return target


def _size(entry: Path) -> int:
    return sum(path.lstat().st_size for path in (entry.rglob("*") if entry.is_dir() else [entry]))


def prune() -> None:
    """Once a day, remove what has long been unused, and more if the cache is too large. Today's entries stay."""
    stamp, now = root() / "pruned", time.time()
    with suppress(OSError):  # the cache is read-only, or another build was quicker
        if stamp.exists() and now - stamp.stat().st_mtime < DAY:
            return
        stamp.touch()
        found = (path for pattern in ("*", "assets/*", "results/*/*") for path in root().glob(pattern))
        # Oldest first, so that a runtime goes before the assets that it lists.
        entries = sorted((path.stat().st_mtime, _size(path), path) for path in found if _ENTRY.fullmatch(path.name))
        total = sum(size for _, size, _ in entries)
        for used, size, path in entries:
            if now - used < (DAY if total > MAX_BYTES else MAX_IDLE_DAYS * DAY):
                break
            if path.is_dir():  # renamed first, so that half of it never passes for the whole
                shutil.rmtree(path.rename(path.with_name(f"{path.name}.pruned")))
            else:
                path.unlink()
            total -= size

"""Packs: groups of files for Python's file system, gzipped in chunks that are named after their content."""

import gzip
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypedDict

from lessonkit.toolchain import cache

MIN_CHUNK = 1 << 20
MAX_CHUNKS = 24  # each finished chunk moves the progress bar

# "start" holds what Python's start imports, so a snapshot does without it. "first" is downloaded before any code runs,
# and "later" when Python first opens one of its files.
When = Literal["start", "first", "later"]


class Pack(TypedDict):
    when: When
    files: list[tuple[str, int]]  # path and size, in the order in which their bytes follow each other
    chunks: list[tuple[str, int]]  # asset name and compressed size


def assets() -> Path:
    return cache.root() / "assets"


def write_whole(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.draft")
    draft.write_bytes(data)
    draft.replace(path)


def store(data: bytes, suffix: str) -> str:
    """Keep `data` as an asset and return its name."""
    name = cache.digest(data) + suffix
    if not cache.mark_used(assets() / name):
        write_whole(assets() / name, data)
    return name


def store_json(value: object) -> str:
    return store(json.dumps(value, separators=(",", ":")).encode(), ".json")


def pack(files: Mapping[str, bytes], when: When = "later") -> Pack:
    whole = b"".join(files.values())
    size = max(MIN_CHUNK, -(-len(whole) // MAX_CHUNKS))
    chunks = []
    for start in range(0, len(whole), size):
        part = whole[start : start + size]
        # Not ".gz": some hosts would unzip that on the way.
        path = assets() / f"{cache.digest(part)}.bin"
        if not cache.mark_used(path):
            write_whole(path, gzip.compress(part, mtime=0))
        chunks.append((path.name, path.stat().st_size))
    return {"when": when, "files": [(path, len(data)) for path, data in files.items()], "chunks": chunks}

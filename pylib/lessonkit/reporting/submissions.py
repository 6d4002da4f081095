"""Reads a folder of export files. The page's own TypeScript checks each, and finds the cells of its work."""

import hashlib
import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict

from deno import find_deno_bin

from lessonkit.toolchain import cache, npm, web

MAX_FILES = 10_000
MAX_BYTES = 100_000_000  # as in web/progress/archive.ts
_READER = web.SOURCE / "progress/read-submissions.ts"
# By the key of what the page tells a learner.
_REASONS = {
    "import_too_large": "It is larger than {limit} MB.",
    "import_unreadable": "It is cut short, damaged, or not a file made by “Export my work”.",
    "import_foreign": "It was not made by “Export my work”.",
    "import_newer": "It comes from a newer version of lessonkit (format {format}). Update lessonkit.",
    "import_other_course": "It belongs to another course, “{course}”.",
    "import_other_lessons": "It belongs to another course: none of its lessons is in this one.",
    "import_invalid": "It is damaged at {place}.",
    "import_altered": "It was damaged or edited after the export: its checksum does not match.",
    "other_name": "It belongs to a course called “{course}”. If that is this one, add --former-name with that name.",
}


class Answer(TypedDict):
    """As in web/progress/submission.ts."""

    text: str
    verdict: NotRequired[str]
    attempts: NotRequired[list[tuple[int, str]]]


class Entry(TypedDict):
    """What one file holds for one exercise. All but the answers is the file's own claim."""

    answer: NotRequired[Answer]
    earlier: NotRequired[Answer]  # the one that solved it, if it has been edited since
    begun: bool
    claimed: bool  # that it is solved
    hints: int
    solution_shown: bool


class Submission(NamedTuple):
    path: Path  # below the folder
    name: str  # as the learner typed it
    changed: int  # the last time, in milliseconds since 1970
    stamps: list[str]  # of each answer with its time. Files that share one have a common origin.
    unplaced: int  # how many answers fit no cell of the course
    entries: dict[str, Entry]

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([sorted(self.stamps), self.entries], sort_keys=True).encode()).hexdigest()


class Skipped(NamedTuple):
    path: Path
    reason: str


class TooManyFiles(Exception):
    pass


def files_in(folder: Path) -> list[Path]:
    """Hidden files aside. A folder that cannot be entered is among them, so that it is reported."""
    found: list[Path] = []
    walk = os.walk(folder, onerror=lambda error: found.append(Path(error.filename)))
    for parent, folders, files in walk:
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in [*files, *links] if not name.startswith(".")]
        if len(found) > MAX_FILES:
            raise TooManyFiles(f"{folder} holds more than {MAX_FILES:,} files. Name a folder with one class's exports.")
    return sorted(found)


def _text_of(path: Path) -> str:
    """Raises ValueError with the reason."""
    try:
        if not path.is_file():
            raise ValueError("It is a link to a folder, a folder that cannot be opened, or no ordinary file.")
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(_REASONS["import_too_large"].format(limit=MAX_BYTES // 1_000_000))
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"It cannot be read: {error.strerror}.") from error
    if path.suffix.lower() == ".zip":
        raise ValueError("It is a ZIP archive. Unpack it into the folder.")
    return data.decode(json.detect_encoding(data), "replace")


@contextmanager
def _reader() -> Iterator["subprocess.Popen[str]"]:
    """It has no permissions at all."""
    command = [find_deno_bin(), "run", "--quiet", "--no-config", "--no-prompt", "--no-remote", "--no-npm", str(_READER)]
    environment = os.environ | npm.DENO_ENVIRONMENT
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, encoding="utf-8"
    ) as process:
        yield process


def read_all(folder: Path, files: list[Path], course: Mapping[str, Any]) -> tuple[list[Submission], list[Skipped]]:
    """`course` is the first line for web/progress/read-submissions.ts."""
    submissions, skipped, waiting = [], [], files[::-1]
    while waiting:
        with _reader() as reader:
            if _ask(reader, course) is None:
                raise cache.ToolchainError("Deno did not start, so the files cannot be read.")
            while waiting and reader.poll() is None:
                path = (file := waiting.pop()).relative_to(folder)
                try:
                    reply = _ask(reader, _text_of(file)) or {"refusal": "import_unreadable", "values": {}}
                except ValueError as error:
                    skipped.append(Skipped(path, str(error)))
                    continue
                if "refusal" in reply:
                    skipped.append(Skipped(path, _REASONS[reply["refusal"]].format(**reply["values"])))
                else:
                    submissions.append(Submission(path, **reply))
    return submissions, skipped


def _ask(reader: "subprocess.Popen[str]", value: object) -> Any:
    """None if that has ended the reader, as a file that takes all its memory does."""
    assert reader.stdin and reader.stdout
    try:
        print(json.dumps(value), file=reader.stdin, flush=True)
        return json.loads(reader.stdout.readline())
    except (OSError, ValueError):
        reader.kill()
        reader.wait()
        return None

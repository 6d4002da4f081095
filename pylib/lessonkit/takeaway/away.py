"""Runs on the learner's own computer, inside a downloaded script or notebook. Standard library only."""

import gzip
import hashlib
import json
import os
import sys
from collections.abc import Callable
from functools import wraps
from http.client import HTTPException
from pathlib import Path
from typing import Any, TypedDict
from urllib.request import Request, urlopen

from lessonkit.runner import words

DATA_LIST = Path(__file__).with_name("data.json")
PATIENCE_SECONDS = 30


class DataFile(TypedDict):
    size: int
    sha256: str
    parts: list[str]  # gzipped, relative to the site


def _fetch(site: str, name: str, file: DataFile) -> bytes:
    print(words.say("away.fetching", name=name, size=f"{file['size'] / 1e6:.1f}"), file=sys.stderr)
    content = b""
    try:
        for part in file["parts"]:
            # Some hosts turn away urllib's own name.
            with urlopen(Request(site + part, headers={"User-Agent": "lessonkit"}), timeout=PATIENCE_SECONDS) as answer:
                content += gzip.decompress(answer.read())
        if hashlib.sha256(content).hexdigest() != file["sha256"]:
            raise OSError("wrong checksum")
    except (OSError, EOFError, HTTPException) as error:
        raise OSError(words.say("away.not_fetched", name=name, site=site, reason=error)) from None
    return content


class _Data:
    def __init__(self, site: str, files: dict[str, DataFile]) -> None:
        self._site, self._files = site, files
        self._names = {os.path.abspath(name): name for name in files}
        self._folders = {os.path.abspath(folder) for name in files for folder in Path(name).parents[:-1]}

    def provide(self, wanted: object, with_contents: bool = False) -> None:
        """If `wanted` is the path of a missing data file or folder, put it there."""
        if not isinstance(wanted, str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(wanted))
        if path in self._names and not os.path.lexists(path):
            name, draft = self._names[path], Path(f"{path}.part")
            content = _fetch(self._site, name, self._files[name])
            self.provide(draft.parent)
            draft.write_bytes(content)
            draft.replace(path)
        elif path in self._folders:
            if not os.path.lexists(path):
                self.provide(os.path.dirname(path))
                os.mkdir(path)
            for inner in [*self._names, *self._folders] if with_contents else []:
                if os.path.dirname(inner) == path:
                    self.provide(inner)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir"):
            self.provide(arguments[0], with_contents=True)

    def before(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def provided(path: object, **options: object) -> Any:
            self.provide(path)
            return function(path, **options)

        return provided


def start(site: str, lang: str) -> None:
    """Make the course's data appear in the working folder, as in the browser: each file when it is first wanted."""
    words.choose(lang)
    if "ipykernel" in sys.modules:
        del sys.argv[1:]  # the kernel's own arguments, which lesson code would take for the learner's
    data = _Data(site, json.loads(DATA_LIST.read_bytes()))
    sys.addaudithook(data.audit)  # hears of every open(), whichever library calls it
    # These raise no audit event, and np.loadtxt, for one, looks before it opens.
    os.stat, os.path.exists = data.before(os.stat), data.before(os.path.exists)

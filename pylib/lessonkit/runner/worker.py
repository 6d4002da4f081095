"""The runner's side of web/python/python.ts. Both talk through files, so lesson code has no bridge to JavaScript.

A snapshot of memory is taken once this module is imported. It holds no files, so nothing here may open or make one
before the first request.
"""

import functools
import gc
import json
import os
import sys
from typing import Any

# Nearly every lesson uses these, so start-up includes them.
import numpy.typing  # noqa: F401

from lessonkit import controls, show  # noqa: F401
from lessonkit.runner.engine import Engine, import_quietly
from lessonkit.runner.protocol import DATA, MODULES, PACKAGES, Event

REQUEST = "/request.json"
EVENTS = "/dev/events"
HOME = "/home/learner"
SCRATCH_FOLDERS = ("/home", "/tmp")

# Taken now, so that a run which replaces them cannot cut the line to the page.
_encode, _write = json.JSONEncoder(separators=(",", ":")).encode, os.write


def _emit(events: int, event: Event) -> None:
    _write(events, _encode(event).encode())


def _remove(path: str) -> None:
    if os.path.islink(path) or not os.path.isdir(path):
        os.remove(path)
        return
    os.chmod(path, 0o700)
    for name in os.listdir(path):
        _remove(f"{path}/{name}")
    os.rmdir(path)


def _fresh_home() -> None:
    """Files that a run wrote are state too."""
    os.chdir("/")
    for folder in SCRATCH_FOLDERS:
        os.makedirs(folder, exist_ok=True)
        for name in os.listdir(folder):
            _remove(f"{folder}/{name}")
    os.makedirs(HOME)
    os.chdir(HOME)
    for name in os.listdir(DATA):
        os.symlink(f"{DATA}/{name}", name)
    sys.path_importer_cache.pop(HOME, None)


@functools.cache
def _engine() -> Engine:
    """Made by the first request. The engine remembers each module as it is, and by then this one is complete."""
    _fresh_home()
    return Engine(functools.partial(_emit, os.open(EVENTS, os.O_WRONLY)), (MODULES, HOME), PACKAGES)


def _request() -> Any:
    with open(REQUEST, encoding="utf-8") as file:
        return json.load(file)


def _tidy() -> None:
    _fresh_home()
    if _engine().for_learner:  # the build must see which files each run opens by itself
        _engine().import_afresh(MODULES)
    gc.collect()  # a namespace is a cycle, and may hold a whole data set


def serve() -> None:
    if _engine().start(_request()):
        _tidy()


# The rest is for web/python/checkpoints.ts.


def plan() -> None:
    _engine().plan(_request())


def proceed() -> None:
    if _engine().proceed():
        _tidy()


def resume() -> None:
    if _engine().proceed(_request()):
        _tidy()


def add_imports() -> None:
    isolation = _engine().isolation
    import_quietly(_request())
    isolation.take_new_libraries()


def abandon() -> None:
    _engine().abandon()
    _tidy()


sys.argv[:] = ["lesson"]
sys.path += [PACKAGES, MODULES, HOME]
# Matplotlib keeps its list of fonts where no run sees or removes it.
os.environ.update(MPLBACKEND="module://lessonkit.runner.matplotlib_backend", MPLCONFIGDIR="/var/matplotlib")
sys.dont_write_bytecode = False  # course modules are imported for each run, but compiled only once
gc.freeze()  # what exists now stays, so collections need not look at it

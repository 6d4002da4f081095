"""The runner's side of web/python.ts. Both talk through files, so lesson code has no bridge to JavaScript."""

import functools
import gc
import json
import os
import sys

import numpy  # noqa: F401  (every lesson uses it, so start-up includes it)

from lessonkit.runner.engine import Engine
from lessonkit.runner.protocol import Event

REQUEST = "/request.json"
EVENTS = "/dev/events"
MODULES = "/course/modules"
DATA = "/course/data"
HOME = "/home/learner"

# Taken now, so that a run which replaces them cannot cut the line to the page.
_encode, _write = json.JSONEncoder(separators=(",", ":")).encode, os.write
_events = os.open(EVENTS, os.O_WRONLY)


def _emit(event: Event) -> None:
    _write(_events, _encode(event).encode())


def _remove(path: str) -> None:
    if os.path.islink(path) or not os.path.isdir(path):
        os.remove(path)
        return
    for name in os.listdir(path):
        _remove(f"{path}/{name}")
    os.rmdir(path)


def _fresh_home() -> None:
    """Files that a run wrote are state too."""
    os.chdir("/")
    if os.path.lexists(HOME):
        _remove(HOME)
    os.makedirs(HOME)
    os.chdir(HOME)
    for name in os.listdir(DATA):
        os.symlink(f"{DATA}/{name}", name)
    sys.path_importer_cache.pop(HOME, None)


@functools.cache
def _engine() -> Engine:
    """Made for the first request, because it remembers each module as it is, and this one must be complete."""
    return Engine(disposable=(MODULES, HOME))


def serve() -> None:
    with open(REQUEST, encoding="utf-8") as file:
        request = json.load(file)
    _engine().handle(request, _emit)
    _fresh_home()
    if request.get("learner"):  # the build must see which files each run opens by itself
        _engine().import_afresh(MODULES)
    gc.collect()  # a namespace is a cycle, and may hold a whole data set


sys.argv[:] = ["lesson"]
sys.path += [MODULES, HOME]
sys.dont_write_bytecode = False  # course modules are imported for each run, but compiled only once
_fresh_home()
gc.freeze()  # what exists now stays, so collections need not look at it

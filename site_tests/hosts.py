"""A small course in two editions, and a static host that can misbehave."""

import json
import re
import threading
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest

from courses import build_site, write_course
from lessonkit.checking.server import Handler, serving
from lessonkit.pages import ASSETS

LESSON = """
# One

[to two](two.md) [to the start](index.md)

```python setup
import numpy as np
from lessonkit import shelf

def note(letter):
    shelf.put("notes", (shelf.get("notes") or b"") + letter.encode())
```

```python run id="sum"
note("s")
print(np.arange(6).sum())
```

```python run id="edition"
import edition
note("e")
print(edition.NAME, "module in EDITION lesson")
```

```python run id="notes"
print(shelf.get("notes"))
```

```python run id="data"
print(open("words.txt").read())
```

/// code | Double it
    id: double

```python starter
def double(x):
    return x  # EDITION starter
```

```python solution
def double(x):
    return 2 * x
```

```python check
assert double(4) == 8
```
///

/// fill | Halve it
    id: halve

```python
print(8 ___//___ 2)
```
///

/// quiz | Which is even?
    id: even

- [ ] 1
- [x] 2
///

## The end
"""
SECOND = """
# Two

[to one](one.md)

```python run id="other"
print(open("numbers.txt").read())
```
"""


@cache
def built(base, edition="first", directory_urls=True):
    """The editions differ in a lesson, a starter and a module."""
    pages = {
        "index.md": "# Start\n\n[to one](one.md)\n\n<div data-lesson-offline></div>\n",
        "one.md": LESSON.replace("EDITION", edition),
        "two.md": SECOND,
        "c++.md": "# Signs",
        "_headers": "/*\n  X-Robots-Tag: noindex\n",
        "../edition.py": f"NAME = {edition!r}",
        "../words.txt": "some words",
        "../numbers.txt": "1 2 3",
    }
    settings = {"modules": ["edition.py"], "data": ["words.txt", "numbers.txt"]}
    nav = ["index.md", "one.md", "two.md", "c++.md"]
    folder = base / f"{edition}-edition-{directory_urls}"
    return build_site(write_course(folder, pages, settings, nav=nav, use_directory_urls=directory_urls))


def launch_of(site):
    return json.loads(re.search(r'"python": ({.*?})', (site / "index.html").read_text("utf-8"))[1])


def asset_holding(site, ending):
    """The first chunk of the pack that has a file with this ending."""
    packs = json.loads((site / ASSETS / launch_of(site)["manifest"]).read_bytes())["packs"]
    return next(pack["chunks"][0][0] for pack in packs if any(ending in path for path, _ in pack["files"]))


class Host:
    """`sites` maps an address's beginning to a folder. `faults` maps a path's ending to what goes wrong with it.

    `like` is "github" or "cloudflare". Both Pages services withhold `_headers`, serve `x.html` as `x`, and add a
    folder's last slash. Cloudflare's also redirects `x.html` to `x`, and has every file revalidated.
    """

    def __init__(self, sites, like=None):
        self.sites, self.like = sites, like
        self.faults = {}
        self.cache_control = "public, max-age=0, must-revalidate" if like == "cloudflare" else "max-age=600"
        self.policy = None
        self.asked = []
        self.not_found = []
        self.resume = threading.Event()  # ends the fault "stalled"
        self.stopped = False
        self._server = ExitStack()
        self.address = self._server.enter_context(serving(Path(), type("Ours", (FaultyHandler,), {"host": self})))

    def stop(self):
        self.stopped = True
        self.resume.set()
        self._server.close()

    def count(self, part):
        return sum(part in path for path in self.asked)


class FaultyHandler(Handler):
    host: Host

    def redirect(self, path):
        self.send_response(308 if self.host.like == "cloudflare" else 301)
        self.send_header("Location", path)
        self.send_header("Content-Length", "0")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()

    def do_HEAD(self):
        self.close_connection = True
        if not self.host.stopped:
            self.send_response(200)
            self.end_headers()

    def do_GET(self):
        host, path = self.host, unquote(self.path.partition("?")[0])
        if host.stopped:  # a connection that was kept alive
            self.close_connection = True
            return
        host.asked.append(path)
        prefix = max((prefix for prefix in host.sites if path.startswith(prefix)), key=len, default=None)
        file = prefix and host.sites[prefix] / (path.removeprefix(prefix) + "index.html" * path.endswith("/"))
        fault = next((fault for ending, fault in host.faults.items() if path.endswith(ending)), None)
        if host.like and file:
            if file.is_dir():
                return self.redirect(path + "/")
            if host.like == "cloudflare" and path.endswith(".html"):
                return self.redirect(path.removesuffix(".html").removesuffix("index"))
            file = file if file.exists() else file.with_name(file.name + ".html")
            fault = "missing" if file.name.startswith("_") else fault
        if fault == "missing" or not (file and file.is_file()):
            host.not_found.append(path)
            self.send_error(404)
            return
        whole = file.read_bytes()
        body = whole[: len(whole) // 2] if fault in ("dropped", "truncated", "stalled") else whole
        self.send_response(200)
        self.send_header("Content-Type", "text/plain" if fault == "mistyped" else self.guess_type(file))
        self.send_header("Content-Length", str(len(body if fault == "truncated" else whole)))
        self.send_header("Cache-Control", "no-store" if fault == "stalled" else host.cache_control)
        if host.policy:
            self.send_header("Content-Security-Policy", host.policy)
        self.end_headers()
        self.wfile.write(body)
        if fault == "stalled":
            host.resume.wait()
            self.wfile.write(whole[len(body) :])
        self.close_connection = fault == "dropped"


@contextmanager
def hosting(sites, like=None):
    host = Host(sites, like)
    try:
        yield host
    finally:
        host.stop()


def excuse_failed_requests(learner):
    """The browser logs each one. Anything else still counts."""
    logged = re.compile(r"console: Failed to load resource")
    learner.complaints[:] = [text for text in learner.complaints if not logged.match(text)]


def change_tab(learner):
    old = learner.page
    learner.move_to(old.context.new_page())
    old.close()


def go_offline(learner, host):
    """No server and no HTTP cache, and a new tab, so that only the service worker can answer."""
    host.stop()
    learner.page.context.new_cdp_session(learner.page).send("Network.clearBrowserCache")
    change_tab(learner)


def until(page, holds):
    for _ in range(900):
        if holds():
            return
        page.wait_for_timeout(100)
    pytest.fail("It never came to hold.")


def wait_until_kept(learner):
    learner.page.wait_for_function("document.documentElement.dataset.lessonKept === location.href")

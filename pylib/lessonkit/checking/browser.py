"""Finds a Chromium to drive, or installs one."""

import os
import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from playwright.sync_api import Browser, Playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)


class NoBrowser(Exception):
    pass


def find(playwright: Playwright) -> str | None:
    if chosen := os.environ.get("LESSONKIT_BROWSER"):
        if not Path(chosen).is_file():
            raise NoBrowser(f"LESSONKIT_BROWSER is {chosen}, which is not a file. Set it to a Chromium or Chrome.")
        return chosen
    candidates = [playwright.chromium.executable_path, *map(shutil.which, _NAMES), *_PLACES]
    return next((path for path in candidates if path and Path(path).is_file()), None)


def find_or_install(playwright: Playwright) -> str:
    if not find(playwright):
        subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"], check=False)
    if path := find(playwright):
        return path
    raise NoBrowser("No Chromium was found, and none could be downloaded. Install one, or set LESSONKIT_BROWSER.")


def launch(playwright: Playwright, allowed: Collection[str] = ()) -> Browser:
    """It reaches this machine and the `allowed` hosts. Any other request fails at once, without leaving."""
    rules = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in ("127.0.0.1", "localhost", *allowed))])
    flags = [f"--host-resolver-rules={rules}", *([] if allowed else ["--no-proxy-server"])]
    return playwright.chromium.launch(executable_path=find_or_install(playwright), args=flags)

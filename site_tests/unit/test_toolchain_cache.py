"""Downloads that go wrong leave nothing behind, and the cache stays within bounds."""

import os
import subprocess
import sys
import time

import pytest

from lessonkit.checking.server import Handler, serving
from lessonkit.toolchain import cache, library, packs, web


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("LESSONKIT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def entries(root):
    return sorted(path.name for path in root.iterdir() if path.suffix != ".lock")


class Empty(Handler):
    """A registry that has nothing."""

    def do_GET(self):
        self.send_error(404)


class CutShort(Handler):
    """A registry that lists numpy, and sends only the beginning of every package."""

    def do_GET(self):
        wheel = f"numpy-2.6.0-cp{library.PYTHON.replace('.', '')}-none-{library.PLATFORM}.whl"
        body = f'<a href="/{wheel}">{wheel}</a>'.encode() if self.path.endswith("/") else b"PK\x03\x04"
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.mark.parametrize("registry", [Empty, CutShort])
@pytest.mark.parametrize("download", [library.numpy_wheel, web.node_modules])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(download, registry, root, tmp_path, monkeypatch):
    with serving(tmp_path, registry) as address:
        for name in list(os.environ):
            if name.upper().startswith(("PIP_", "NPM_")) or name.upper().endswith("_PROXY"):
                monkeypatch.delenv(name)
        settings = {"PIP_INDEX_URL": address, "NPM_CONFIG_REGISTRY": address, "PIP_CONFIG_FILE": os.devnull}
        for name, value in (settings | {"PIP_NO_CACHE_DIR": "1", "DENO_DIR": tmp_path, "HOME": tmp_path}).items():
            monkeypatch.setenv(name, str(value))
        with pytest.raises(cache.ToolchainError, match=r"Could not download .* run the command again"):
            download()
    assert entries(root) == []


def test_an_interrupted_entry_is_made_again_from_nothing(root):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.folder("thing", interrupted)
    assert entries(root) == []

    killed = "cache.folder('thing', lambda folder: ((folder / 'half').touch(), os._exit(9)))"
    done = subprocess.run([sys.executable, "-c", f"import os; from lessonkit.toolchain import cache; {killed}"])
    assert done.returncode == 9
    assert entries(cache.folder("thing", lambda folder: (folder / "whole").touch())) == ["whole"]
    assert entries(root) == ["thing"]


def aged(path, days):
    os.utime(path, (time.time() - days * cache.DAY,) * 2)
    return path


def bundle(name):
    return cache.folder(f"web-{cache.digest(name)}", lambda folder: (folder / "main.js").write_bytes(bytes(1000)))


def asset(name):
    return packs.assets() / packs.store(name.encode(), ".bin")


def test_what_has_long_been_unused_is_pruned_and_nothing_else(root):
    result = root / "results" / "ab" / f"{cache.digest('')}.json"
    packs.write_whole(result, b"{}")
    (root / "notes.txt").touch()
    unused = [aged(path, 31) for path in (bundle("old"), asset("old"), result)]
    kept = [aged(path, 31) for path in (bundle("used"), asset("used"), root / "notes.txt")]
    kept.append(aged(bundle("recent"), 29))
    bundle("used")
    asset("used")
    cache.prune()
    assert [path for path in [*unused, *kept] if path.exists()] == kept


def test_a_cache_that_is_too_large_loses_its_oldest_entries_but_not_todays(root, monkeypatch):
    bundles = [aged(bundle(str(days)), days) for days in (4, 3, 2, 0)]
    monkeypatch.setattr(cache, "MAX_BYTES", 2500)
    cache.prune()
    assert [path.exists() for path in bundles] == [False, False, True, True]
    monkeypatch.setattr(cache, "MAX_BYTES", 0)
    aged(root / "pruned", 1.5)
    cache.prune()
    assert [path.exists() for path in bundles] == [False, False, False, True]

"""Choosing, pinning and fetching a course's packages. pip is given a folder in the place of PyPI."""

import json
import os
import uuid

import pytest

from lessonkit.checking.server import serving
from lessonkit.toolchain import library, packages
from lessonkit.toolchain.packages import pypi
from lessonkit.toolchain.packages.distribution import Distribution, official_address
from lessonkit.toolchain.packages.lock import PackageError
from wheels import write_pyodide_lock, write_wheel


@pytest.fixture
def index(tmp_path, monkeypatch):
    library.pyodide_version()  # while the cache is the usual one, and can be filled
    (tmp_path / "pypi").mkdir()
    for name, value in {"NO_INDEX": "1", "FIND_LINKS": tmp_path / "pypi", "CONFIG_FILE": os.devnull}.items():
        monkeypatch.setenv(f"PIP_{name}", str(value))
    return tmp_path / "pypi"


@pytest.fixture
def choose(tmp_path, index):
    def chosen(*wanted, pyodide="", wheels=()):
        pins = packages.pinned(list(wanted), tmp_path / "lessonkit.lock", Distribution(pyodide, tmp_path), list(wheels))
        return {pin.name: f"{pin.version} from {pin.source}" for pin in pins}

    return chosen


def unseen(name):
    """Files that no earlier run has left in the cache."""
    return {f"{name}/__init__.py": f"# {uuid.uuid4()}"}


def test_dependencies_are_chosen_for_the_browser_and_then_stay(choose, index, tmp_path, monkeypatch):
    markers = ['old; python_version < "3.12"', 'web; sys_platform == "emscripten"', 'linux; sys_platform == "linux"']
    write_wheel(index, "plot", requires=["numpy>=2", "unit<2", 'font; extra == "text"', *markers])
    write_wheel(index, "plot", "2.0", requires=["numpy<2"])
    write_wheel(index, "plot", "3.0", tag="cp314-cp314-manylinux2014_x86_64")
    write_wheel(index, "web", tag=f"cp314-cp314-{library.PLATFORM}")
    for name, version in [("unit", "1.0"), ("unit", "2.0"), ("font", "1.0")]:
        write_wheel(index, name, version)
    first = choose("Plot")
    assert first == dict.fromkeys(["plot", "unit", "web"], "1.0 from pypi")
    assert str(tmp_path) not in (tmp_path / "lessonkit.lock").read_text()

    write_wheel(index, "unit", "1.5")
    assert choose("plot[text]") == first | {"font": "1.0 from pypi"}
    monkeypatch.setattr(library, "download_wheel", None)  # with a lock file and a cache, nothing is asked
    assert choose("plot[text]")["unit"] == "1.0 from pypi"


def test_a_pyodide_index_gives_what_pypi_lacks_by_its_hashes(choose, index, tmp_path):
    mirror = tmp_path / "mirror"
    write_wheel(index, "charts", requires=["fast>=1"])
    write_wheel(index, "helper", "2.0")
    fast = write_wheel(mirror, "fast", files=unseen("fast"))
    write_wheel(mirror, "helper")
    write_pyodide_lock(mirror, {"fast": ["Helper", "numpy"]})
    sound = fast.read_bytes()
    with serving(mirror) as address:
        fast.write_bytes(sound + b" ")
        with pytest.raises(PackageError, match=r"fast-1\.0.* does not have the SHA-256"):
            choose("charts", pyodide=address)
        fast.unlink()
        with pytest.raises(PackageError, match=r"lacks fast-1\.0"):
            choose("charts", pyodide=address)
        assert not (tmp_path / "lessonkit.lock").exists()
        fast.write_bytes(sound)
        chosen = choose("charts", pyodide=address)
    assert chosen == {"charts": "1.0 from pypi", "fast": "1.0 from pyodide", "helper": "1.0 from pyodide"}
    assert "127.0.0.1" not in (tmp_path / "lessonkit.lock").read_text()
    (tmp_path / "lessonkit.lock").unlink()
    with pytest.raises(PackageError, match=r"could not get .* from Pyodide's distribution"):  # the server is gone
        choose("fast", pyodide=address)
    assert choose("fast", pyodide="mirror") == {"fast": "1.0 from pyodide", "helper": "1.0 from pyodide"}
    write_pyodide_lock(mirror, abi="2024_0")
    with pytest.raises(PackageError, match="for another Pyodide"):
        choose("fast", "other", pyodide="mirror")


def test_the_official_lock_file_is_the_default(choose, index, tmp_path, monkeypatch):
    fetched = []
    monkeypatch.setattr(Distribution, "fetch", lambda self, pin: fetched.append(pin))
    write_wheel(index, "pandas", "0.1")  # an old release that happens to be pure Python
    chosen = choose("pandas")
    assert {"pandas", "python-dateutil", "six"} <= chosen.keys() and "numpy" not in chosen
    assert all(text.endswith("from pyodide") for text in chosen.values()) and len(fetched) == len(chosen)
    assert official_address().endswith(f"/v{library.pyodide_version()}/full/")


def test_a_folder_without_a_lock_file_need_hold_only_what_pypi_lacks(choose, index, tmp_path):
    (tmp_path / "files").mkdir()
    write_wheel(index, "six", "99")
    assert choose("six", pyodide="files") == {"six": "99 from pypi"}
    with pytest.raises(PackageError, match=r"lacks astropy-.*\.whl.* Copy what it lacks from https:"):
        choose("astropy", pyodide="files")


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        (["native"], "`native` has no build for the browser"),
        (["wrapper"], "`wrapper` needs `native`, which has no build for the browser"),
        (["sklearn"], "Did you mean `scikit-learn`?"),
        (["numpy<2"], f"There is numpy {library.NUMPY_VERSION}"),
        (["json"], "lessons have `json` already"),
        (["wheels/a.whl"], "goes under `wheels`"),
        (["a @ file:///a.whl"], "given by an address"),
    ],
)
def test_what_cannot_be_had_is_explained(choose, index, wanted, message):
    write_wheel(index, "native", tag="cp314-cp314-win_amd64")
    write_wheel(index, "wrapper", requires=["native"])
    with pytest.raises(PackageError) as refusal:
        choose(*wanted)
    assert message in str(refusal.value)


def test_the_lock_file_is_obeyed_and_never_overwritten_when_damaged(choose, index, tmp_path):
    own = write_wheel(tmp_path / "own", "unit")
    write_wheel(index, "plot", requires=["unit"])
    assert choose("plot", wheels=[own]) == {"plot": "1.0 from pypi"}
    path = tmp_path / "lessonkit.lock"
    text = path.read_text()
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    (pin,) = packages.pinned(["plot"], path, Distribution(), [own])
    with pytest.raises(PackageError, match="with its pinned hash"):
        pypi.fetch(pin._replace(sha256="0" * 64))
    for damaged, message in [
        (f"<<<<<<< HEAD\n{text}", "is damaged"),
        (text.replace(pin.file, "../a.whl"), "is damaged"),
        (json.dumps(json.loads(text) | {"format": 2}), "newer lessonkit"),
    ]:
        path.write_text(damaged)
        with pytest.raises(PackageError, match=message):
            choose("plot", "unit")
        assert path.read_text() == damaged

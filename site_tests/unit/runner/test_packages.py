"""Packages inside the learner's Python."""

import zipfile

import pytest

from lessonkit import catalogues
from lessonkit.toolchain import native
from lessonkit.toolchain.course import Course
from lessonkit.toolchain.host import Host
from lessonkit.toolchain.packages.lock import Pin
from running import Python
from wheels import CONTOUR, CONTOURED, CPP_EXCEPTION, real_wheel, write_wheel

FINDER = """
import importlib.util, sys
class Finder:
    def find_spec(self, name, *rest):
        return importlib.util.spec_from_loader(name, self) if name.startswith("virtual_") else None
    def create_module(self, spec): pass
    def exec_module(self, module): module.ANSWER = 42
sys.meta_path.append(Finder())
"""
FILES = {
    "style/__init__.py": "settings = {'colour': 'red'}\nclass Pen:\n    width = 1\ndef fail():\n    return 1 / 0",
    "style/sizes.txt": "1 2 3",
    "style/template.py": "def {{ name }}(): pass",
    "style/finder.py": FINDER,
    "style/slow/__init__.py": "from . import a, b, c",
    **{f"style/slow/{name}.py": "import time; time.sleep(0.5)" for name in "abc"},
    "style-1.0.data/purelib/lone.py": "VALUE = 1",
    "shared/left.py": "",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    wheels = [write_wheel(folder, "style", files=FILES), write_wheel(folder, "other", files={"shared/right.py": ""})]
    with zipfile.ZipFile(folder / "libloops-1.zip", "w") as library:  # as Pyodide ships a shared library
        library.writestr(zipfile.ZipInfo("libloops.so"), next(v for k, v in native.libraries().items() if ".so" in k))
    pinned = {folder / "libloops-1.zip": Pin("libloops", "1", "pyodide", "", "")}
    course = Course([], [], [*wheels, real_wheel(folder)], catalogues.load({}), pinned)
    assert course.faults == []
    return course


@pytest.fixture(scope="module")
def python(course):
    python = Python()
    python.host = Host(course.launch)
    yield python
    python.host.close()


def test_an_import_is_not_held_against_the_time_limit(python):
    request = {"op": "run", "needs": [], "cell": {"id": "a", "code": "import style.slow"}}
    assert python.host.ask(request, 1.2)[-1]["status"] == "ok"


def test_a_compiled_wheel_runs_before_and_after_a_checkpoint(python):
    slow = [{"id": "slow", "code": "import time; time.sleep(0.1)"}]
    python.run("", needs=slow)
    assert [python.run(CONTOUR, needs=needs).printed for needs in (slow, [], slow, [])] == [CONTOURED] * 4
    assert python.run(CPP_EXCEPTION).printed == "ValueError\n"


def test_no_run_changes_a_package_for_the_next(python):
    show = "import style; print(style.settings, style.Pen.width)"
    for _ in range(2):
        changed = python.run("import style; style.settings.clear(); style.Pen.width = 9\n" + show)
        assert (changed.printed, python.run(show).printed) == ("{} 9\n", "{'colour': 'red'} 1\n")


def test_a_form_keeps_its_namespace(python):
    code = "import style, itertools\ncount = itertools.count()\ndef tick():\n    return next(count)"
    assert [python.ask("call", code).done["reading"] for _ in range(3)] == ["0", "1", "2"]


def test_what_packages_expect_of_an_installation(python):
    code = """
import ctypes, importlib.metadata, importlib.resources, inspect, lone, shared.left, shared.right, style.finder
print(importlib.metadata.version("style"), importlib.resources.files("style").joinpath("sizes.txt").read_text())
print(inspect.getsource(style.Pen).split()[:2], lone.VALUE, bool(ctypes.CDLL("libloops.so")))
"""
    assert python.run(code).printed == "1.0 1 2 3\n['class', 'Pen:'] 1 True\n"
    assert python.run("import style.finder, virtual_a; print(virtual_a.ANSWER)").printed == "42\n"


def test_an_error_in_a_package_opens_none_of_its_sources(python):
    outcome = python.run("import style; style.fail()")
    assert "ZeroDivisionError" in outcome.shown
    assert not [path for path in outcome.done["touched"] if path.endswith("style/__init__.py")]
    assert "contourpy" in python.run("import torch").shown  # among what can be imported

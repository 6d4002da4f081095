"""A course's `packages`, as a learner gets them."""

import json

import pytest
from playwright.sync_api import expect

from accessibility import violations
from courses import SAVE_DATA, build_site, write_course
from hosts import excuse_failed_requests, go_offline, hosting, launch_of, wait_until_kept
from lessonkit.checking.page import Checker
from lessonkit.checking.server import serving
from lessonkit.pages import ASSETS
from lessonkit.plugin import build_course
from lessonkit.toolchain.packages.distribution import Distribution
from lessonkit.toolchain.packages.lock import PackageError
from running import run_on_host
from wheels import CONTOUR, CONTOURED, CPP_EXCEPTION, real_wheel, write_pyodide_lock, write_wheel

PAGES = {
    "index.md": '# Plain\n\n```python run id="plain"\nprint(1)\n```\n',
    "contour.md": f'# Contour\n\n```python run id="contour"\n{CONTOUR}\nlater = lambda: __import__("charts")\n```\n',
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its packages come from an index like Pyodide's, which is gone by the time that a learner comes."""
    index, folder = tmp_path_factory.mktemp("index"), tmp_path_factory.mktemp("course")
    real_wheel(index)
    write_wheel(index, "charts", files={"charts/__init__.py": "from fonts import VERSION"})
    write_wheel(index, "fonts")
    write_pyodide_lock(index, {"charts": ["contourpy", "fonts"]})
    with serving(index) as address:
        return build_site(write_course(folder, PAGES, {"packages": ["charts"], "pyodide_index": address}))


def listings(site):
    """The first asset that an import of each package asks for."""
    packages = json.loads((site / ASSETS / launch_of(site)["manifest"]).read_bytes())["packages"]
    return {package["modules"][0]: package["listing"]["chunks"][0][0] for package in packages}


def test_a_package_is_downloaded_when_it_is_imported_and_not_before(visit, site):
    with hosting({"/course/": site}) as host:
        learner = visit(host.address, "course/")
        assert learner["plain"].run() == "1\n"
        wait_until_kept(learner)
        assert [name for name, asset in listings(site).items() if host.count(asset)] == []

        host.faults[listings(site)["contourpy"]] = "missing"
        learner["plain"].run(CONTOUR)
        expect(learner["plain"].status).to_contain_text("Check your connection")
        host.faults.clear()
        learner["plain"].status.get_by_role("button", name="Retry").click()
        expect(learner["plain"].live).to_have_text(CONTOURED)
        assert [name for name, asset in listings(site).items() if host.count(asset)] == ["contourpy"]
        excuse_failed_requests(learner)
        learner.page.goto("about:blank")
    assert "The licence of fonts" in (site / "licences.txt").read_text("utf-8")


def test_the_packages_of_a_visited_page_work_offline(visit, site):
    with hosting({"/": site}) as host:
        host.cache_control = "no-store"
        learner = visit(host.address, "contour/")
        wait_until_kept(learner)  # nothing has been run
        go_offline(learner, host)
        assert learner.open("contour/")["contour"].run() == CONTOURED
        assert learner["contour"].run(CPP_EXCEPTION) == "ValueError\n"
        assert learner["contour"].run("import charts; print(charts.VERSION)") == "1.0\n"


def test_the_hosts_figures_and_frames_look_the_same_built_and_live(publish, visit):
    """The trees come from the real Matplotlib and pandas, and a cell hands them to its output."""
    code = """import pandas as pd
frame = pd.DataFrame({"a": [1, 1], "<b>": ["<i>", "  x"], "c": [5.0, None]}).set_index(["a", "<b>"])
display(frame, frame.T)
frame.plot(title="Falling");"""
    (outcome,) = run_on_host([{"op": "run", "needs": [], "cell": {"id": "a", "code": code}}])
    replay = 'import json; from lessonkit.runner.run import active\nfor tree in json.load(open("trees.json")):'
    page = f'```python run id="a"\n{replay}\n    active().output.view(tree)\n```'
    site = publish({"index.md": page, "../trees.json": json.dumps(outcome.views)}, {"data": ["trees.json"]})
    cell = visit(site, viewport={"width": 375, "height": 700})["a"]
    built = cell.root.locator(".lesson-output").inner_html()
    cell.run()
    assert cell.live.inner_html() == built
    expect(cell.live.get_by_role("rowheader", name="<i>")).to_be_visible()
    assert cell.live.get_by_role("img", name="Falling").locator("img").bounding_box()["width"] < 375
    assert violations(cell.page) == []


STACK = """\
---
notebook: true
---

# The scientific stack

```python run id="frame"
import matplotlib.pyplot as plt, pandas as pd
from scipy import linalg, optimize
frame = pd.DataFrame({"x": [0, 1, 2], "y": [1.0, 3.0, 5.0]})
frame
```

```python run id="fit"
slope, offset = optimize.curve_fit(lambda x, a, b: a * x + b, frame.x, frame.y)[0]
print(f"{slope:.1f} {offset:.1f} {linalg.det([[2, 0], [0, 3]]):.1f}")
```

```python run id="figure"
frame.plot(x="x", title="Rising");
```
"""


def test_matplotlib_pandas_and_scipy_from_pyodides_distribution(visit, browser, tmp_path):
    try:
        Distribution().read("pyodide-lock.json")
    except PackageError:
        pytest.skip("Matplotlib, pandas and SciPy in a browser: Pyodide's distribution cannot be reached")
    folder = write_course(tmp_path, {"index.md": STACK}, {"packages": ["matplotlib", "pandas", "scipy"]})
    _, site = build_course(folder / "mkdocs.yml", tmp_path / "site")
    with serving(tmp_path / "site") as address:
        assert [o.problem for o in Checker(browser, address, tmp_path).check(site.pages["index.md"]) if o.problem] == []
        learner = visit(address, before=SAVE_DATA)
        assert [learner[id].run() for id in ("frame", "fit", "figure")] == ["", "2.0 1.0 6.0\n", ""]
        expect(learner["frame"].live.get_by_role("row").last).to_have_text("225.0")
        expect(learner["figure"].live.get_by_role("img", name="Rising")).to_be_visible()
        assert violations(learner.page) == []

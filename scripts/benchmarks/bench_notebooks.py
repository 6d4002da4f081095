"""Notebook pages and packages, in the build and in Chromium: python -m scripts.benchmarks.bench_notebooks."""

import tempfile
import time
import uuid
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from lessonkit.checking.browser import launch
from lessonkit.checking.learner import Widget
from lessonkit.checking.server import serving
from lessonkit.pages import ASSETS
from scripts.benchmarks.bench_needs import click, typical
from scripts.benchmarks.page_bench.sites import small_site

PACKAGES: list[object] = [{"lessonkit": {"packages": ["contourpy", "sympy"]}}]
EXERCISE = "/// fill | Largest\n    id: x{n}\n\n```python\nprint(___total.max()___)\n```\n///\n\n"
# The time that the page's scripts take for one letter typed into the first cell.
TYPE = """() => {
  const start = performance.now();
  document.execCommand("insertText", false, "#");
  return new Promise((resolve) => setTimeout(() => resolve(performance.now() - start)));
}"""


def cell(name: str, code: str) -> str:
    return f'```python run id="{name}"\n{code}\n```\n\n'


def notebook(count: int) -> str:
    """Each cell takes 20 ms, draws unseeded numbers and changes an array. Every tenth has an exercise below it."""
    # The comment keeps the build from finding its results in the cache.
    first = cell("first", f"import time, numpy as np  # {uuid.uuid4()}\ntotal = np.zeros(1000)")
    step = "time.sleep(0.02)\ntotal += np.random.rand(1000)\ntotal.mean()"
    cells = (cell(f"c{n}", step) + (EXERCISE.format(n=n) if n % 10 == 5 else "") for n in range(2, count + 1))
    return "---\nnotebook: true\n---\n\n" + first + "".join(cells)


def low_cells(page: Page, count: int) -> str:
    click(page, "first")
    first, again = click(page, f"c{count}"), typical(page, f"c{count}")
    others = [click(page, f"c{n}") for n in range(count - 1, count // 2, -count // 20)]
    page.locator(f'[data-lesson="x{count - 5}"]').scroll_into_view_if_needed()
    Widget(page, f"x{count - 5}").fill(["max(total)"])
    check = typical(page, f"x{count - 5}", "check")
    Widget(page, "first").write("import time, numpy as np\ntotal = np.ones(1000)")
    typing = median(page.evaluate(TYPE) for _ in range(9))
    return (
        f"the last cell {first:.0f} ms, again {again}, others in the lower half {median(others):.0f} ms "
        f"(at most {max(others):.0f}); the last Check {check}; a letter typed into the first {typing:.0f} ms"
    )


def packages(page: Page) -> str:
    """The learner writes the imports, in a form that not even completion runs ahead of the click."""
    click(page, "a")
    results = [f"print(1) {typical(page, 'a')}"]
    for code in ('__import__("contourpy")', '__import__("sympy")', "print(1)"):
        Widget(page, "a").write(code)
        first = click(page, "a")
        page.wait_for_timeout(2 * first)
        results.append(f"`{code}` {first:.0f} ms, again {typical(page, 'a')}")
    return "; ".join(results)


def visit_bytes(page: Page, site: Path) -> int:
    """Of the engine's files, once a page that imports no package has saved itself."""
    page.wait_for_function("document.documentElement.dataset.lessonKept")
    click(page, "a")
    page.wait_for_timeout(3000)
    saved = "async () => (await (await caches.open('lessonkit:/')).keys()).map((request) => request.url)"
    names = (url.rpartition(ASSETS)[2] for url in page.evaluate(saved) if ASSETS in url)
    return sum((site / (ASSETS + name)).stat().st_size for name in names if "." in name)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site, browser = Path(folder), launch(playwright)
        for plugins in (["lessonkit"], PACKAGES):
            small_site(site, {"index": cell("a", "print(1)")}, [*plugins])
            with serving(site) as address, browser.new_context() as context:
                (page := context.new_page()).goto(address)
                print(f"{plugins}: a page that imports none saves {visit_bytes(page, site):,} bytes", flush=True)
                if plugins is PACKAGES:
                    print(packages(page), flush=True)
        for count in (90, 900):
            pages, times = {"index": notebook(count)}, []
            for _ in range(2):
                started = time.perf_counter()
                small_site(site, pages, ["lessonkit"])
                times.append(time.perf_counter() - started)
            with serving(site) as address, browser.new_context() as context:
                (page := context.new_page()).goto(address)
                built = f"build {times[0]:.1f} s, again {times[1]:.1f} s"
                print(f"{count} cells and {count // 10} exercises: {built}; {low_cells(page, count)}")


if __name__ == "__main__":
    main()

"""Firefox and WebKit, through WebDriver, since Playwright drives only its own builds of them."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

import loop_cases
import printed_figures
from hosts import built, hosting
from snapshots import MARK, PRINT_MARK
from wheels import CONTOUR, CONTOURED, CONTOURPY, CPP_EXCEPTION
from witnesses import tool

FIREFOX_HOST = "course.test"
LOOPS = """
```python run id="loops"
import sys, zlib, loop_cases, numpy as np
print(any(getattr(kept, "__name__", "") == "inner" for kept in sys.modules["lessonkit.runner.native.install"]._alive))
print(np.arange(100_000).sum())
print([zlib.crc32(repr(loop_cases.digests(kind, range(15))).encode()) for kind in loop_cases.KINDS])
```
"""


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = tool("firefox-esr")
    options.add_argument("-headless")
    # Offline, Firefox still reaches localhost and its subdomains. So another name leads to loopback, as a secure site.
    options.set_preference("network.dns.localDomains", FIREFOX_HOST)
    options.set_preference("dom.securecontext.allowlist", FIREFOX_HOST)
    options.set_preference("dom.serviceWorkers.testing.enabled", True)
    options.set_preference("network.proxy.type", 0)
    service = webdriver.FirefoxService(tool("geckodriver"), service_args=["--allow-system-access"])
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    driver_path = tool("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    screen = [tool("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            environment = os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
            environment["JSC_useOMGJIT"] = "false"  # optimising each new Python takes a core for longer than its test
            service = webdriver.WebKitGTKService(driver_path, env=environment)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            xvfb.terminate()


@contextmanager
def offline(driver):
    """Firefox's own "Work Offline". WebKitGTK has no such switch: for it, the host is gone."""

    def switch(state):
        if driver.name == "firefox":
            with driver.context(driver.CONTEXT_CHROME):
                driver.execute_script("Services.io.offline = arguments[0]; Services.cache2.clear()", state)
            WebDriverWait(driver, 30).until(lambda _: driver.execute_script("return navigator.onLine") != state)

    switch(True)
    try:
        yield
    finally:
        switch(False)


class Widget:
    def __init__(self, driver, id):
        self.driver, self.selector = driver, f'[data-lesson="{id}"]'

    def until(self, condition):
        return WebDriverWait(self.driver, 90, poll_frequency=0.05).until(lambda _: condition())

    def find(self, inside=""):
        """Once the page is mounted and has its true height. Unlike Playwright, Selenium aims only once."""
        settled = f"html:not([data-lesson-arriving]) {self.selector} [data-do]:enabled"
        self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, settled))
        found = self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, f"{self.selector} {inside}"))
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def press(self, action, wait=True):
        self.find(f"[data-do={action}]:enabled").click()
        root = self.find()
        self.until(lambda: not wait or root.get_attribute("data-state") != "running")
        return root

    def write(self, code):
        self.find()
        editor = self.find(".cm-content")
        editor.click()
        editor.send_keys(Keys.CONTROL, "a")
        editor.send_keys(code)

    def check(self):
        return self.press("check").get_attribute("data-verdict")

    def printed(self):
        boxes = self.find('.lesson-output[data-origin="live"]').find_elements(By.CSS_SELECTOR, ".lesson-out")
        return "".join(box.get_attribute("textContent") for box in boxes)

    def run(self):
        root = self.press("run")
        # WebKit's driver can return from a click before the page has handled it.
        self.until(lambda: root.get_attribute("data-state") not in ("idle", "running"))
        return self.printed()


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1280, 1000)
        yield driver


def test_the_reference_numbers(driver, course):
    def open_lesson(url):
        driver.get(course + url)
        return lambda id: Widget(driver, id)

    assert printed_figures.live(open_lesson) == printed_figures.PUBLISHED


@pytest.fixture(scope="module")
def loops(publish, visit_once):
    """A page that tries numpy's replaced loops and a package, and what the loops printed in the build."""
    source = Path(loop_cases.__file__).read_bytes()
    page = f'{LOOPS}\n```python run id="contour"\n{CONTOUR}\n```\n\n```python run id="error"\n{CPP_EXCEPTION}\n```\n'
    settings = {"modules": ["loop_cases.py"], "packages": [f"contourpy=={CONTOURPY.version}"]}
    address = publish({"index.md": page, "../loop_cases.py": source}, settings)
    cell = visit_once(address)["loops"]
    built_output = "".join(cell.root.locator(".lesson-out").all_text_contents())
    assert built_output.startswith("True\n4999950000\n")
    assert cell.run() == built_output
    return address, built_output


def test_the_simd_loops_give_the_same_bits_in_every_engine(driver, loops):
    address, built_output = loops
    driver.get(address)
    assert Widget(driver, "loops").run() == built_output


def test_a_compiled_package_from_pypi_runs(driver, loops):
    if driver.current_url != loops[0]:  # else Python has started already
        driver.get(loops[0])
    assert Widget(driver, "contour").run() == CONTOURED


def test_a_packages_cpp_exception_becomes_a_python_one(driver, loops, request):
    if driver.name != "firefox":
        reason = "WebKit's interpreter lets a C++ exception escape, under stock Pyodide too"
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError))
    if driver.current_url != loops[0]:
        driver.get(loops[0])
    assert Widget(driver, "error").run() == "ValueError\n"


def test_a_later_visit_starts_from_the_snapshot(driver, every_kind):
    driver.get(every_kind)
    cell = Widget(driver, "largest")
    cell.write(PRINT_MARK)
    assert cell.run() == "False\n"
    # WebKit is driven in a private session, whose caches outlast a reload only once the service worker holds them.
    cell.until(lambda: driver.execute_script("return document.documentElement.dataset.lessonKept"))
    driver.execute_script(f"return {MARK}")
    driver.refresh()
    cell.write(PRINT_MARK + "; print(np.linalg.det(np.eye(9) @ np.eye(9)), np.arange(10**5).sum())")
    assert cell.run() == "True\n1.0 4999950000\n"
    cell.press("reset")


def test_each_kind_of_exercise_and_stop(driver, every_kind):
    driver.get(every_kind)
    peak, fill, bug, code, quiz, cell = (
        Widget(driver, id) for id in ("peak", "normalise", "mean", "relu", "total", "largest")
    )
    for exercise, box, wrong, right in ((peak, "textarea", "0", "2"), (fill, "input", "1", "sum(e)")):
        exercise.find(box).send_keys(wrong)
        assert exercise.check() == "wrong"
        exercise.find(box).send_keys(Keys.BACKSPACE, right)
        assert exercise.check() == "correct"
    bug.find("input[value='2']").click()
    bug.check()
    for exercise, right in ((bug, "print(scores.mean())"), (code, "relu = lambda x: x * (x > 0)")):
        assert exercise.check() == "wrong"
        exercise.write(right)
        assert exercise.check() == "correct"
    for option, verdict in ((1, "wrong"), (2, "correct")):
        quiz.find(f"input[value='{option}']").click()
        assert quiz.check() == verdict

    cell.write("while True: print(1)")
    cell.press("run", wait=False)
    cell.until(cell.printed)
    assert cell.press("stop").get_attribute("data-state") == "stopped"
    cell.write("print(6 * 7)")
    assert cell.run() == "42\n"


@pytest.mark.parametrize(("like", "directory_urls"), [("github", True), ("cloudflare", False)])
def test_a_saved_course_starts_python_offline(driver, tmp_path_factory, like, directory_urls):
    with hosting({"/course/": built(tmp_path_factory.getbasetemp(), "first", directory_urls)}, like) as host:
        host.cache_control = "no-store"  # so that only the course's own cache can answer
        name = FIREFOX_HOST if driver.name == "firefox" else "course.localhost"
        site = host.address.replace("127.0.0.1", name) + "course/"
        driver.get(site)
        wait = WebDriverWait(driver, 90, poll_frequency=0.1)
        wait.until(lambda _: driver.find_element(By.CSS_SELECTOR, "[data-lesson-offline] button")).click()
        status = driver.find_element(By.CSS_SELECTOR, "[data-lesson-offline] [role=status]")
        assert wait.until(lambda _: not (text := status.text).startswith("Saving") and text).startswith("Saved.")
    with offline(driver):
        driver.get(site + ("two" if directory_urls else "two.html"))
        cell = Widget(driver, "other")
        assert cell.run() == "1 2 3\n", cell.find(".lesson-status").text
        cell.write("while True: print(1)")
        for _ in range(2):  # the second Stop needs a new worker
            cell.press("run", wait=False)
            cell.until(cell.printed)
            cell.press("stop")
        cell.write("import calendar, numpy; print(numpy.linalg.det(numpy.eye(2)), calendar.isleap(4))")
        assert cell.run() == "1.0 True\n"

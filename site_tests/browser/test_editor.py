"""The editor, the stepper and the help with errors."""

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def lesson(every_kind, visit_once):
    return visit_once(every_kind)


@pytest.fixture
def cell(lesson):
    lesson["largest"].button("reset").click()
    return lesson["largest"]


def test_control_enter_runs_and_output_streams(lesson, cell):
    cell.write("import time\nprint('early')\nfor n in range(9999):\n    show.bars([n], key='n')\n    time.sleep(0.05)")
    lesson.page.keyboard.press("Control+Enter")
    expect(cell.live).to_contain_text("early")
    bar = cell.live.locator(".lesson-bar > span:last-child")
    expect(bar).not_to_have_text(bar.inner_text())
    expect(cell.live.locator("figure")).to_have_count(1)
    cell.button("stop").click()


def test_undo_takes_back_reset(lesson, cell):
    cell.write("print('mine')")
    expect(cell.root).to_contain_text("The code has changed since")
    cell.button("reset").click()
    expect(cell.root.get_by_role("textbox")).to_contain_text("total += score")
    expect(cell.root).not_to_contain_text("The code has changed since")
    lesson.page.keyboard.press("Control+z")
    assert cell.run() == "mine\n"


def test_completion_shows_signatures(lesson, cell):
    cell.run("")
    cell.write("")
    lesson.page.keyboard.type("np.argma")
    expect(cell.root.get_by_role("option").first).to_contain_text("argmax(a, axis=None")
    cell.write("")
    lesson.page.keyboard.type("scor")
    cell.root.get_by_role("option", name="scores").click()
    assert cell.run() == "array([2., 1., 0.])\n"


def test_an_error_is_explained_and_its_line_marked(cell):
    cell.run("w = np.ones((10, 25))\nw @ scores\nprint(1)")
    expect(cell.root).to_have_attribute("data-state", "error")
    expect(cell.root.locator(".lesson-error-line")).to_have_text("w @ scores")
    expect(cell.live.get_by_role("img", name="The shapes (10, 25) and (3,)")).to_be_visible()
    cell.write("print(1)")
    expect(cell.root.locator(".lesson-error-line")).to_have_count(0)


def test_stepping_forwards_and_back(cell):
    cell.button("step").click()
    stepper, line = cell.root.locator(".lesson-stepper"), cell.root.locator(".lesson-step-line")
    total = stepper.locator(".lesson-variable", has_text="total").locator("pre")
    expect(line).to_have_text("total = 0")
    expect(stepper.locator(".lesson-variable", has_text="scores (3,) float64").get_by_role("img")).to_be_visible()
    for _ in range(3):
        stepper.get_by_role("button", name="Next").click()
    expect(line).to_have_text("print(total)")
    assert (total.inner_text(), cell.printed()) == ("2.0", "2.0\n")
    for _ in range(2):
        stepper.get_by_role("button", name="Back").click()
    assert (total.inner_text(), cell.printed()) == ("0", "")
    stepper.get_by_role("button", name="Close").click()
    assert cell.printed() == "2.0\n3.0\n3.0\n"


def test_a_capped_recording_says_so(cell):
    cell.write("n = 0\nwhile True:\n    n += 1")
    cell.button("step").click()
    expect(cell.root).to_contain_text("The recording is full and ends here, after 500 steps")


def test_a_walk_needs_no_python(visit, every_kind):
    lesson = visit(
        every_kind,
        before="Worker = class { postMessage() {} terminate() {} addEventListener() {} removeEventListener() {} }",
    )
    walk = lesson["doubling"]
    expect(walk.root.locator("li:visible")).to_contain_text("[4. 2. 0.]")
    walk.button("next").click()
    expect(walk.root.locator("li:visible")).to_contain_text("So does the sum.")
    expect(walk.root.locator(".lesson-step-line")).to_have_text("print(doubled.sum())")


def test_a_lessons_search_index_waits_until_it_is_wanted(lesson):
    assert lesson["largest"].run("print(1)") == "1\n"
    # The theme asks with XMLHttpRequest. Saving for offline use fetches the file too, but builds no index.
    asked = """performance.getEntries().some(
      entry => entry.name.includes("search_index") && entry.initiatorType === "xmlhttprequest")"""
    assert not lesson.page.evaluate(asked)
    lesson.page.locator("form[name=search] input").press_sequentially("probabilities")
    expect(lesson.page.locator(".md-search-result__item")).to_have_count(1)
    assert lesson.page.evaluate(asked)

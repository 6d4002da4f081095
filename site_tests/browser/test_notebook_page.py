"""A page with `notebook: true`, as a learner uses it."""

import pytest
from playwright.sync_api import expect

from desktop import Desktop

PAGE = """\
---
notebook: true
---

# A notebook

```python run id="draw"
import numpy as np
numbers, log = np.random.rand(3), []
numbers
```

```python run id="raises" raises="SyntaxError"
print(
```

```python run id="half" raises="ZeroDivisionError"
log.append("before")
1 / 0
```

/// code | Double
    id: double

```python starter
def double(x):
    ...
```
```python solution
def double(x):
    return 2 * x
```
```python check
assert (double(numbers) == 2 * numbers).all()
```
///

```python run id="again"
numbers
```

```python run id="use"
log.append(double(np.float64(2)))
log
```

```python run id="ask" input="Ada"
name = input("Name? ")
```

```python run id="greet"
print("Hello", name)
```

/// code | Mean
    id: mean

```python starter
mean = 0
```
```python solution
count = 2
mean = 4 / count
```
```python check
assert mean == 2
```
///

```python run id="count"
print(count, mean)
```

/// code | Capital
    id: capital
    solution: hidden

```python starter
raise NotImplementedError
```
```python solution
capital = "Cairo"
```
```python check
assert capital == "Cairo"
```
///

```python run id="capital-shown"
print(capital)
```

```python run id="unrelated"
print(1)
```
"""


@pytest.fixture(scope="module")
def learner(publish, visit_once):
    return visit_once(publish({"index.md": PAGE}))


def test_a_cell_meets_the_numbers_shown_above_in_any_click_order(learner):
    learner["unrelated"].wait_until_mounted()
    assert learner.page.locator("[data-stale]").count() == 0
    built = learner["draw"].root.locator(".lesson-out").text_content()
    assert learner["again"].run() == learner["draw"].run() == built
    assert [learner["use"].run() for _ in range(2)] == ["['before', np.float64(4.0)]\n"] * 2


def test_a_download_prints_what_the_page_shows(learner, tmp_path):
    with learner.page.expect_download() as download:
        learner["use"].button("download").click()
    assert Desktop(tmp_path).run(download.value.path().read_text("utf-8")).stdout == learner["use"].run()


def test_only_cells_that_use_an_exercise_say_whose_answer_runs(learner):
    assert [learner[id].root.get_attribute("data-answers") for id in ("again", "use")] == [None, "course"]
    learner["double"].write("def double(x):\n    log.append('mine')\n    return x + x")
    assert learner["double"].check() == "correct"
    assert learner["use"].run() == "['before', 'mine', np.float64(4.0)]\n"


def test_a_question_is_asked_by_its_own_cell_only(learner):
    assert learner["greet"].run() == "Hello Ada\n"
    learner["ask"].button("run").click()
    learner["ask"].root.locator(".lesson-question input").fill("Bo")
    learner.page.keyboard.press("Enter")
    learner["ask"].wait()
    assert learner["greet"].run() == "Hello Bo\n"


def test_the_solution_stands_in_for_a_right_answer_that_lacks_what_later_cells_use(learner):
    learner["mean"].write("mean = sum([1, 3]) / 2")
    assert learner["mean"].check() == "correct"
    expect(learner["mean"].root).to_contain_text("so they run the course's solution: count.")
    assert learner["count"].run() == "2 2.0\n"
    learner["mean"].write("mean, count = sum([1, 3]) / 2, 'two'")
    assert learner["mean"].check() == "correct"
    assert learner["count"].run() == "two 2.0\n"


def test_a_withheld_solution_shows_no_result_in_the_cells_below(learner):
    assert learner["capital-shown"].root.locator(".lesson-output").text_content() == ""
    assert learner["unrelated"].run() == "1\n"
    learner["capital-shown"].run()
    expect(learner["capital-shown"].live).to_contain_text("NameError")
    learner["capital"].write("capital = 'Alexandria'")
    assert learner["capital-shown"].run() == "Alexandria\n"


def test_an_edit_above_reaches_the_cells_below(learner):
    learner["draw"].write("import numpy as np\nnumbers, log = np.ones(2), []")
    expect(learner["again"].root).to_have_attribute("data-stale", "")
    assert learner["again"].run() == "array([1., 1.])\n"
    learner["draw"].write("[][0]")
    learner["again"].run()
    expect(learner["again"].live).to_contain_text("IndexError")
    expect(learner["again"].root.get_by_role("link", name="Go to that cell")).to_have_attribute("href", "#lesson-draw")
    expect(learner["double"].root).to_contain_text("without your edits")

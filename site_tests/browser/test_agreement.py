"""Java, C#, JavaScript, plain Python, numpy on the host, numpy in the browser and the published figures agree."""

import json
from pathlib import Path

import pytest

import numpy_witness
import witnesses
from printed_figures import PUBLISHED

PUBLISHED_SEED = 7


@pytest.fixture(scope="module")
def lesson(course, visit_once):
    return visit_once(course, "lessons/four-languages/")


@pytest.fixture(scope="module")
def in_browser(course, visit_once):
    cell = visit_once(course)["first-net"]
    source = Path(numpy_witness.__file__).read_text(encoding="utf-8")
    seeds = (PUBLISHED_SEED, *witnesses.MORE_SEEDS)
    printed = cell.run(f"{source}\nimport json\nprint(json.dumps([figures(seed) for seed in {seeds}]))")
    return dict(zip(seeds, json.loads(printed), strict=True))


@pytest.mark.parametrize("language", witnesses.LANGUAGES)
def test_seven_way_agreement(language, in_browser, tmp_path, record_property):
    program = witnesses.build(language, tmp_path)
    for seed, browser_figures in in_browser.items():
        figures = witnesses.parse(witnesses.run(program, seed))
        assert figures == numpy_witness.figures(seed) == browser_figures
        assert (figures == PUBLISHED) == (seed == PUBLISHED_SEED)
    others = f"= numpy on the host = numpy in the browser for seeds {list(in_browser)}"
    record_property("shown", f"{language} {others}; = the published figures for seed {PUBLISHED_SEED}")


@pytest.mark.parametrize("cell", ["javascript", "plain-python"])
def test_two_of_the_programs_run_on_the_page(lesson, cell):
    lesson[cell].reveal()
    assert witnesses.parse(lesson[cell].run()) == PUBLISHED

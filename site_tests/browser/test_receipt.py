"""The published figures, read from what this browser computes."""

import json

import pytest
from playwright.sync_api import expect

import numpy_witness
import printed_figures


def live_figures(learner):
    return printed_figures.live(lambda id: learner[id])


@pytest.mark.parametrize("language", ["", "de/", "es/"])
def test_every_published_figure(visit, course, language):
    assert live_figures(visit(course, f"{language}lessons/receipt/")) == printed_figures.PUBLISHED


def test_another_seed_gives_other_figures(visit, course):
    learner = visit(course, "lessons/receipt/")
    source = json.loads(learner["generator"].root.get_attribute("data-spec"))["code"]
    learner["generator"].write(source.replace("SEED = 7", "SEED = 8"))
    figures = live_figures(learner)
    for name in ("training", "test_image_17", "shifted_1", "weight_maps", "total"):
        assert figures[name] != printed_figures.PUBLISHED[name]
    assert figures == numpy_witness.figures(8)


def test_printing_the_total_does_not_pass(visit, course):
    exercise = visit(course, "lessons/receipt/")["read-total"]
    exercise.write('print("12,9?")')
    assert exercise.check() == "wrong"


def test_the_pad_smudges_and_shifts(visit, course):
    pad = visit(course, "lessons/receipt/")["receipt-pad"]
    seen = set()
    for control in (pad.root.locator("canvas"), *pad.root.locator("[data-action]").all()[::-1]):
        control.click()
        pad.wait()
        expect(pad.live.locator(".lesson-bar")).to_have_count(10)
        seen.add(pad.live.inner_text())
    assert len(seen) == 3


def test_the_home_page_runs_in_one_screen(visit, course):
    cell = visit(course, viewport={"width": 1280, "height": 720})["first-net"]
    expect(cell.button("run")).to_be_in_viewport()
    cell.run()
    expect(cell.live.locator(".lesson-largest > span").first).to_have_text("7")

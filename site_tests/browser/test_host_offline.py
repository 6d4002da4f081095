"""Caches: offline use, new deployments, and courses that share an origin."""

import re

import pytest
from playwright.sync_api import expect

from courses import SAVE_DATA
from desktop import Desktop
from hosts import built, excuse_failed_requests, go_offline, hosting, wait_until_kept

CACHED = "async name => (await (await caches.open(name)).keys()).map(request => request.url)"


def test_after_one_visit_a_lesson_works_offline(visit, host, tmp_path):
    host.cache_control = "no-store"
    learner = visit(host.address, "one/")
    wait_until_kept(learner)  # nothing has been run
    go_offline(learner, host)
    learner.open("one/#the-end")
    assert learner["sum"].run("import calendar\nprint(np.linalg.det(np.eye(2)), calendar.isleap(4))") == "1.0 True\n"
    assert learner["data"].run() == "some words\n"
    learner["double"].write("def double(x): return x + x")
    assert learner["double"].check() == "correct"

    for button in (learner.page.get_by_role("button", name="as a notebook"), learner["data"].button("download")):
        with learner.page.expect_download() as download:
            button.click()
    assert Desktop(tmp_path).run(download.value.path().read_text("utf-8")).stdout == "some words\n"

    learner.page.get_by_role("textbox", name="Search").press_sequentially("halve")
    expect(learner.page.locator(".md-search-result__list")).to_contain_text("Halve")
    learner.page.keyboard.press("Escape")

    learner["sum"].run("open('numbers.txt')")  # another lesson's data
    expect(learner["sum"].status).to_contain_text("Check your connection")
    excuse_failed_requests(learner)  # a download asks whether the host is there


def test_one_button_saves_the_whole_course_and_states_its_size(visit, host, small_site):
    host.cache_control = "no-store"
    learner = visit(host.address)
    panel = learner.page.locator("[data-lesson-offline]")
    button = panel.get_by_role("button")
    stated = float(re.search(r"\((.*) MB\)", button.text_content())[1])
    host.faults[".wasm.bin"] = "dropped"
    button.click()
    expect(panel).to_contain_text("could not be saved")
    host.faults = {}
    button.click()
    expect(panel).to_contain_text("Saved.")
    expect(button).to_be_hidden()
    files = {small_site / (path[1:] + "index.html" * path.endswith("/")) for path in host.asked}
    assert abs(sum(file.stat().st_size for file in files) / 1e6 - stated) < 0.1
    excuse_failed_requests(learner)

    go_offline(learner, host)
    expect(learner.open().page.locator("[data-lesson-offline]")).to_have_text(re.compile("Saved."))
    expect(learner.page.get_by_role("button", name="Save the whole")).to_have_count(0)
    learner.open("two/")
    assert learner["other"].run() == "1 2 3\n"
    learner.page.get_by_role("link", name="to one").click()
    assert learner["data"].run() == "some words\n"


@pytest.mark.parametrize(
    ("like", "directory_urls", "addresses"),
    [
        ("github", True, ["two/", "two", "two?from=mail#top", "two/index.html", "c++/", "c%2B%2B"]),
        ("cloudflare", False, ["two.html", "two", "index.html", "c++.html"]),
    ],
)
def test_a_saved_course_opens_at_each_address_of_its_host(visit, tmp_path_factory, like, directory_urls, addresses):
    with hosting({"/course/": built(tmp_path_factory.getbasetemp(), "first", directory_urls)}, like) as host:
        learner = visit(host.address + "course/", before=SAVE_DATA)
        learner.page.get_by_role("button", name="Save the whole").click()
        expect(learner.page.locator("[data-lesson-offline]")).to_contain_text("Saved.")
        assert set(host.not_found) == {"/course/_headers"}
        go_offline(learner, host)
        for address in addresses:
            title = {"t": "Two", "i": "Start", "c": "Signs"}[address[0]]
            expect(learner.open(address).page.locator("h1")).to_have_text(title)
        assert learner.open("two")["other"].run() == "1 2 3\n"
        excuse_failed_requests(learner)


def test_a_new_deployment_never_mixes_with_the_old(visit, host, tmp_path_factory):
    second = built(tmp_path_factory.getbasetemp(), "second")
    learner = visit(host.address, "one/")
    cell = learner["edition"]
    wait_until_kept(learner)
    host.sites["/"] = second
    for _ in range(2):  # the second Stop starts a Python after the old files have left the host
        learner["sum"].write("print('going')\nwhile True: pass")
        learner["sum"].button("run").click()
        expect(learner["sum"].live).to_contain_text("going", timeout=90_000)
        learner["sum"].button("stop").click()
    assert cell.run() == "first module in first lesson\n"

    with learner.page.expect_event("load"):  # not an instant navigation, this time
        learner.page.get_by_role("link", name="to two").click()
    wait_until_kept(learner)
    go_offline(learner, host)
    assert learner.open("one/")["edition"].run() == "second module in second lesson\n"
    excuse_failed_requests(learner)  # the page tries to save its new notebook


def test_two_courses_on_one_origin_keep_their_work_and_caches_apart(visit, small_site):
    with hosting({"/a/": small_site, "/a/b/": small_site}) as host:
        learner = visit(host.address, "a/b/one/")
        assert learner["sum"].run("note('inner'); print(7)") == "7\n"
        wait_until_kept(learner)

        learner.open("a/one/")
        expect(learner["sum"].root).to_contain_text("np.arange(6)")
        assert learner["notes"].run() == "None\n"
        wait_until_kept(learner)
        for name in ("/a/", "/a/b/"):
            cached = learner.page.evaluate(CACHED, f"lessonkit:{name}")
            assert any(url.endswith(".wasm.bin") for url in cached)
            assert all(("/a/b/" in url) == (name == "/a/b/") for url in cached)

        # A link from one course into the other looks like any of its own.
        link = learner.page.get_by_role("link", name="to two")
        link.evaluate("link => link.href = '/a/b/one/'")
        with learner.page.expect_event("load"):
            link.click()
        expect(learner["sum"].root).to_contain_text("note('inner')")
        assert learner["notes"].run() == "b'inner'\n"
        assert host.not_found == []
        learner.page.close()  # before its host

"""Progress in the navigation and on the map, and the file that carries it to another device."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from accessibility import violations
from courses import SAVE_DATA, build_site, write_course
from lessonkit.checking.server import serving

FORMAT_1 = Path(__file__).parent.parent / "export-format-1.json"  # never to be changed: learners have such files
NET = bytes(range(256)) * 4


def quizzes(title, *ids):
    return f"# {title}\n\n" + "".join(
        f"/// quiz | Which?\n    id: {id}\n\n- [ ] No\n- [x] Yes\n\n//// hint\nGuess.\n////\n///\n\n" for id in ids
    )


CELL_AND_SHELF = """
```python run id="cell"
print(1)
```

/// shelf | Files
    id: files
    files: net.npz
///
"""
PANELS = "".join(f"<div data-lesson-{name}></div>\n\n" for name in ("continue", "map", "transfer"))
PAGES = {
    "index.md": f"# Home\n\n{PANELS}",
    "index.de.md": f"# Start\n\n{PANELS}",
    "one.md": quizzes("One", "a", "b") + CELL_AND_SHELF,
    "two.md": quizzes("Two", "a"),
    "two.de.md": quizzes("Zwei", "a"),
    "manual.md": "---\nprogress: false\n---\n\n" + quizzes("Manual", "a"),
    "de.json": "{}",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One course at two addresses, here/ and there/."""
    folder = write_course(
        tmp_path_factory.mktemp("course"),
        PAGES,
        {"languages": {"de": "docs/de.json"}},
        nav=["index.md", "one.md", "two.md", "manual.md"],
        theme={"name": "material", "font": False, "features": ["navigation.instant"], "palette": {"scheme": "default"}},
    )
    shutil.copytree(build_site(folder, folder / "www" / "here"), folder / "www" / "there")
    with serving(folder / "www") as address:
        yield address


@pytest.fixture
def learner(visit, site):
    return visit(site + "here/", before=SAVE_DATA)


def solve(learner, *ids):
    for id in ids:
        learner[id].pick(1)
        assert learner[id].check() == "correct"


def work_on_one(learner, code="print('한글 ✓')", net=NET):
    learner.open("one/")
    solve(learner, "a")
    learner["cell"].write(code)
    file = {"name": "net.npz", "mimeType": "application/octet-stream", "buffer": net}
    learner["files"].root.locator("input[type=file]").set_input_files(file)
    expect(learner["files"].status).to_contain_text("is loaded")
    learner.open()


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def exported(learner):
    return downloaded(learner.page, "Export my work")


def offer(learner, content):
    """Import a file, and give the place where the outcome is told."""
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": content}
    picker = learner.page.locator("[data-lesson-transfer] input[type=file]")
    picker.set_input_files(content if isinstance(content, Path) else file)
    return learner.page.locator(".lesson-report")


def stored(learner):
    """All of the work and the files, as a reload finds them."""
    learner.page.reload()
    return exported(learner)


def assert_has_work_on_one(learner, code="print('한글 ✓')", net=NET):
    learner.open("one/")
    expect(learner["a"].root).to_have_attribute("data-solved", "")
    expect(learner["cell"].root.locator(".lesson-editor")).to_contain_text(code)
    assert downloaded(learner.page, "Download net.npz") == net


def test_navigation_and_map_follow_the_work_without_moving(learner):
    page = learner.open("one/").page
    links = page.locator(".md-nav--primary a.md-nav__link:visible")
    places = "links => links.map((link) => JSON.stringify(link.firstElementChild.getBoundingClientRect()))"
    before = links.evaluate_all(places)
    solve(learner, "a")
    expect(links.filter(has_text="One")).to_have_accessible_name("One 1 of 2 solved")
    page.evaluate("scrollTo(0, 0)")
    assert links.evaluate_all(places) == before

    links.filter(has_text="Home").click()
    expect(page.locator(".lesson-map li > a")).to_have_text(["One", "Two"])
    expect(page.locator(".lesson-map")).to_contain_text("1 of 3 exercises solved")
    page.get_by_role("link", name="Next exercise: One").click()
    expect(page).to_have_url(learner.site + "one/#lesson-b")
    solve(learner, "b")
    expect(links.filter(has_text="One")).to_contain_text("✓")


def test_continue_leads_to_the_last_change_and_then_to_the_next_lesson(learner):
    onward = learner.page.get_by_role("link", name="Continue where you left off")
    expect(learner.page.locator(".lesson-map")).to_be_visible()
    expect(onward).to_have_count(0)
    solve(learner.open("one/"), "b")
    solve(learner.open("manual/"), "a")
    learner.open()
    expect(onward).to_have_attribute("href", learner.site + "one/#lesson-b")
    solve(learner.open("one/"), "a")
    learner.open()
    expect(onward).to_have_attribute("href", learner.site + "two/")


def test_translations_share_progress_and_are_listed_where_they_exist(learner):
    solve(learner.open("two/"), "a")
    page = learner.open("de/").page
    expect(page.locator(".lesson-map li > a")).to_have_text(["One", "Zwei"])
    expect(page.locator(".lesson-map .lesson-done")).to_have_count(1)
    expect(page.locator(".md-nav--primary a", has_text="Zwei")).to_contain_text("✓")


def test_an_export_carries_work_and_files_to_another_address(learner, visit, site):
    work_on_one(learner)
    content = exported(learner)
    other = visit(site + "there/", before=SAVE_DATA)
    expect(offer(other, content)).to_contain_text("Taken from the file: 3")
    expect(other.page.locator(".lesson-map")).to_contain_text("1 of 3 exercises solved")
    # As Windows and a formatter would save it.
    resaved = json.dumps(json.loads(content), indent=4, sort_keys=True).replace("\n", "\r\n").encode("utf-8-sig")
    expect(offer(other, resaved)).to_contain_text("Already here: 3")
    assert json.loads(stored(other)) == json.loads(content) | {"site": site + "there/"}
    assert_has_work_on_one(other)
    expect(other["a"].root).to_have_attribute("data-verdict", "correct")


def test_the_first_format_still_opens(learner):
    expect(offer(learner, FORMAT_1)).to_contain_text("is imported")
    assert_has_work_on_one(learner)


def test_a_bad_file_is_refused_with_the_reason_and_changes_nothing(learner, tmp_path):
    solve(learner.open("two/"), "a")
    before, good = stored(learner.open()), FORMAT_1.read_bytes()

    def changed(*path, to):
        whole = part = json.loads(good)
        for step in path[:-1]:
            part = part[step]
        part[path[-1]] = to
        return json.dumps(whole).encode()

    huge = tmp_path / "huge.json"
    with huge.open("wb") as file:
        file.truncate(100_000_001)
    for content, reason in [
        (good[:-40], "cut short"),
        (b'{"cells": []}', "It was not made by"),
        (b"", "cut short"),
        (b"null", "It was not made by"),
        (huge, "larger than 100 MB"),
        (changed("format", to=4), "newer version"),
        (changed("work", to=[]), "damaged at work."),
        (changed("work", "one#cell", "code", to=7), "one#cell › code"),
        (changed("work", "one#cell", "at", to=9e15), "one#cell › at"),
        (changed("work", "one#a", "__proto__", to={}), "one#a › __proto__"),
        (changed("work", "one#a", "result", "feedback", to=["p", {}]), "result › feedback"),
        (changed("shelf", "../x", to={"at": 1, "data": ""}), "shelf › ../x"),
        (changed("shelf", "net.npz", "data", to="!"), "net.npz › data"),
        (good.replace(b"print", b"prant"), "checksum"),
    ]:
        report = offer(learner, content)
        expect(report).to_contain_text(reason)
        expect(report).to_contain_text("nothing has changed")
    assert stored(learner) == before


def test_a_course_of_the_same_name_with_other_lessons_refuses_the_file(visit, publish):
    other = visit(publish({"index.md": quizzes("Else", "z") + PANELS}))
    expect(offer(other, FORMAT_1)).to_contain_text("none of its lessons")
    renamed = FORMAT_1.read_bytes().replace(b"Test course", b"<b>Other</b>")
    expect(offer(other, renamed)).to_contain_text("another course, “<b>Other</b>”")


def test_a_file_from_under_another_name_opens_and_only_a_new_name_needs_a_yes(learner):
    page = learner.page
    report = offer(learner, FORMAT_1.read_bytes().replace(b"Test course", b"Nets"))
    expect(page.locator(".lesson-conflicts")).to_contain_text("a course called “Nets”")
    page.get_by_role("button", name="Cancel").click()
    offer(learner, FORMAT_1.read_bytes().replace(b"Test course", b"TEST Course"))
    expect(report).to_contain_text("Taken from the file: 4")


def test_an_import_is_undone_as_a_whole_also_after_a_reload(learner):
    page = learner.page
    work_on_one(learner, "print('mine')", b"mine")
    before = json.loads(stored(learner))
    report = offer(learner, FORMAT_1)
    page.get_by_role("button", name="Choose all from the file").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(report).to_contain_text("is imported")
    assert json.loads(stored(learner))["shelf"] != before["shelf"]
    page.get_by_role("button", name="Undo").click()
    expect(report).to_have_text("The import is undone.")
    assert json.loads(stored(learner)) == before


def test_a_hint_on_this_device_does_not_stand_against_an_answer_in_the_file(learner):
    learner.open("one/")["a"].button("hint").click()
    expect(offer(learner.open(), FORMAT_1)).to_contain_text("Taken from the file: 4")
    assert_has_work_on_one(learner)
    expect(learner["a"].root.locator(".lesson-hint")).to_be_visible()


def test_conflicts_are_the_learners_choice_and_newer_work_is_proposed(learner):
    page = learner.page
    work_on_one(learner, "print('newer')", b"newer")
    before = stored(learner)
    report = offer(learner, FORMAT_1)
    cell, net = page.get_by_role("group", name="One: print(1)"), page.get_by_role("group", name="net.npz")
    expect(cell.locator("pre")).to_have_text(["print('newer')", "print('한글 ✓')"])
    for group in (cell, net):
        expect(group.get_by_role("radio", name="On this device")).to_be_checked()
    page.get_by_role("button", name="Choose all from the file").click()
    page.get_by_role("button", name="Cancel").click()
    expect(report).to_have_text("Nothing was imported.")
    assert stored(learner) == before

    offer(learner, FORMAT_1)
    expect(page.locator(".lesson-conflicts > p")).to_be_focused()
    net.get_by_role("radio", name="On this device").press("ArrowRight")
    page.get_by_role("button", name="Import", exact=True).press("Enter")
    expect(report.locator("details")).to_contain_text(
        ["Taken from the file: 2One: removednet.npz", "device: 1One: print(1)"]
    )
    assert_has_work_on_one(learner, "print('newer')", NET)


def test_work_done_in_another_tab_during_the_choice_is_not_overwritten(learner):
    learner.open("one/")["cell"].write("print('first')")
    offer(learner.open(), FORMAT_1)
    learner.page.get_by_role("radio", name="In the file").check()
    tab = type(learner)(learner.page.context.new_page(), learner.site).open("one/")
    tab["cell"].write("print('second')")
    learner.page.wait_for_function("JSON.stringify(localStorage).includes('second')")
    learner.page.get_by_role("button", name="Import", exact=True).click()
    expect(learner.page.locator(".lesson-conflicts")).to_contain_text("changed in the meantime")
    expect(learner.page.locator(".lesson-conflicts pre").first).to_have_text("print('second')")


FULL = {
    "work": """() => {
        const store = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {
            if (key.endsWith("#cell")) throw new DOMException("full", "QuotaExceededError");
            store.call(this, key, value);
        };
    }""",
    "files": """() => {
        const put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function (...what) {
            put.apply(this, what).onsuccess = () => this.transaction.abort();
        };
    }""",
}


@pytest.mark.parametrize("full", FULL)
def test_an_import_that_does_not_fit_leaves_nothing_behind(learner, full):
    learner.open("one/")["a"].pick(0)
    before = stored(learner.open())
    learner.page.evaluate(FULL[full])
    report = offer(learner, FORMAT_1)
    learner.page.get_by_role("radio", name="In the file").check()
    learner.page.get_by_role("button", name="Import", exact=True).click()
    expect(report).to_contain_text("storage may be full")
    assert stored(learner) == before


def test_erasing_asks_first_and_spares_other_courses(learner, site):
    page, empty = learner.page, exported(learner)
    for place in ("there/", "here/"):
        page.goto(site + place)
        expect(offer(learner, FORMAT_1)).to_contain_text("Taken from the file: 4")
    full, erase = exported(learner), page.get_by_role("button", name="Erase my work")
    page.once("dialog", lambda dialog: dialog.dismiss())
    erase.click()
    assert stored(learner) == full
    page.once("dialog", lambda dialog: dialog.accept())
    erase.click()
    expect(page.locator(".lesson-map")).to_contain_text("0 of 3 exercises solved")
    expect(page.locator(".lesson-mark")).to_have_count(0)
    assert stored(learner) == empty != full
    page.goto(site + "there/")
    assert json.loads(exported(learner))["work"] == json.loads(full)["work"]


def test_a_damaged_entry_in_storage_costs_only_its_damaged_part(learner):
    expect(offer(learner, FORMAT_1)).to_contain_text("is imported")
    learner.page.evaluate("""() => {
        const key = Object.keys(localStorage).find((key) => key.endsWith("one#a"));
        localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), picked: 5 });
    }""")
    expect(offer(learner, exported(learner))).to_contain_text("Already here: 4")
    assert_has_work_on_one(learner)


def test_the_panels_pass_axe_and_fit_a_phone(visit, site):
    learner = visit(site + "here/", before=SAVE_DATA, viewport={"width": 375, "height": 700})
    work_on_one(learner, "print('" + "long " * 40 + "')", b"other")
    offer(learner, FORMAT_1)
    for step in ("Choose all from the file", "Import"):
        learner.page.get_by_role("button", name=step, exact=True).press("Enter")
        expect(learner.page.locator(".lesson-conflicts fieldset, .lesson-report details").first).to_be_visible()
        for scheme in ("default", "slate"):
            assert violations(learner.page, scheme, ".lesson-panel, .lesson-map, .lesson-mark") == []
        assert learner.page.evaluate("document.documentElement.scrollWidth") == 375

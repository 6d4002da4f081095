import csv
import json

from playwright.sync_api import expect

from accessibility import violations
from courses import ROOT, write_course
from lessonkit.checking.server import serving
from lessonkit.cli import main
from lessonkit.plugin import build_course

EVERY_KIND = (ROOT / "site_tests/every_kind.md").read_text("utf-8").partition("/// walk")[0]


def test_the_report_on_a_named_export_agrees_with_the_page(tmp_path, visit):
    course = write_course(tmp_path / "course", {"index.md": EVERY_KIND + "<div data-lesson-transfer></div>"})
    build_course(course / "mkdocs.yml", tmp_path / "site")
    with serving(tmp_path / "site") as address:
        lesson = visit(address, viewport={"width": 375, "height": 700})
        page, verdicts = lesson.page, {}
        lesson["peak"].button("hint").click()
        lesson["peak"].fill(["0"])
        lesson["many"].pick(0)
        lesson["normalise"].fill(["sum(e)"])
        lesson["mean"].pick(2)
        lesson["mean"].check()
        lesson["mean"].write("print(scores.sum())")
        lesson["relu"].write("def relu(x):\n    return x * (x > 0)")
        for line in ("total = 0", "for score in scores:", "total += score", "print(total)"):
            lesson["sum"].root.get_by_role("checkbox", name=line, exact=True).check()
            for move in {"total += score": ["indent"], "print(total)": ["outdent"]}.get(line, []):
                lesson["sum"].button(move).click()
        lesson["total"].pick(1, 2)
        for id in ("peak", "many", "normalise", "mean", "relu", "sum", "total"):
            verdicts[id] = {"correct": "solved", "wrong": "wrong"}[lesson[id].check()]
        assert [verdicts[id] for id in ("peak", "mean", "relu", "sum")] == ["wrong", "wrong", "solved", "solved"]
        lesson["mean"].button("solution").click()
        # What is solved stays so, whatever is tried afterwards.
        lesson["normalise"].fill(["1"])
        assert lesson["normalise"].check() == "wrong"
        lesson["normalise"].fill(["2"])
        lesson["total"].pick(0)

        name = page.get_by_role("textbox", name="Your name")
        name.fill(" Zoë 김 ")
        page.reload()
        expect(name).to_have_value("Zoë 김")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert violations(page, within=".lesson-panel") == []
        with page.expect_download() as download:
            page.locator("[data-lesson-transfer]").get_by_role("button", name="Export my work").click()
        assert download.value.suggested_filename.startswith("test-course-zoë-김-20")
        download.value.save_as(exported := tmp_path / "class/export.json")
        assert json.loads(exported.read_bytes())["name"] == "Zoë 김"

        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Erase my work").click()
        expect(name).to_have_value("")
        page.locator("[data-lesson-transfer] input[type=file]").set_input_files(exported)
        expect(page.locator(".lesson-report")).to_contain_text("Taken from the file: 7")

    assert main(["report", str(exported.parent), "-f", str(course / "mkdocs.yml")]) == 0
    with (exported.parent / "class-report.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert {id: row[f"index#{id}"] for id in verdicts} == verdicts
    assert (row["student"], row["hints"], row["solutions seen"]) == ("Zoë 김", "1", "1")
